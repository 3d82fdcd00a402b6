"""A marked process that the event loop talks to over its standard input and output."""

import asyncio
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Self

from nightshift_desktop.system.find_program import startable
from nightshift_desktop.system.linux_process_mark import marked_command
from nightshift_desktop.system.processes import MARK, _end_child, _start_apart, start_off_loop
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import headline, tail_of

if sys.platform == "win32":
    # The event loop can only wait on the kind of pipe that this one makes.
    from asyncio.windows_utils import Popen
else:
    from subprocess import Popen

_LAST_WORDS_BYTES = 400


class PipedProcess:
    """Like asyncio's own subprocess, but started in a thread: starting a program waits for the disk."""

    stdin: asyncio.StreamWriter
    _reading: asyncio.ReadTransport

    def __init__(self, process: subprocess.Popen[bytes], mark: str, errors: Path) -> None:
        self._process = process
        self._mark = mark
        self._errors = errors
        self.stdout = asyncio.StreamReader()

    @classmethod
    async def start(cls, command: list[str], folder: Path, env: Mapping[str, str], errors: Path) -> Self:
        """`env` holds the mark, and `errors` is the file for its standard error. Raises OSError."""

        def spawn() -> subprocess.Popen[bytes]:
            with errors.open("wb") as error_file:
                return _start_apart(
                    Popen,
                    args=startable(marked_command(command, env[MARK]), env),
                    cwd=folder,
                    env=env,
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=error_file,
                )

        piped = cls(await start_off_loop(spawn, env[MARK]), env[MARK], errors)
        try:
            await piped._connect()
        except BaseException:
            await piped._end_processes()
            raise
        return piped

    @property
    def has_exited(self) -> bool:
        return self._process.poll() is not None

    async def last_words(self) -> str:
        """The end of what it wrote to standard error."""
        words = await asyncio.to_thread(tail_of, self._errors, _LAST_WORDS_BYTES)
        return headline(words, _LAST_WORDS_BYTES) or tr("its process ended")

    async def end(self) -> None:
        """Ends it, and everything that it started."""
        await self._end_processes()
        self.stdin.close()
        self._reading.close()

    async def _end_processes(self) -> None:
        await asyncio.to_thread(_end_child, self._process, self._mark)

    async def _connect(self) -> None:
        loop = asyncio.get_running_loop()
        self._reading, _ = await loop.connect_read_pipe(
            lambda: asyncio.StreamReaderProtocol(self.stdout), self._process.stdout
        )
        writing, protocol = await loop.connect_write_pipe(
            lambda: asyncio.StreamReaderProtocol(asyncio.StreamReader()), self._process.stdin
        )
        self.stdin = asyncio.StreamWriter(writing, protocol, None, loop)
