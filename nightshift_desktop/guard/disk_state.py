"""Reads what a verdict depends on from the disk: a folder's contents, and its repository."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from nightshift_desktop.snapshots.coverage import GIT, REBUILDABLE

_ALWAYS_REBUILDABLE = {name for name, proofs in REBUILDABLE.items() if not proofs}


@dataclass(frozen=True)
class Repository:
    root: Path
    git_dir: Path

    @property
    def shared_dir(self) -> Path:
        """Where the branches are. A linked worktree keeps them in its main repository."""
        return self.git_dir / _first_line(self.git_dir / "commondir")


def repository_at(directory: Path) -> Repository:
    """The repository that git would use there, or else the one that `git init` would make."""
    root = next((one for one in (directory, *directory.parents) if os.path.lexists(one / GIT)), directory)
    pointer = _first_line(root / GIT).removeprefix("gitdir:").strip()
    return Repository(root, root / (pointer or GIT))


def tracked_below(directory: Path) -> list[Path] | None:
    """The files there that git tracks, or None if its index cannot be read."""
    import pygit2

    repository = repository_at(directory)
    index = repository.git_dir / "index"
    if not index.is_file():
        return None
    try:
        files = [repository.root / entry.path for entry in pygit2.Index(str(index))]
    except (pygit2.GitError, OSError, ValueError):
        return None
    return [file for file in files if file.is_relative_to(directory)]


def untracked_below(directory: Path, ignored_too: bool) -> list[Path] | None:
    """What `git clean` may remove there, or None if git cannot say."""
    import pygit2
    from pygit2.enums import FileStatus, RepositoryOpenFlag

    root = repository_at(directory).root
    try:
        repository = pygit2.Repository(str(root), RepositoryOpenFlag.NO_SEARCH)
        statuses = repository.status(untracked_files="all", ignored=ignored_too)
    except (pygit2.GitError, OSError, ValueError, KeyError):
        return None
    removable = FileStatus.WT_NEW | FileStatus.IGNORED
    paths = [root / name for name, status in statuses.items() if status & removable]
    if any(directory.is_relative_to(path) for path in paths):
        return None
    return [path for path in paths if path.is_relative_to(directory)]


def git_settings(files: Iterable[Path], pattern: str) -> dict[str, str]:
    """Read the settings whose names match from git's config files. A later file wins."""
    import pygit2

    settings: dict[str, str] = {}
    for file in filter(os.path.isfile, files):
        with suppress(pygit2.GitError, OSError, ValueError):
            entries = pygit2.Config(str(file))
            settings |= {one.name: one.value or "" for one in entries if re.fullmatch(pattern, one.name)}
    return settings


def entries_in(directory: str) -> list[os.DirEntry[str]]:
    """List a folder. One that a build makes again counts as empty, since none of it is at risk."""
    if os.path.basename(directory) in _ALWAYS_REBUILDABLE:
        return []
    try:
        with os.scandir(directory) as entries:
            return list(entries)
    except (OSError, ValueError):
        return []


def names_below(directory: Path | str) -> Iterator[str]:
    """Yield the relative path of everything below a folder, without following links. Folders end in /."""
    pending = [(str(directory), "")]
    while pending:
        current, prefix = pending.pop()
        for entry in entries_in(current):
            name = prefix + entry.name
            if entry.is_dir(follow_symlinks=False):
                name += "/"
                pending.append((entry.path, name))
            yield name


def _first_line(path: Path) -> str:
    if not os.path.isfile(path):
        return ""
    with path.open(encoding="utf-8", errors="replace") as file:
        return file.readline(4096).strip()
