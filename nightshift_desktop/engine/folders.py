"""Working folders: checking them, and keeping two pieces of work out of one."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from nightshift_desktop.engine.core import Core
from nightshift_desktop.errors import BadInput, WrongState
from nightshift_desktop.home import Home
from nightshift_desktop.language import tr
from nightshift_desktop.store.queries import tasks_in
from nightshift_desktop.tasks.states import Status
from nightshift_desktop.text import headline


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


def folder_lock(home: Home, folder: str | Path) -> FileLock:
    name = hashlib.sha256(os.fsencode(os.path.normcase(folder))).hexdigest()[:16]
    return FileLock(home.locks / f"{name}.lock", timeout=0, thread_local=False)


@contextmanager
def alone_in(core: Core, folder: Path) -> Iterator[None]:
    """For work outside the queue, which may be in another process."""
    remedy = tr("Wait for it to end, or pause it.")
    with core.database.reading() as session:
        for task in tasks_in(session, [Status.RUNNING]) if core.home.server_file.exists() else ():
            if overlap(task.folder, str(folder)):
                raise WrongState(tr("Task {id} is working in this folder.").format(id=task.id), remedy)
    lock = folder_lock(core.home, folder)
    try:
        lock.acquire()
    except Timeout:
        raise WrongState(tr("Another Nightshift command is working in this folder."), remedy) from None
    try:
        yield
    finally:
        lock.release()
