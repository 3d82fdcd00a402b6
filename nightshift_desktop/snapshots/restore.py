"""Write a planned rollback into the folder. Each file appears whole or not at all."""

import errno
import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.snapshots.coverage import join, parent_of
from nightshift_desktop.snapshots.entries import Edit, Entry, chunks, is_directory, is_left_out, read_entry
from nightshift_desktop.snapshots.folder_listing import SCRATCH_NAME
from nightshift_desktop.snapshots.long_paths import Shortcuts
from nightshift_desktop.snapshots.results import shown
from nightshift_desktop.snapshots.store import digest_of
from nightshift_desktop.snapshots.trees import Trees, is_repository
from nightshift_desktop.text.language import tr


class Restorer:
    """Writes a rollback's edits into the folder."""

    def __init__(self, trees: Trees, folder: Path) -> None:
        self._trees = trees
        self._folder = folder
        self._shortcuts = Shortcuts()
        # The device and inode of each folder that was reached through no link.
        self._real_folders: dict[str, tuple[int, int]] = {}

    def apply(self, edits: Iterable[Edit], now: str) -> set[str]:
        """Carry out edits, and return the paths left alone because they changed after the snapshot `now`."""
        work = [(one, edit.path) for edit in edits for one in self._file_edits(edit, now)]
        work.sort(key=lambda pair: pair[0].path)
        skipped = set()
        with _explained(str(self._folder)):
            self._folder.mkdir(exist_ok=True)
        with closing(self._shortcuts):
            # Removals come first, because on some file systems "Readme" is in the way of "README".
            for edit, planned_path in reversed(work):
                if _needs_removal(edit) and not self._change(edit.path, edit.before, None):
                    skipped.add(planned_path)
            for edit, planned_path in work:
                expected = None if _needs_removal(edit) else edit.before
                if edit.after and not self._change(edit.path, expected, edit.after):
                    skipped.add(planned_path)
        return skipped

    def clear_scratch(self, interrupted: Iterable[Edit]) -> None:
        """Remove the half-written file that a crash may have left."""
        folders = set()
        for path, before, after, _ in interrupted:
            folders.add(parent_of(path))
            if is_repository(path, after):
                folders.update(parent_of(one.path) for one in self._trees.file_edits(path, before, after))
        with closing(self._shortcuts):
            for folder in filter(self._is_real_folder, sorted(folders)):
                scratch = Path(self._reach(join(folder, SCRATCH_NAME)))
                if os.path.lexists(scratch):
                    with _explained(folder), _writable(scratch.parent):
                        _remove(scratch)

    def _file_edits(self, edit: Edit, now: str) -> list[Edit]:
        if not is_repository(edit.path, edit.before) and not is_repository(edit.path, edit.after):
            return [edit]
        inside = self._trees.file_edits(edit.path, self._trees.entry_at(now, edit.path), edit.after)
        return [one for one in inside if not is_left_out(one.before) and not is_left_out(one.after)]

    def _change(self, relative: str, expected: Entry | None, wanted: Entry | None) -> bool:
        if not self._is_real_folder(parent_of(relative)):
            return False
        with _explained(relative):
            path = Path(self._reach(relative))
            if _state_on_disk(path) != expected:
                return False
            self._real_folders.pop(relative, None)
            with _writable(path.parent):
                if wanted is None:
                    return _remove(path)
                if is_directory(expected):
                    path.chmod(stat.S_IMODE(wanted.mode))
                else:
                    self._replace(path, wanted)
        return True

    def _reach(self, relative: str) -> str:
        return self._shortcuts.to(f"{self._folder}/{relative}" if relative else str(self._folder))

    def _is_real_folder(self, relative: str) -> bool:
        """Whether a folder is reached through no link or junction."""
        if not self._real_folders and Path(os.path.realpath(self._folder)) != self._folder:
            return False
        way = [relative]
        while way[-1] and way[-1] not in self._real_folders:
            way.append(parent_of(way[-1]))
        for folder in reversed(way):
            identity = self._identity(folder)
            if identity is None or self._real_folders.setdefault(folder, identity) != identity:
                return False
        return True

    def _identity(self, folder: str) -> tuple[int, int] | None:
        try:
            status = os.lstat(self._reach(folder))
        except OSError:
            return None
        if sys.platform == "win32" and status.st_reparse_tag == stat.IO_REPARSE_TAG_MOUNT_POINT:
            return None
        return (status.st_dev, status.st_ino) if stat.S_ISDIR(status.st_mode) else None

    def _replace(self, path: Path, wanted: Entry) -> None:
        scratch = path.with_name(SCRATCH_NAME)
        _remove(scratch)
        try:
            self._create(scratch, wanted)
            _unprotect(path)
            # A rename replaces a symbolic or hard link itself, where a write would go through it.
            os.replace(scratch, path)
        except (OSError, NightshiftError):
            with suppress(OSError):
                _remove(scratch)
            raise

    def _create(self, path: Path, entry: Entry) -> None:
        if stat.S_ISLNK(entry.mode):
            os.symlink(os.fsdecode(self._trees.store.get(entry.digest)), path)
            return
        if is_directory(entry):
            path.mkdir()
        else:
            with open(path, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
                file.writelines(chunks(self._trees.store, entry))
        path.chmod(stat.S_IMODE(entry.mode))


def _needs_removal(edit: Edit) -> bool:
    if edit.before is None:
        return False
    return edit.after is None or is_directory(edit.before) != is_directory(edit.after)


def _state_on_disk(path: Path) -> Entry | None:
    try:
        mode = path.lstat().st_mode
    except FileNotFoundError:
        return None
    if sys.platform == "win32" and stat.S_ISREG(mode):
        # There lstat makes up execute bits for .bat, .cmd, .com and .exe, and a folder's listing does not.
        mode &= ~0o111
    if stat.S_ISREG(mode) or stat.S_ISLNK(mode):
        return read_entry(str(path), mode, digest_of)
    return Entry(mode, 0, "")


def _remove(path: Path) -> bool:
    """Remove a file, a link or an empty folder. False for a folder that is not empty."""
    _unprotect(path)
    try:
        if stat.S_ISDIR(path.lstat().st_mode):
            path.rmdir()
        else:
            path.unlink()
    except OSError as error:
        if error.errno not in (errno.ENOENT, errno.ENOTEMPTY, errno.EEXIST):
            raise
        return error.errno == errno.ENOENT
    return True


def _unprotect(path: Path) -> None:
    # Windows neither deletes nor replaces a read-only file, and git's objects are all read-only.
    if sys.platform == "win32" and not path.is_symlink() and path.exists():
        path.chmod(stat.S_IREAD | stat.S_IWRITE)


@contextmanager
def _writable(folder: Path) -> Iterator[None]:
    mode = stat.S_IMODE(folder.stat().st_mode)
    if mode & stat.S_IWUSR:
        yield
        return
    folder.chmod(mode | stat.S_IWUSR)
    try:
        yield
    finally:
        folder.chmod(mode)


@contextmanager
def _explained(path: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = tr("The rollback stopped at {path}: {error}.").format(path=shown(path), error=error.strerror)
        raise NightshiftError(cause, tr("Fix that, then roll back again to finish.")) from error
