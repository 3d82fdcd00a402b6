"""The lock that lets only one engine run for a home. Every call blocks."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from filelock import FileLock, Timeout

from nightshift_desktop.home import Home


def claim_home(home: Home) -> FileLock | None:
    """Takes the lock that only one engine holds. None if another has it."""
    with _claiming_lock(home):
        return _take(home)


@contextmanager
def borrowed_home(home: Home) -> Iterator[bool]:
    """Holds the home for a command, and yields False if an engine has it. One that starts meanwhile waits."""
    with _claiming_lock(home):
        lock = _take(home)
        try:
            yield lock is not None
        finally:
            if lock:
                lock.release()


def _take(home: Home) -> FileLock | None:
    lock = FileLock(home.locks / "instance.lock", timeout=0, thread_local=False)
    with suppress(Timeout):
        lock.acquire()
    return lock if lock.is_locked else None


def _claiming_lock(home: Home) -> FileLock:
    """Returns the lock for claiming or borrowing the home. It makes an engine wait for a command."""
    return FileLock(home.locks / "turnstile.lock")
