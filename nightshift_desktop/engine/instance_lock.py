"""Only one engine runs for a home. Every call blocks."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from filelock import FileLock, Timeout

from nightshift_desktop.home import Home


def claim_home(home: Home) -> FileLock | None:
    """The lock that only one engine holds, or None if another has it."""
    with _turnstile(home):
        return _take(home)


@contextmanager
def borrowed_home(home: Home) -> Iterator[bool]:
    """For a command: whether no engine runs. One that starts meanwhile waits, and sees no rival."""
    with _turnstile(home):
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


def _turnstile(home: Home) -> FileLock:
    return FileLock(home.locks / "turnstile.lock")
