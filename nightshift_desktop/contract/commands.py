"""Runs a check that the contract names, within a time limit, and keeps the end of its output."""

import asyncio
import os
import secrets
import subprocess
import tempfile
from collections.abc import Mapping
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO
from weakref import WeakValueDictionary

from nightshift_desktop.sandbox.sandbox import Sandbox
from nightshift_desktop.system.key_masking import masked
from nightshift_desktop.system.process_marks import MARK
from nightshift_desktop.system.processes import Confined, Process, lower_priority, start_shell, unconfined
from nightshift_desktop.text.check_output import excerpt_of

SEARCHED_BYTES = 1024**2
KEPT_CHARACTERS = 8000

_turns: WeakValueDictionary[tuple[asyncio.AbstractEventLoop, str], asyncio.Lock] = WeakValueDictionary()


@dataclass(frozen=True)
class Ran:
    """How a command ended, and the end of what it printed."""

    exit_code: int | None
    """None if it ran out of time."""
    output: str

    @property
    def excerpt(self) -> str:
        return excerpt_of(self.output, KEPT_CHARACTERS)


@dataclass(frozen=True)
class Runner:
    """Runs command lines in one folder."""

    folder: Path
    environment: Mapping[str, str] = field(repr=False)
    """Without any key."""
    mark: str = "check"
    sandbox: Sandbox | None = None
    """None for the user's own commands."""
    has_low_priority: bool = False

    def inside(self, sandbox: Sandbox | None) -> "Runner":
        """The same runner in the sandbox, with only the variables that may go in."""
        if sandbox is None or sandbox.only is not None:
            return replace(self, sandbox=sandbox)
        return replace(self, environment=sandbox.variables(self.environment), sandbox=sandbox)

    async def run(self, command: str, time_limit_s: float) -> Ran:
        """Runs one command line. Raises OSError if it cannot be started."""
        if self.sandbox and self.sandbox.only is not None:
            sandbox = replace(self.sandbox, only=None) if command in self.sandbox.only else None
            return await self.inside(sandbox).run(command, time_limit_s)
        async with self._turn():
            output = await asyncio.to_thread(tempfile.TemporaryFile)
            try:
                exit_code = await self._exit_code_of(command, time_limit_s, output)
                text = await asyncio.to_thread(_end_of, output)
            finally:
                await asyncio.to_thread(output.close)
        if exit_code and self.sandbox and self.sandbox.failed_to_start(text):
            raise OSError(text.strip())
        if self.sandbox:
            self.sandbox.notice_refusals(text)
        if exit_code and self.sandbox:
            await asyncio.to_thread(self.sandbox.notice_closed_ports, text)
        return Ran(exit_code, text)

    async def _exit_code_of(self, command: str, time_limit_s: float, output: IO[bytes]) -> int | None:
        def spawn(confined: Confined) -> subprocess.Popen[bytes]:
            shell = start_shell(command, self.folder, confined.environment, output, confined.prefix)
            if self.has_low_priority:
                lower_priority(shell.pid)
            return shell

        process = await Process.start(
            spawn,
            self.folder,
            {**self.environment, MARK: f"{self.mark}.{secrets.token_hex(4)}"},
            self.sandbox.confine if self.sandbox else unconfined,
        )
        try:
            return await asyncio.wait_for(process.wait(), time_limit_s)
        except TimeoutError:
            return None
        finally:
            await process.end()

    def _turn(self) -> AbstractAsyncContextManager[object]:
        """Makes a project's checks take turns.

        Two runs of one project's checks may bind the same port, unless each has a loopback of its own.
        """
        if self.sandbox is None or self.sandbox.has_own_loopback:
            return nullcontext()
        return _turns.setdefault((asyncio.get_running_loop(), self.sandbox.project), asyncio.Lock())


def _end_of(output: IO[bytes]) -> str:
    size = output.seek(0, os.SEEK_END)
    output.seek(max(0, size - SEARCHED_BYTES))
    return masked(output.read().decode(errors="replace").replace("\r\n", "\n"))
