"""Bounds on an exchange: how many may run at once, and when one is cut off."""

import asyncio
import sys
from collections.abc import Awaitable
from contextlib import suppress

# The most that macOS gives a process without more ado.
_FILES_WANTED = 10_240
# The rest are for the clients' own connections, which may be held for hours, and for everything else.
_FILES_PER_EXCHANGE = 8


def room_for_exchanges() -> int:
    """Raises the limit on open files if it can, and says how many requests may then be in flight."""
    if sys.platform == "win32":
        return _FILES_WANTED // _FILES_PER_EXCHANGE
    import resource

    allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _FILES_WANTED if most == resource.RLIM_INFINITY else min(most, _FILES_WANTED)
    if allowed == resource.RLIM_INFINITY or allowed >= wanted:
        return wanted // _FILES_PER_EXCHANGE
    with suppress(OSError, ValueError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, most))
        allowed = wanted
    return allowed // _FILES_PER_EXCHANGE


class Cutoff:
    """A time limit that can be set at any moment. Unlike cancelling a task, it spares the bookkeeping."""

    def __init__(self) -> None:
        self._seconds: float | None = None
        self._running: asyncio.Timeout | None = None

    def after(self, seconds: float) -> None:
        self._seconds = seconds
        if self._running and not self._running.expired():
            self._running.reschedule(asyncio.get_running_loop().time() + seconds)

    async def run(self, work: Awaitable[None]) -> bool:
        """Whether the work ended by itself."""
        try:
            async with asyncio.timeout(self._seconds) as self._running:
                await work
        except TimeoutError:
            return False
        finally:
            self._running = None
        return True
