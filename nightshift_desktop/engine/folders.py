"""Working folders: checking them, and keeping two pieces of work out of one."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from nightshift_desktop.engine.core import Core
from nightshift_desktop.errors import BadInput, WrongState
from nightshift_desktop.home import Home
from nightshift_desktop.language import tr
from nightshift_desktop.store.queries import tasks_in
from nightshift_desktop.tasks.states import Status
from nightshift_desktop.text import headline, unwritable


def existing_folder(typed: str | Path) -> Path:
    path = os.path.expanduser(str(typed).strip('"'))
    if not os.path.isabs(path) or not os.path.isdir(path):
        cause = tr("The folder {path} does not exist.").format(path=headline(path, 300))
        raise BadInput(cause, tr("Create it, or give the full path of another."))
    if any("\ud800" <= character <= "\udfff" for character in path):
        cause = tr("The name of the folder {path} is not UTF-8.").format(path=headline(path, 300))
        raise BadInput(cause, tr("Rename it."))
    return Path(path).resolve()


def overlap(one: str, other: str) -> bool:
    one, other = (os.path.join(os.path.normcase(folder), "") for folder in (one, other))
    return one.startswith(other) or other.startswith(one)


class FolderLock:
    """Across processes, and against work in a folder above or below."""

    def __init__(self, home: Home, folder: str | Path) -> None:
        self._folder = str(folder)
        name = hashlib.sha256(os.fsencode(os.path.normcase(folder))).hexdigest()[:16]
        # Beside each lock is a note of its folder, for others to compare with theirs.
        self._note = home.locks / f"{name}.folder"
        self._lock = _lock_of(self._note)

    def take(self) -> bool:
        try:
            self._lock.acquire()
            self._note.write_bytes(os.fsencode(self._folder))
            for note in set(self._note.parent.glob("*.folder")) - {self._note}:
                with suppress(FileNotFoundError):
                    if overlap(os.fsdecode(note.read_bytes()) or self._folder, self._folder):
                        with _lock_of(note):
                            note.unlink()
        except Timeout:
            self.release()
        except OSError as error:
            self.release()
            raise unwritable(self._note, error) from None
        return self._lock.is_locked

    def release(self) -> None:
        if self._lock.is_locked:
            with suppress(OSError):
                self._note.unlink()
            self._lock.release()


def _lock_of(note: Path) -> FileLock:
    return FileLock(note.with_suffix(".lock"), timeout=0, thread_local=False)


@contextmanager
def alone_in(core: Core, folder: Path) -> Iterator[None]:
    """For work outside the queue."""
    lock = FolderLock(core.home, folder)
    if not lock.take():
        cause = tr("Another Nightshift command is working in this folder.")
        with core.database.reading() as session:
            for task in tasks_in(session, [Status.RUNNING]):
                if overlap(task.folder, str(folder)):
                    cause = tr("Task {id} is working in this folder.").format(id=task.id)
        raise WrongState(cause, tr("Wait for it to end, or pause it."))
    try:
        yield
    finally:
        lock.release()
