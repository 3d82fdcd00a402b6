"""What a snapshot of a folder holds. Snapshots and the guard both ask here, so they always agree."""

import os
import stat
import sys
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, StrEnum
from pathlib import Path

from pathspec import GitIgnoreSpec

from nightshift_desktop.errors import BadInput
from nightshift_desktop.snapshots.long_paths import reachable
from nightshift_desktop.text.language import tr

MAX_FILE_BYTES = 100 * 1024**2
GIT = ".git"
_TYPE_AND_READ = 0o170444
_READABLE_FILE = stat.S_IFREG | 0o444

# A folder's name, and the files (relative to it) of which one proves that a build made it.
# No files: the name is proof enough.
REBUILDABLE: dict[str, tuple[str, ...]] = {
    "node_modules": (),
    "__pycache__": (),
    ".venv": (),
    ".tox": (),
    ".nox": (),
    ".mypy_cache": (),
    ".pytest_cache": (),
    ".ruff_cache": (),
    "venv": ("pyvenv.cfg",),
    "env": ("pyvenv.cfg",),
    ".env": ("pyvenv.cfg",),
    "target": ("../Cargo.toml", "../pom.xml", "../build.sbt", "CACHEDIR.TAG"),
    "build": ("../build.gradle", "../build.gradle.kts", "CMakeCache.txt", "CACHEDIR.TAG"),
    ".gradle": ("../build.gradle", "../build.gradle.kts"),
    ".next": ("../package.json",),
    ".nuxt": ("../package.json",),
    ".turbo": ("../package.json",),
    ".cache": ("CACHEDIR.TAG",),
}


class Cover(Enum):
    CAPTURED = "captured"
    REBUILDABLE = "rebuildable"
    LEFT_OUT = "left_out"
    OUTSIDE = "outside"


class Reason(StrEnum):
    """Why something is not captured."""

    REBUILDABLE = "rebuildable"
    EXCLUDED = "excluded"
    TOO_LARGE = "too_large"
    UNREADABLE = "unreadable"
    SPECIAL = "special"
    NIGHTSHIFT = "nightshift"
    TOO_MANY = "too_many"

    def describe(self) -> str:
        return {
            Reason.REBUILDABLE: tr("a build recreates it"),
            Reason.EXCLUDED: tr("excluded by the contract"),
            Reason.TOO_LARGE: tr("larger than {limit} MB").format(limit=MAX_FILE_BYTES // 1024**2),
            Reason.UNREADABLE: tr("cannot be read"),
            Reason.SPECIAL: tr("not a file, folder or symbolic link"),
            Reason.NIGHTSHIFT: tr("Nightshift's own data"),
            Reason.TOO_MANY: tr("too many files for a snapshot"),
        }[self]


class Coverage:
    """Says which of a folder's paths a snapshot holds.

    Paths given as text are relative to the folder, with forward slashes; "" is the folder itself.
    """

    def __init__(self, folder: Path, exclude: Sequence[str] = (), store: Path | None = None) -> None:
        """`store` is where snapshots are kept. It and the home around it are never captured."""
        self.folder = folder.resolve()
        self._own = {
            path.relative_to(self.folder).as_posix()
            for path in ((store.resolve(), store.resolve().parent) if store else ())
            if self.folder in path.parents
        }
        self._exclude = None
        if exclude:
            try:
                self._exclude = GitIgnoreSpec.from_lines(exclude)
            except ValueError as error:
                cause = tr("A pattern under exclude is not valid: {error}.").format(error=error)
                raise BadInput(cause, tr("Write it as a line of .gitignore.")) from None

    def of(self, path: Path) -> Cover:
        """Say how a path and all below it are covered.

        `path` is absolute, with its parents resolved. It need not exist, and is not followed.
        """
        if not path.is_relative_to(self.folder):
            return Cover.OUTSIDE
        relative = ""
        try:
            for name in path.relative_to(self.folder).parts:
                relative = join(relative, name)
                if reason := self._reason_at(relative):
                    return Cover.REBUILDABLE if reason is Reason.REBUILDABLE else Cover.LEFT_OUT
            if not path.is_symlink() and path.is_dir() and self._loses_data(relative):
                return Cover.LEFT_OUT
        except (OSError, ValueError):
            return Cover.LEFT_OUT
        return Cover.CAPTURED

    def listing(self, directory: str) -> Iterator[tuple[str, os.stat_result, Reason | None]]:
        """Each name in a directory, with the reason for leaving it out if there is one."""
        prefix, in_git = join(directory, ""), _in_git(directory)
        plain_mode = None if self._exclude else _READABLE_FILE
        location = f"{self.folder}/{directory}"
        # With a handle, the system does not look up the whole path again for each entry.
        handle: int | None = None
        if sys.platform != "win32":
            with reachable(location) as name:
                handle = os.open(name, os.O_RDONLY | os.O_DIRECTORY)
        try:
            with os.scandir(location if handle is None else handle) as entries:
                for entry in entries:
                    try:
                        status = entry.stat(follow_symlinks=False)
                    except FileNotFoundError:
                        continue
                    # Nearly every entry is an ordinary file, and this loop is most of a snapshot's time.
                    if status.st_mode & _TYPE_AND_READ == plain_mode and status.st_size <= MAX_FILE_BYTES:
                        yield entry.name, status, None
                    else:
                        yield entry.name, status, self._reason(prefix + entry.name, status, in_git)
        finally:
            if handle is not None:
                os.close(handle)

    def _loses_data(self, directory: str) -> bool:
        pending = [directory]
        while pending:
            current = pending.pop()
            for name, status, reason in self.listing(current):
                if reason not in (None, Reason.REBUILDABLE, Reason.SPECIAL):
                    return True
                if reason is None and stat.S_ISDIR(status.st_mode):
                    pending.append(join(current, name))
        return False

    def _reason_at(self, path: str) -> Reason | None:
        in_git = _in_git(parent_of(path))
        try:
            return self._reason(path, (self.folder / path).lstat(), in_git)
        except (FileNotFoundError, NotADirectoryError):
            return None if in_git else self._directory_reason(path)

    def _reason(self, path: str, status: os.stat_result, in_git: bool) -> Reason | None:
        # Part of a repository is of no use, so no name or size leaves out anything inside .git.
        mode = status.st_mode
        if stat.S_ISDIR(mode):
            if sys.platform == "win32" and status.st_reparse_tag == stat.IO_REPARSE_TAG_MOUNT_POINT:
                return Reason.SPECIAL
            return None if in_git else self._directory_reason(path)
        if self._exclude and not in_git and self._exclude.match_file(path):
            return Reason.EXCLUDED
        if not stat.S_ISREG(mode):
            return None if stat.S_ISLNK(mode) else Reason.SPECIAL
        if status.st_size > MAX_FILE_BYTES and not in_git:
            return Reason.TOO_LARGE
        if mode & 0o444 != 0o444 and not _is_readable(f"{self.folder}/{path}"):
            return Reason.UNREADABLE
        return None

    def _directory_reason(self, path: str) -> Reason | None:
        if path in self._own:
            return Reason.NIGHTSHIFT
        proofs = REBUILDABLE.get(path.rpartition("/")[2])
        if proofs is not None and (
            not proofs or any(os.path.isfile(os.path.normpath(self.folder / path / one)) for one in proofs)
        ):
            return Reason.REBUILDABLE
        return Reason.EXCLUDED if self._exclude and self._exclude.match_file(path + "/") else None


def join(directory: str, name: str) -> str:
    return f"{directory}/{name}" if directory else name


def parent_of(path: str) -> str:
    return path.rpartition("/")[0]


def folders_above(paths: Iterable[str]) -> set[str]:
    folders: set[str] = set()
    for path in paths:
        while (path := parent_of(path)) and path not in folders:
            folders.add(path)
    return folders


def _in_git(directory: str) -> bool:
    return f"/{GIT}/" in f"/{directory}/"


def _is_readable(path: str) -> bool:
    with reachable(path) as name:
        return os.access(name, os.R_OK)
