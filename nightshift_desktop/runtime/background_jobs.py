"""Work that the engine does in the background."""

import asyncio
from collections.abc import Coroutine
from typing import Any

from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.runtime.problems import Problems, log


class BackgroundJobs:
    """Runs chores, and shows a failure as a problem until a chore of the same name succeeds."""

    def __init__(self, problems: Problems) -> None:
        self._problems = problems
        self._running: set[asyncio.Task[None]] = set()

    def start(self, name: str, work: Coroutine[Any, Any, object]) -> asyncio.Task[None]:
        chore = asyncio.create_task(self._watched(name, work))
        self._running.add(chore)
        chore.add_done_callback(self._running.discard)
        # A chore that is cancelled before its first step has never started its work.
        chore.add_done_callback(lambda _: work.close())
        return chore

    async def cancel(self) -> None:
        for chore in self._running:
            chore.cancel()
        await asyncio.gather(*self._running, return_exceptions=True)

    async def _watched(self, name: str, work: Coroutine[Any, Any, object]) -> None:
        try:
            await work
        except NightshiftError as error:
            self._problems.report(name, str(error))
        except Exception:
            log.exception("The chore %r failed", name)
        else:
            self._problems.clear(name)
