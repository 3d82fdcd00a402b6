"""Work that the engine does in the background."""

import asyncio
from collections.abc import Coroutine
from typing import Any

from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.runtime.problems import Problems, log


class BackgroundJobs:
    """Runs jobs, and shows a failure as a problem until a job of the same name succeeds."""

    def __init__(self, problems: Problems) -> None:
        self._problems = problems
        self._running: set[asyncio.Task[None]] = set()

    def start(self, name: str, work: Coroutine[Any, Any, object]) -> asyncio.Task[None]:
        job = asyncio.create_task(self._watched(name, work))
        self._running.add(job)
        job.add_done_callback(self._running.discard)
        # A job that is cancelled before its first step has never started its work.
        job.add_done_callback(lambda _: work.close())
        return job

    async def cancel(self) -> None:
        for job in self._running:
            job.cancel()
        await asyncio.gather(*self._running, return_exceptions=True)

    async def _watched(self, name: str, work: Coroutine[Any, Any, object]) -> None:
        try:
            await work
        except NightshiftError as error:
            self._problems.report(name, str(error))
        except Exception:
            log.exception("The job %r failed", name)
        else:
            self._problems.clear(name)
