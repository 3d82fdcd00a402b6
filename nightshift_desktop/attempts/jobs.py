"""Finds the jobs that an agent's commands leave running in the background, waits for them, and ends them.

Agents do not report such jobs alike, and none reports `command &`. So the attempt's processes are listed
around each command: one that appeared while a command was the latest tool call belongs to that command.
"""

import asyncio
import os
import re
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

import psutil

from nightshift_desktop.system.process_marks import current_sessions, marked_processes
from nightshift_desktop.system.process_marks import is_alive as is_alive

JOBS_ENDED = (
    "The background jobs that you left running have now ended. Look at their results, finish the task, and "
    "then sum up the whole of your work again."
)
JOBS_UNFINISHED = (
    "A background job of yours is still running, and will be ended when this turn ends. If the task needs "
    "it, wait for it with your tools, or say that you could not finish. Otherwise stop it. Then sum up the "
    "whole of your work again."
)

# The agent's own short-lived helpers, such as a hook, are gone by then.
_HELPERS_END_IN_S = 1
_TIME_TO_END_S = 2
_POLL_S = 0.1
# In a sandbox, this adopts the processes whose parent has ended.
_SANDBOX_INIT = "bwrap"
# The guard's hook runs just when the processes are listed.
_GUARDS_HOOK = re.compile(r"NIGHTSHIFT_HOOK|(codex|claude).guard\.mjs")


@dataclass(eq=False)
class Jobs:
    """The background jobs of one attempt. `_seconds_left` is what remains of the task's time."""

    _mark: str
    _seconds_left: Callable[[], float]

    def __post_init__(self) -> None:
        self._earlier_sessions = current_sessions()
        self._seen: set[psutil.Process] = set()
        self._jobs: dict[psutil.Process, str] = {}
        self._outlasted_a_wait: set[str] = set()
        self._command: str | None = None
        self._listing = asyncio.Lock()

    @property
    def commands(self) -> list[str]:
        """The commands whose jobs were found by the last listing, and still run."""
        return list(dict.fromkeys(command for job, command in self._jobs.items() if is_alive(job)))

    async def before_tool(self, command: str | None) -> None:
        """Lists the processes. `command` is the one that is about to run or still runs, if any."""
        if command is not None or self._command is not None or self._jobs:
            await self._refresh()
        self._command = command

    async def are_running(self) -> bool:
        """Whether any job is running now, between two tool calls."""
        if (self._command is not None or self._jobs) and not any(map(is_alive, self._jobs)):
            await self._refresh()
        return bool(self._jobs)

    async def after_turn(self) -> list[str]:
        """The commands whose jobs are still running."""
        await self.before_tool(None)
        await self._wait(_HELPERS_END_IN_S)
        return self.commands

    @property
    def is_worth_waiting(self) -> bool:
        """Whether some job has not yet had its wait."""
        return not self._outlasted_a_wait.issuperset(self.commands)

    async def wait(self, limit_s: float) -> list[str]:
        """Waits for the jobs, leaving the agent half of the task's time. Returns those that still run."""
        await self._wait(min(limit_s, self._seconds_left() / 2))
        self._outlasted_a_wait.update(self.commands)
        return self.commands

    async def end(self) -> None:
        await self._refresh()
        for stop in (psutil.Process.terminate, psutil.Process.kill):
            for process in self._jobs:
                with suppress(psutil.Error):
                    stop(process)
            await self._wait(_TIME_TO_END_S)

    async def _wait(self, limit_s: float) -> None:
        deadline = time.monotonic() + limit_s
        while self._jobs and time.monotonic() < deadline:
            await asyncio.sleep(_POLL_S)
            if not all(map(is_alive, self._jobs)):
                await self._refresh()

    async def _refresh(self) -> None:
        async with self._listing:
            self._seen, self._jobs = await asyncio.to_thread(self._list)

    def _list(self) -> tuple[set[psutil.Process], dict[psutil.Process, str]]:
        """The attempt's processes, and those of them that are jobs. Blocks."""
        # The number of a session that has ended may be given out again.
        self._earlier_sessions &= current_sessions()
        alive = marked_processes(self._mark, None, self._earlier_sessions)
        new = alive - self._seen
        jobs = {process: command for process, command in self._jobs.items() if process in alive}
        # A job that has just ended may have handed its work to a process of its own.
        ended = [command for process, command in self._jobs.items() if process not in alive]
        latest = self._command or next(iter(ended), None)
        for process in new:
            with suppress(psutil.Error, OSError):
                root = process
                while (parent := root.parent()) is not None and parent in new:
                    root = parent
                if any(_GUARDS_HOOK.search(word) for word in root.cmdline()):
                    continue
                is_orphan = parent is None or parent not in alive or parent.name() == _SANDBOX_INIT
                if parent in jobs:
                    jobs[process] = jobs[parent]
                elif is_orphan and latest and not _is_daemon(root, latest):
                    jobs[process] = latest
                elif not is_orphan and self._command:
                    jobs[process] = self._command
        return alive, jobs


def _is_daemon(orphan: psutil.Process, command: str) -> bool:
    """Whether a tool started it to stay, in a session of its own, as Gradle and ssh-agent do."""
    if sys.platform == "win32" or "setsid" in command:
        return False
    return os.getsid(orphan.pid) == orphan.pid
