"""Finds and keeps the commits in a copy that its branch cannot hold, such as a stash. Every call blocks."""

import re
from pathlib import Path

from nightshift_desktop.copies import clone
from nightshift_desktop.copies.private_copy import PrivateCopy
from nightshift_desktop.git.program import Git
from nightshift_desktop.git.repository import Repository, unused_name

NESTED_PREFIX = "nested-"
"""Begins the name that a nested repository's .git gets when it is moved into the outer .git."""

# A line of the reflog that leaves a detached HEAD. It begins with the commit that was left.
_LEFT_DETACHED = re.compile(rb"^(\w+) .*\tcheckout: moving from [0-9a-f]{40,64} to ", re.MULTILINE)


def stranded_in(copy: PrivateCopy) -> list[str]:
    """Names what only the copy has: stashes, side branches and nested repositories, in submodules too."""
    return _stranded(copy.git, copy.repository)


def keep_stranded(copy: PrivateCopy, folder: Path) -> None:
    """Moves the whole copy into the folder. The commits of its top repository also get refs in the user's."""
    for name, commit in _commits_left_aside(copy.git, copy.repository).items():
        clone.send(copy.repository, copy.root, commit)
        copy.repository.pin(copy.owner, f"aside/{commit[:12]}/{name}", commit)
    folder.parent.mkdir(mode=0o700, exist_ok=True)
    folder.mkdir(exist_ok=True)
    copy.holder.rename(folder / unused_name("copy", (earlier.name for earlier in folder.iterdir())))


def _stranded(git: Git, source: Repository) -> list[str]:
    names = [*_commits_left_aside(git, source), *_nested_histories(git.folder)]
    for path in clone.submodule_paths(git):
        root = git.folder / path
        if not (root / ".git").exists():
            continue
        if inner := clone.submodule_of(source, path):
            names += [f"{name} ({path})" for name in _stranded(clone.git_in(root, inner), inner)]
        elif _has_own_work(clone.inside(git, path)):
            # The user has no checkout of this submodule to which its commits could go.
            names.append(path)
    return names


def _commits_left_aside(git: Git, source: Repository) -> dict[str, str]:
    """The stashes, branches, tags and detached commits that neither HEAD nor the user's repository has."""
    layout = "--format=%(refname:short) %(objectname)"
    lines = git.text("for-each-ref", layout, "--no-merged=HEAD", "refs/heads/", "refs/tags/", "refs/stash")
    found = dict(line.split(" ") for line in lines.splitlines())
    if "stash" in found:
        _, *earlier = git.text("rev-list", "--walk-reflogs", "refs/stash", "--").split()
        found |= {f"stash-{number}": commit for number, commit in enumerate(earlier, 1)}
    log = git.folder / ".git/logs/HEAD"
    for commit in map(bytes.decode, _LEFT_DETACHED.findall(log.read_bytes()) if log.exists() else ()):
        if git.text("rev-list", "-1", "--ignore-missing", commit, "--not", "--all", "--"):
            found[commit[:12]] = commit
    if not found:
        return {}
    in_source = source.git.with_variables(GIT_NO_LAZY_FETCH="1").objects_at(*found.values())
    return {name: commit for name, commit in found.items() if commit not in in_source}


def _nested_histories(root: Path) -> list[str]:
    """The .git folders that were moved away, if they have more than a generator's first commit."""
    logs = root.glob(f".git/{NESTED_PREFIX}*/logs/HEAD")
    return [f".git/{log.parents[1].name}" for log in logs if b"\tcommit: " in log.read_bytes()]


def _has_own_work(git: Git) -> bool:
    """Whether a repository has edits, or commits that it did not get from a remote."""
    return bool(
        git.text("rev-list", "-1", "--all", "--not", "--remotes") or git.text("status", "--porcelain")
    )
