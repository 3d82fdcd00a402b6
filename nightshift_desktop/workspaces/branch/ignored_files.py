"""The files that git does not track and the project needs: finding them, and bringing them to a copy."""

import os
import re
import shutil
import stat
import sys
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatch
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from nightshift_desktop.errors import BadInput
from nightshift_desktop.git.program import LONG_TIME_LIMIT_S, failure, run_program
from nightshift_desktop.git.repository import Repository
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import read_text_file
from nightshift_desktop.workspaces.branch.relocation import Relocation, is_python_environment

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

INCLUDE_FILE = ".worktreeinclude"
MAX_INCLUDE_BYTES = 100 * 1024
BLOCK_BYTES = 4096

# What Yarn, and an editable install of a Python project, leave among the sources.
_INSTALLED = (".pnp.*", "*/.yarn/*", ".yarn", "*.egg-info", "_version.py", "*.*.so", "*.pyd")


@dataclass
class IgnoredFile:
    """A file or folder to bring. `path` is relative to the repository, and `source` is where it really is."""

    path: str
    source: Path
    size: int = 0
    links: list[Path] = field(default_factory=list)
    launcher_folders: list[Path] = field(default_factory=list)


def find_belongings(
    repository: Repository, patterns: Sequence[str], subfolder: str = ""
) -> list[IgnoredFile]:
    """With their sizes and links, which takes a walk through each."""
    paths = paths_to_bring(repository, patterns, subfolder)
    return [_measured(path, (repository.root / path).resolve()) for path in paths]


def paths_to_bring(repository: Repository, patterns: Sequence[str], subfolder: str = "") -> list[str]:
    """Installed dependencies, and what .worktreeinclude or the patterns name.

    The patterns are as in a .gitignore in `subfolder`.
    """
    root = repository.root
    wishes = [(f"{subfolder}/".lstrip("/"), _spec(patterns))] if patterns else []
    if (root / INCLUDE_FILE).is_file():
        wishes.append(("", _spec(read_text_file(root / INCLUDE_FILE, MAX_INCLUDE_BYTES).splitlines())))
    untracked = repository.git.fields("ls-files", "--others", "--directory", "-z")
    paths = [path for entry in untracked for path in _wanted(root, entry.rstrip("/"), wishes)]
    return [path for path in paths if (root / path).exists()]


def pack(ignored_files: Sequence[IgnoredFile], repository: Repository, staging_folder: Path) -> None:
    """Copies them to a folder beside the copy, which can be done while it is being checked out."""
    for one in ignored_files:
        (staging_folder / one.path).parent.mkdir(parents=True, exist_ok=True)
        _duplicate(one, staging_folder / one.path, repository)


def unpack(
    ignored_files: Sequence[IgnoredFile], repository: Repository, staging_folder: Path, root: Path
) -> list[str]:
    """Moves them into the copy, so that none leads back to the user's checkout. Gives their paths."""
    fresh = [one for one in ignored_files if _has_room(root, one.path)]
    relocation = _relocation(fresh, repository, root)
    for one in fresh:
        place = root / one.path
        place.parent.mkdir(parents=True, exist_ok=True)
        (staging_folder / one.path).rename(place)
        for link in one.links:
            _relink(link, place / link.relative_to(one.source), relocation)
        for folder in one.launcher_folders:
            relocation.mend_launchers(place / folder.relative_to(one.source))
        if is_python_environment(place):
            relocation.mend_python_environment(place)
        elif place.name.startswith(".env") and place.is_file():
            relocation.mend_text(place)
    return [one.path for one in fresh]


def links_outside(paths: Sequence[str], repository: Repository) -> list[str]:
    """The links through which a copy could still change the user's files, as `npm link` makes."""
    sources = {path: (repository.root / path).resolve() for path in paths}
    minute = time.monotonic() // 60
    ignored_files = [
        _lately(path, source, source.stat().st_mtime_ns, minute) for path, source in sources.items()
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


def _spec(lines: Sequence[str]) -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec

    try:
        # A row of stars means no more than two do, and pathspec would take exponential time over it.
        return GitIgnoreSpec.from_lines(re.sub(r"\*{3,}", "**", line) for line in lines)
    except ValueError as error:
        cause = tr("A pattern of files to copy is not valid: {error}.").format(error=error)
        raise BadInput(cause, tr("Correct it and try again.")) from None


def _wanted(root: Path, path: str, wishes: Sequence[tuple[str, "GitIgnoreSpec"]]) -> Iterator[str]:
    place = root / path
    is_folder = place.is_dir()
    spelled = f"{path}/" if is_folder else path
    for prefix, spec in wishes:
        if spelled.startswith(prefix) and spec.match_file(spelled.removeprefix(prefix)):
            yield path
            return
    is_installed = any(fnmatch(place.name, one) or fnmatch(f"/{path}", one) for one in _INSTALLED)
    if is_installed or place.name == "node_modules" or is_python_environment(place):
        yield path
    elif wishes and is_folder and not place.is_symlink() and not (place / ".git").exists():
        for name in os.listdir(place) if os.access(place, os.R_OK) else ():
            yield from _wanted(root, f"{path}/{name}", wishes)


@lru_cache(maxsize=64)
def _lately(path: str, source: Path, _written_at: int, _minute: float) -> IgnoredFile:
    """A list of 200 tasks is not worth 200 walks through node_modules."""
    return _measured(path, source)


def _measured(path: str, source: Path) -> IgnoredFile:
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
    if sys.platform == "win32" and entry.is_dir(follow_symlinks=False):
        return entry.stat(follow_symlinks=False).st_reparse_tag == stat.IO_REPARSE_TAG_MOUNT_POINT
    return entry.is_symlink()


def _has_room(root: Path, path: str) -> bool:
    """False where the commit has that path itself, or a link that leads out of the copy above it."""
    place = root / path
    return not os.path.lexists(place) and place.resolve().is_relative_to(root.resolve())


def _relocation(ignored_files: Sequence[IgnoredFile], repository: Repository, root: Path) -> Relocation:
    moves = {repository.root: root}
    for one in ignored_files:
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
