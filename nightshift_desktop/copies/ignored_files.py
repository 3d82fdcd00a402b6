"""The files that git ignores: bringing those that the project needs to a copy, and listing those in one."""

import os
import re
import shutil
import stat
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fnmatch import fnmatch
from functools import lru_cache
from pathlib import Path

from pathspec import GitIgnoreSpec

from nightshift_desktop.contract.file import patterns_from_the_top
from nightshift_desktop.copies import clone
from nightshift_desktop.copies.relocation import Relocation, is_python_environment
from nightshift_desktop.errors import BadInput
from nightshift_desktop.git.program import LONG_TIME_LIMIT_S, Git, failure, run_program
from nightshift_desktop.git.repository import Repository
from nightshift_desktop.snapshots.coverage import REBUILDABLE
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import read_text_file

INCLUDE_FILE = ".worktreeinclude"
MAX_INCLUDE_BYTES = 100 * 1024
BLOCK_BYTES = 4096

# What Yarn, and an editable install of a Python project, leave among the sources.
_INSTALLED = (".pnp.*", "*/.yarn/*", ".yarn", "*.egg-info", "_version.py", "*.*.so", "*.pyd")
# Dependencies and caches, beside those that snapshots leave out.
_CACHES = re.compile(
    r"bower_components|vendor|Pods|\.bundle|\.pnpm-store|\.npm|\.eggs|\.terraform|\.dart_tool|\.svelte-kit|\.astro"
    r"|\.angular|\.vite|\.hypothesis|\.ipynb_checkpoints|\.nyc_output|\.coverage(\..+)?|\.DS_Store|Thumbs\.db"
    r"|\..*cache|.*\.(py[co]|o|class|tsbuildinfo)"
    # Where a project ignores its lock file, any build or install writes one.
    r"|(Cargo|Gemfile|Pipfile|bun|composer|pdm|poetry|pubspec|uv|yarn)\.lock|package-lock\.json|pnpm-lock\.yaml"
)


@dataclass
class IgnoredFile:
    """A file or folder to bring. `path` is relative to the repository, and `source` is where it really is."""

    path: str
    source: Path
    size: int = 0
    links: list[Path] = field(default_factory=list)
    launcher_folders: list[Path] = field(default_factory=list)
    origins: tuple[Path, ...] = ()
    """Where the top of the repository was when it was made, if that was not the user's checkout."""


def find_files_to_bring(
    repository: Repository, patterns: Sequence[str], subfolder: str = ""
) -> list[IgnoredFile]:
    """The paths to bring, with their sizes and links, which takes a walk through each."""
    paths = paths_to_bring(repository, patterns, subfolder)
    return [measured(path, (repository.root / path).resolve()) for path in paths]


def paths_to_bring(repository: Repository, patterns: Sequence[str], subfolder: str = "") -> list[str]:
    """Installed dependencies, and what .worktreeinclude or the patterns name.

    The patterns are as in a .gitignore in `subfolder`.
    """
    root = repository.root
    wishes = [_spec(patterns_from_the_top(patterns, subfolder))] if patterns else []
    if (root / INCLUDE_FILE).is_file():
        wishes.append(_spec(read_text_file(root / INCLUDE_FILE, MAX_INCLUDE_BYTES).splitlines()))
    untracked = repository.git.fields("ls-files", "--others", "--directory", "-z")
    paths = [path for entry in untracked for path in _wanted(root, entry.rstrip("/"), wishes)]
    return [path for path in paths if (root / path).exists()]


def pack(ignored_files: Sequence[IgnoredFile], repository: Repository, staging_folder: Path) -> None:
    """Copies the files to a staging folder. That can be done while the copy is being checked out."""
    for one in ignored_files:
        (staging_folder / one.path).parent.mkdir(parents=True, exist_ok=True)
        _duplicate(one, staging_folder / one.path, repository)


def unpack(
    ignored_files: Sequence[IgnoredFile], repository: Repository, staging_folder: Path, root: Path
) -> list[str]:
    """Moves the staged files into the copy, and redirects their links and paths to it.

    Returns their paths.
    """
    fresh = [one for one in ignored_files if has_room(root, one.path)]
    relocation = _relocation(fresh, repository, root)
    for one in fresh:
        place = root / one.path
        place.parent.mkdir(parents=True, exist_ok=True)
        (staging_folder / one.path).rename(place)
        for link in one.links:
            _relink(link, place / link.relative_to(one.source), relocation)
        for folder in one.launcher_folders:
            relocation.rewrite_launchers(place / folder.relative_to(one.source))
        if is_python_environment(place):
            relocation.rewrite_python_environment(place)
        elif place.name.startswith(".env") and place.is_file():
            relocation.rewrite_text(place)
    return [one.path for one in fresh]


def links_outside(paths: Sequence[str], repository: Repository) -> list[str]:
    """The links through which a copy could still change the user's files, as `npm link` makes."""
    sources = {path: (repository.root / path).resolve() for path in paths}
    minute = time.monotonic() // 60
    ignored_files = [
        _measured_recently(path, source, source.stat().st_mtime_ns, minute)
        for path, source in sources.items()
    ]
    inside = [repository.root, *(one.source for one in ignored_files)]
    found = []
    for one in ignored_files:
        for link in one.links:
            target = Path(os.path.realpath(link))
            is_interpreter = link.parent.name == "bin" and link.name.startswith(("python", "pypy", "𝜋"))
            if target.exists() and not is_interpreter and not any(map(target.is_relative_to, inside)):
                found.append((one.path / link.relative_to(one.source)).as_posix())
    return found


def ignored_outputs(repository: Repository, root: Path) -> dict[str, list[int]]:
    """The size and time of each ignored file in a copy, apart from dependencies and caches."""
    return _ignored_outputs(clone.git_in(root, repository))


def _ignored_outputs(git: Git) -> dict[str, list[int]]:
    root = git.folder
    pending = [path for path in _ignored_paths(git) if not _is_in_a_cache(root, path)]
    found = {}
    while pending:
        path = pending.pop()
        # A job of the task's may still be deleting files, or may have locked a folder.
        with suppress(FileNotFoundError, PermissionError):
            facts = os.lstat(root / path)
            if stat.S_ISDIR(facts.st_mode) and not _is_junction(facts):
                inside = (f"{path}/{name}" for name in os.listdir(root / path))
                pending += [one for one in inside if not is_cache(root, one)]
            elif stat.S_ISREG(facts.st_mode) or stat.S_ISLNK(facts.st_mode):
                found[path] = [facts.st_size, facts.st_mtime_ns]
    for submodule in clone.submodule_paths(git):
        if (root / submodule / ".git").exists():
            inner = _ignored_outputs(clone.inside(git, submodule))
            found |= {f"{submodule}/{path}": facts for path, facts in inner.items()}
    return found


def _ignored_paths(git: Git) -> list[str]:
    """A folder that is ignored as a whole is one path."""
    options = ("--ignored=matching", "--untracked-files=all", "--ignore-submodules=all", "--no-renames")
    entries = git.fields("status", "--porcelain", "-z", *options)
    return [entry[3:].rstrip("/") for entry in entries if entry.startswith("!!")]


def _is_in_a_cache(root: Path, path: str) -> bool:
    return any(is_cache(root, one.as_posix()) for one in (Path(path), *Path(path).parents[:-1]))


def is_cache(root: Path, path: str) -> bool:
    place = root / path
    if _CACHES.fullmatch(place.name) or is_dependency(root, path) or REBUILDABLE.get(place.name) == ():
        return True
    return any(os.path.exists(place / proof) for proof in (*REBUILDABLE.get(place.name, ()), "CACHEDIR.TAG"))


def is_dependency(root: Path, path: str) -> bool:
    place = root / path
    is_installed = any(fnmatch(place.name, one) or fnmatch(f"/{path}", one) for one in _INSTALLED)
    return is_installed or place.name == "node_modules" or is_python_environment(place)


def _spec(lines: Sequence[str]) -> "GitIgnoreSpec":
    try:
        # A row of stars means no more than two do, and pathspec would take exponential time over it.
        return GitIgnoreSpec.from_lines(re.sub(r"\*{3,}", "**", line) for line in lines)
    except ValueError as error:
        cause = tr("A pattern of files to copy is not valid: {error}.").format(error=error)
        raise BadInput(cause, tr("Correct it and try again.")) from None


def _wanted(root: Path, path: str, wishes: Sequence["GitIgnoreSpec"]) -> Iterator[str]:
    place = root / path
    is_folder = place.is_dir()
    spelled = f"{path}/" if is_folder else path
    if any(spec.match_file(spelled) for spec in wishes):
        yield path
        return
    if is_dependency(root, path):
        yield path
    elif wishes and is_folder and not place.is_symlink() and not (place / ".git").exists():
        for name in os.listdir(place) if os.access(place, os.R_OK) else ():
            yield from _wanted(root, f"{path}/{name}", wishes)


@lru_cache(maxsize=64)
def _measured_recently(path: str, source: Path, _written_at: int, _minute: float) -> IgnoredFile:
    """Measures it once a minute, so that a list of 200 tasks does not walk node_modules 200 times."""
    return measured(path, source)


def measured(path: str, source: Path) -> IgnoredFile:
    """Walks a file or folder, to find its size and its links."""
    found = IgnoredFile(path, source, source.stat().st_size)
    folders = [str(source)] if source.is_dir() else []
    while folders:
        with os.scandir(folders.pop()) as entries:
            for entry in entries:
                found.size += BLOCK_BYTES
                if _is_link(entry):
                    found.links.append(Path(entry.path))
                elif entry.is_dir():
                    folders.append(entry.path)
                    if entry.name == ".bin":
                        found.launcher_folders.append(Path(entry.path))
                else:
                    found.size += entry.stat().st_size
    return found


def _is_link(entry: os.DirEntry[str]) -> bool:
    if entry.is_dir(follow_symlinks=False):
        return _is_junction(entry.stat(follow_symlinks=False))
    return entry.is_symlink()


def _is_junction(facts: os.stat_result) -> bool:
    return sys.platform == "win32" and facts.st_reparse_tag == stat.IO_REPARSE_TAG_MOUNT_POINT


def has_room(root: Path, path: str) -> bool:
    """Whether nothing is at the path, and no link above it leads out of the copy."""
    place = root / path
    return not os.path.lexists(place) and place.resolve().is_relative_to(root.resolve())


def _relocation(ignored_files: Sequence[IgnoredFile], repository: Repository, root: Path) -> Relocation:
    moves = {repository.root: root}
    for one in ignored_files:
        moves |= dict.fromkeys(one.origins, root)
        if one.source != repository.root / one.path:
            moves[one.source] = root / one.path
    return Relocation(moves)


def _duplicate(one: IgnoredFile, place: Path, repository: Repository) -> None:
    if not one.source.is_dir():
        shutil.copy2(one.source, place)
    elif sys.platform == "win32":
        links = set(one.links)

        def among_links(folder: str, names: list[str]) -> list[str]:
            return [name for name in names if Path(folder, name) in links]

        shutil.copytree(one.source, place, ignore=among_links)
    else:
        # Twice as fast as shutil, and it shares blocks where the file system can. Never hard links:
        # an edit to one would be an edit to the user's file.
        options = "-RPpc" if sys.platform == "darwin" else "-RPp"
        command = ["/bin/cp", options, str(one.source), str(place)]
        done = run_program("cp", command, place.parent, repository.git.environment, b"", LONG_TIME_LIMIT_S)
        if done.returncode:
            raise failure("cp", done.stderr)


def _relink(original: Path, link: Path, relocation: Relocation) -> None:
    written = os.readlink(original)
    target = Path(os.path.normpath(original.parent / written.removeprefix("\\\\?\\")))
    wanted = relocation.moved(target)
    if link.is_symlink():
        if Path(os.path.normpath(link.parent / written)) == wanted:
            return
        link.unlink()
    if sys.platform == "win32" and target.is_dir():
        import _winapi

        wanted.mkdir(parents=True, exist_ok=True)
        _winapi.CreateJunction(str(wanted), str(link))
    else:
        link.symlink_to(wanted)
