"""Keeps two pieces of work out of one folder."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from nightshift_desktop.errors import WrongState
from nightshift_desktop.home import Home
from nightshift_desktop.store.database import Database
from nightshift_desktop.tasks.folders import overlap
from nightshift_desktop.tasks.queries import tasks_in
from nightshift_desktop.tasks.status import Status
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import unwritable


class FolderLock:
    """Keeps other work out of a folder, and of those above and below it, across processes. Blocks."""

    def __init__(self, home: Home, folder: str | Path) -> None:
        self._folder = str(folder)
        name = hashlib.sha256(os.fsencode(os.path.normcase(folder))).hexdigest()[:16]
        # Beside each lock is a note of its folder, for others to compare with theirs.
        self._note = home.locks / f"{name}.folder"
        self._lock = _lock_of(self._note)

    def take(self) -> bool:
        """Whether it was free. This does not wait."""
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

    def discard(self) -> None:
        """Releases the lock and removes its file, for a folder that will never be used again."""
        self.release()
        with suppress(OSError):
            os.unlink(self._lock.lock_file)


def _lock_of(note: Path) -> FileLock:
    return FileLock(note.with_suffix(".lock"), timeout=0, thread_local=False)


@contextmanager
def alone_in(home: Home, database: Database, folder: Path) -> Iterator[None]:
    """Locks a folder for work outside an attempt. Raises WrongState if the folder is in use."""
    lock = FolderLock(home, folder)
    if not lock.take():
        raise WrongState(_who_is_in(database, folder), tr("Wait for it to end, or pause it."))
    try:
        yield
    finally:
        lock.release()


def _who_is_in(database: Database, folder: Path) -> str:
    with database.reading() as session:
        for task in tasks_in(session, [Status.RUNNING]):
            if overlap(task.folder, str(folder)):
                return tr("Task {id} is working in this folder.").format(id=task.id)
    return tr("Another Nightshift command is working in this folder.")
