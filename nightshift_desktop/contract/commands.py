"""Runs a check that the contract names, within a time limit, and keeps the end of its output."""

import asyncio
import os
import secrets
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from nightshift_desktop.system.processes import MARK, _end_child, start_off_loop, start_shell, wait_for_exit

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
        environment = {**self.environment, MARK: mark}
        output = await asyncio.to_thread(tempfile.TemporaryFile)
        try:
            process = await start_off_loop(
                lambda: start_shell(command, self.folder, environment, output), mark
            )
            try:
                exit_code: int | None = await asyncio.wait_for(wait_for_exit(process), time_limit_s)
            except TimeoutError:
                exit_code = None
            finally:
                await asyncio.to_thread(_end_child, process, mark)
            return Ran(exit_code, await asyncio.to_thread(_end_of, output))
        finally:
            await asyncio.to_thread(output.close)


def _end_of(output: IO[bytes]) -> str:
    size = output.seek(0, os.SEEK_END)
    output.seek(max(0, size - SEARCHED_BYTES))
    return output.read().decode(errors="replace").replace("\r\n", "\n")
