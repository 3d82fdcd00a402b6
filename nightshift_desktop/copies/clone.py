"""A repository that borrows the user's objects, and from which nothing can be pushed.

It is put together by hand, because `git clone --shared` copies a shallow repository in full, and leaves
out the user's settings and excludes.
"""

import os
import re
import shutil
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from nightshift_desktop.git.commits import SUBMODULE_MODE
from nightshift_desktop.git.program import LONG_TIME_LIMIT_S, Git, hook_switches
from nightshift_desktop.git.repository import HEADS, Repository
from nightshift_desktop.sandbox.copy_git import git_sandbox
from nightshift_desktop.sandbox.repositories import GitFolders

# The settings that decide what a checked-out or committed file holds.
_INHERITED = re.compile(
    r"core\.(autocrlf|eol|excludesfile|attributesfile|longpaths|sparsecheckout|sparsecheckoutcone)"
    r"|filter\..+|merge\..+\.driver|submodule\..+\.(url|active)"
    r"|diff\.(git-)?crypt.*|transcrypt\..+"
)
# Where the filters of git-crypt and transcrypt look for their keys and scripts, in git's own folder.
_FILTER_FOLDERS = ("git-crypt", "crypt")
_OWN_SETTINGS = {
    "commit.gpgsign": "false",
    "tag.gpgsign": "false",
    "gc.auto": "0",
    "maintenance.auto": "false",
    "core.fsmonitor": "false",
    "core.hookspath": ".git/hooks",
    "lfs.skipdownloaderrors": "true",
    # The empty prefix matches every address.
    "url.nothing-is-pushed-from-this-copy://.pushinsteadof": "",
}
_PRE_PUSH = b"#!/bin/sh\necho 'Nothing is pushed from this copy. The user reviews it first.' >&2\nexit 1\n"
# What running the project leaves behind, in a repository that does not ignore it.
_USUAL_EXCLUDES = b"__pycache__/\n.pytest_cache/\n.mypy_cache/\n.ruff_cache/\nnode_modules/\n.venv/\n"


def git_in(root: Path, source: Repository) -> Git:
    """Returns a git that stays in the clone even if its .git is deleted, and obeys it only in the sandbox."""
    environment = source.git.environment
    git = Git.at(root, environment).with_variables(GIT_DIR=str(root / ".git"), GIT_WORK_TREE=str(root))
    if not source.sandboxes_copies:
        return git
    folders = GitFolders(source.root, source.git_dir, source.shared_dir)
    sandbox = git_sandbox(root, folders, environment)
    return replace(git, sandbox=sandbox and replace(sandbox, scratch_root=source.sandbox_scratch))


def inside(git: Git, path: str) -> Git:
    """Returns a git for a submodule, in the sandbox of the outer clone, whose .git may hold its data."""
    root = git.folder / path
    return replace(git, folder=root).with_variables(GIT_DIR=str(root / ".git"), GIT_WORK_TREE=str(root))


def create(source: Repository, root: Path, commit: str, branch: str, base: str | None = None) -> None:
    """Makes the clone's .git, on `branch` at `commit`, and checks nothing out."""
    root.mkdir(parents=True, exist_ok=True)
    data = root / ".git"
    hashing = source.config.get("extensions.objectformat", "sha1")
    starter = Git.at(root, source.git.environment).with_variables(GIT_DEFAULT_REF_FORMAT="files")
    starter.run("init", "--quiet", "--template=", f"--object-format={hashing}", f"--initial-branch={branch}")
    _write(data / "objects/info/alternates", os.fsencode((source.shared_dir / "objects").as_posix()) + b"\n")

    # Checks use these: `git describe` for a version, or `git diff main` for what to lint.
    visible = ["refs/tags/", "refs/remotes/", *([HEADS + base] if base and base != branch else [])]
    refs = source.git.run("for-each-ref", "--format=%(objectname) %(refname)", *visible).stdout
    _write(data / "packed-refs", refs)
    _write(data / HEADS / branch, f"{commit}\n".encode())

    name, email = source.identity
    inherited = {key: value for key, value in source.config.items() if _INHERITED.fullmatch(key)}
    hooks_off = dict.fromkeys(hook_switches(source.config), "false")
    settings = {**inherited, **hooks_off, "user.name": name, "user.email": email, **_OWN_SETTINGS}
    with (data / "config").open("ab") as config:
        config.write(_config_text(settings))
    _write(data / "hooks/pre-push", _PRE_PUSH)
    (data / "hooks/pre-push").chmod(0o755)

    for folder, file in (
        (source.shared_dir, "shallow"),
        (source.shared_dir, "info/exclude"),
        (source.shared_dir, "info/attributes"),
        (source.git_dir, "info/sparse-checkout"),
    ):
        if (folder / file).is_file():
            _write(data / file, (folder / file).read_bytes())
    _add_excludes(root, _USUAL_EXCLUDES)
    for folder in (source.shared_dir, source.git_dir):
        for filter_folder in _FILTER_FOLDERS:
            if (folder / filter_folder).is_dir():
                shutil.copytree(folder / filter_folder, data / filter_folder, dirs_exist_ok=True)


def check_out(source: Repository, root: Path, commit: str, branch: str, owner: str) -> None:
    """Makes the clone's branch and tracked files those of the commit, in its submodules too."""
    _fetch_missing_files(source, commit)
    git = git_in(root, source).with_settings("checkout.workers=0", f"lfs.storage={lfs_folder(source)}")
    git.run("reset", "--quiet", "--hard", "--no-recurse-submodules", commit, "--", limit_s=LONG_TIME_LIMIT_S)
    if (root / ".gitmodules").exists():
        check_out_submodules(source, root, submodules(git, commit), branch, owner)


def check_out_submodules(
    source: Repository, root: Path, commits: Mapping[str, str], branch: str, owner: str
) -> None:
    """Puts each of these submodules at its commit, if the user's checkout of it has that commit."""
    for path, wanted in commits.items():
        inner = submodule_of(source, path)
        if inner is None or inner.git.commit_at(wanted) is None:
            continue
        inner.pin(owner, "start", wanted)
        if not (root / path / ".git").exists():
            create(inner, root / path, wanted, branch)
        check_out(inner, root / path, wanted, branch, owner)


def submodules(git: Git, commit: str) -> dict[str, str]:
    """Each submodule's path, and the commit that it should be at."""
    return entries_with_mode(git, commit, SUBMODULE_MODE)


def submodule_paths(git: Git) -> list[str]:
    """The submodules in the index."""
    entries = git.fields("ls-files", "--stage", "-z") if (git.folder / ".gitmodules").exists() else ()
    return [entry.split("\t", 1)[1] for entry in entries if entry.startswith(SUBMODULE_MODE)]


def entries_with_mode(git: Git, commit: str, mode: str) -> dict[str, str]:
    entries = (entry for entry in git.fields("ls-tree", "-r", "-z", commit) if entry.startswith(mode))
    return {path: facts.split()[2] for facts, path in (entry.split("\t", 1) for entry in entries)}


def submodule_of(source: Repository, path: str) -> Repository | None:
    """The user's own checkout of a submodule, if they have one."""
    root = source.root / path
    if not (root / ".git").exists():
        return None
    inner = Repository.at(root, source.git.environment)
    return replace(inner, sandboxes_copies=source.sandboxes_copies, sandbox_scratch=source.sandbox_scratch)


def unpin(source: Repository, owner: str) -> None:
    """Lets go of the owner's commits, in the submodules too."""
    source.unpin(owner)
    for path in submodule_paths(source.git):
        if inner := submodule_of(source, path):
            unpin(inner, owner)


def exclude(root: Path, paths: Iterable[str]) -> None:
    """Has git in the clone ignore exactly these paths."""
    escaped = (re.sub(r"([\\*?\[ ])", r"\\\1", path).replace("\n", "?") for path in paths)
    _add_excludes(root, os.fsencode("".join(f"/{path}\n" for path in escaped)))


def lfs_folder(source: Repository) -> Path:
    return source.shared_dir / source.config.get("lfs.storage", "lfs")


def send(source: Repository, root: Path, commit: str) -> None:
    """Gives the user's repository the commit's objects, Git LFS's among them."""
    large = root / ".git/lfs/objects"
    for file in large.glob("*/*/*"):
        kept = lfs_folder(source) / "objects" / file.relative_to(large)
        if not kept.exists():
            kept.parent.mkdir(parents=True, exist_ok=True)
            os.replace(shutil.copyfile(file, kept.with_suffix(".part")), kept)
    quietly = ("--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--no-prune")
    # Version 2 fetches a commit that no ref names.
    protocol = ("protocol.file.allow=always", "protocol.version=2")
    local = source.git.with_settings(*protocol, "fetch.writeCommitGraph=false")
    local.run("fetch", *quietly, str(root / ".git"), commit, limit_s=LONG_TIME_LIMIT_S)


def _fetch_missing_files(source: Repository, commit: str) -> None:
    """Has a partial clone fetch the commit's files, by comparing them with those that it has."""
    if source.is_partial:
        # If this fails, the checkout names what it lacks. A sparse one may lack nothing.
        compare = ("diff-tree", "-r", "--shortstat", "--no-renames", "HEAD", commit, "--")
        source.git.run(*compare, allow=[128], limit_s=LONG_TIME_LIMIT_S)


def _add_excludes(root: Path, lines: bytes) -> None:
    file = root / ".git/info/exclude"
    file.parent.mkdir(exist_ok=True)
    with file.open("ab") as excludes:
        excludes.write(b"\n" + lines)


def _config_text(settings: Mapping[str, str]) -> bytes:
    lines = []
    for key, value in settings.items():
        section, _, rest = key.partition(".")
        subsection, _, name = rest.rpartition(".")
        lines.append(f"[{section} {_quoted(subsection)}]" if subsection else f"[{section}]")
        lines.append(f"\t{name} = {_quoted(value)}")
    return os.fsencode("\n".join(lines) + "\n")


def _quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'


def _write(file: Path, data: bytes) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(data)
