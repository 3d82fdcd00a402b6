"""Tells the workspace when none of the task's tools is running, since what changes then is the user's."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import TypeVar

from nightshift_desktop.attempts.jobs import Jobs
from nightshift_desktop.attempts.stop import Stop
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.runtime.problems import log
from nightshift_desktop.runtime.threads import Threads
from nightshift_desktop.workspaces.workspace import Workspace

_Result = TypeVar("_Result")

_FIRST_WAIT_S = 0.05
_LONGEST_WAIT_S = 1.0


@dataclass(eq=False)
class IdleTime:
    """Begins each idle time. The workspace ends it itself, when it lets a tool that may write run."""

    _workspace: Workspace
    _thread: Threads
    _stop: Stop
    _jobs: Jobs
    _is_working: Callable[[], bool]
    _is_suspended: bool = field(default=False, init=False)
    _waiting: asyncio.Task[None] | None = field(default=None, init=False)

    async def begin(self) -> None:
        """Begin it now if no tool is running, or in the background once the task's jobs have ended."""
        if not await self._try():
            self.begin_soon()

    def begin_soon(self) -> None:
        if self._waiting:
            self._waiting.cancel()
        self._waiting = asyncio.create_task(self._wait_for_jobs())

    async def suspended_for(self, work: Callable[[], Awaitable[_Result]]) -> _Result:
        """Runs work whose changes count as the task's, such as its checks."""
        self._is_suspended = True
        try:
            await self._thread.run(self._workspace.run.end_idle_time)
            return await work()
        finally:
            self._is_suspended = False
            self.begin_soon()

    async def _wait_for_jobs(self) -> None:
        wait_s = _FIRST_WAIT_S
        while not await self._try():
            await asyncio.sleep(wait_s)
            wait_s = min(2 * wait_s, _LONGEST_WAIT_S)

    async def _try(self) -> bool:
        """Begin it if nothing is running. False if only a background job is in the way."""
        if self._may_begin() and await self._jobs.are_running():
            return False
        # A tool may have been called while the processes were listed.
        if self._may_begin():
            try:
                await self._thread.run(self._workspace.begin_idle_time)
            except NightshiftError as error:
                log.warning("The end of a tool call could not be marked with a snapshot: %s", error)
        return True

    def _may_begin(self) -> bool:
        return not (self._stop.is_set or self._is_suspended or self._is_working())
