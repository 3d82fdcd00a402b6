"""Runs a check that the contract names, within a time limit, and keeps the end of its output."""

import asyncio
import secrets
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from nightshift_desktop.system.processes import MARK, end_marked, start_shell, wait_for_exit

SEARCHED_BYTES = 1024**2
KEPT_CHARACTERS = 8000


@dataclass(frozen=True)
class Ran:
    exit_code: int | None
    """None if it ran out of time."""
    output: str

    @property
    def excerpt(self) -> str:
        return self.output[-KEPT_CHARACTERS:]


@dataclass(frozen=True)
class Runner:
    folder: Path
    environment: Mapping[str, str] = field(repr=False)
    """Without any key."""
    mark: str = "check"

    async def run(self, command: str, time_limit_s: float) -> Ran:
        """Raises OSError if it cannot be started."""
        mark = f"{self.mark}.{secrets.token_hex(4)}"
        with tempfile.TemporaryFile() as output:
            process = start_shell(command, self.folder, {**self.environment, MARK: mark}, output)
            try:
                exit_code: int | None = await asyncio.wait_for(wait_for_exit(process), time_limit_s)
            except TimeoutError:
                exit_code = None
            finally:
                await asyncio.to_thread(end_marked, mark, process.pid)
                process.poll()
            output.seek(max(0, output.seek(0, 2) - SEARCHED_BYTES))
            return Ran(exit_code, output.read().decode(errors="replace").replace("\r\n", "\n"))
