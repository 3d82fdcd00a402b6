"""Starts a task's processes away from the terminal, and ends them with all that they started."""

import asyncio
import shutil
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, NamedTuple, Self

import psutil

from nightshift_desktop.system.find_program import startable
from nightshift_desktop.system.process_marks import GRACE_S, MARK, end_marked, marked_command
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import headline, tail_of

if sys.platform == "win32":
    # The event loop can only wait on the kind of pipe that this one makes.
    from asyncio.windows_utils import Popen as PipedPopen

    from nightshift_desktop.system.windows.cmd import cmd_line, in_utf8
    from nightshift_desktop.system.windows.jobs import start_in_job
else:
    from subprocess import Popen as PipedPopen

_LAST_WORDS_BYTES = 400
_POLL_S = 0.02
_LOWEST_PRIORITY = 19


class Confined(NamedTuple):
    """How to start one command inside a sandbox."""

    prefix: list[str]
    environment: Mapping[str, str]


Confine = Callable[[Path, Mapping[str, str]], AbstractContextManager[Confined]]
"""Prepares a sandbox for a command with this folder and these variables, and takes it down afterwards."""


def unconfined(folder: Path, environment: Mapping[str, str]) -> AbstractContextManager[Confined]:
    return nullcontext(Confined([], environment))


def own_group() -> dict[str, Any]:
    """Arguments for Popen that keep the terminal's Ctrl-C, and on Windows a console, from the child."""
    if sys.platform == "win32":
        return {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW}
    return {"start_new_session": True}


def shell_line(command: str, env: Mapping[str, str]) -> dict[str, Any]:
    """Arguments for Popen that run a command line in the user's terminal: by bash, sh or cmd."""
    if sys.platform == "win32":
        return cmd_line(command, env)
    words = _shell_words(command, env)
    # The second mark of macOS needs a session of its own, and someone to end it.
    is_marked = MARK in env and sys.platform == "linux"
    return {"args": marked_command(words, env[MARK]) if is_marked else words, "env": env}


def start_shell(
    command: str, folder: Path, env: Mapping[str, str], output: IO[bytes], prefix: Sequence[str] = ()
) -> subprocess.Popen[bytes]:
    """Starts a command line with no terminal and no input. `env` holds the mark. Blocks."""
    if sys.platform == "win32":
        options = in_utf8(cmd_line(command, env))
    else:
        options = {"args": marked_command([*prefix, *_shell_words(command, env)], env[MARK]), "env": env}
    streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": subprocess.STDOUT}
    return _start_apart(subprocess.Popen, **options, **streams, cwd=folder)


def lower_priority(pid: int) -> None:
    """Lets a process that has just started, and whatever it starts, give way to the user's work."""
    with suppress(psutil.Error, OSError):
        process = psutil.Process(pid)
        for one in (process, *process.children(recursive=True)):
            if sys.platform == "win32":
                one.nice(psutil.IDLE_PRIORITY_CLASS)
            else:
                one.nice(_LOWEST_PRIORITY)


@dataclass(eq=False)
class Process:
    """A marked process, driven from the event loop. Call `end` whatever happens."""

    popen: subprocess.Popen[bytes]
    mark: str
    _sandbox: ExitStack

    @classmethod
    async def start(
        cls,
        spawn: Callable[[Confined], subprocess.Popen[bytes]],
        folder: Path,
        env: Mapping[str, str],
        confine: Confine = unconfined,
    ) -> "Process":
        """Calls `spawn` in a thread, since it waits for the disk. If cancelled, it leaves no process."""

        def start() -> Process:
            with ExitStack() as sandbox:
                return cls(spawn(sandbox.enter_context(confine(folder, env))), env[MARK], sandbox.pop_all())

        starting = asyncio.ensure_future(asyncio.to_thread(start))
        try:
            return await asyncio.shield(starting)
        except asyncio.CancelledError:
            with suppress(OSError, ValueError):
                await (await starting).end()
            raise

    @property
    def has_exited(self) -> bool:
        return self.popen.poll() is not None

    async def wait(self) -> int:
        """Waits for its exit code, without tying up one of the few threads."""
        while (exit_code := self.popen.poll()) is None:
            await asyncio.sleep(_POLL_S)
        return exit_code

    async def end(self) -> None:
        """Ends it and everything that it started, and takes down its sandbox."""
        await asyncio.to_thread(self._end)

    def _end(self) -> None:
        with self._sandbox:
            end_marked(self.mark, self.popen.pid)
            # It looks dead once its first thread is, but cannot be collected before its last.
            with suppress(subprocess.TimeoutExpired):
                self.popen.wait(GRACE_S)


@dataclass(eq=False)
class PipedProcess:
    """A process that the event loop talks to over its standard input and output."""

    _process: Process
    _errors: Path
    _reading: asyncio.ReadTransport
    stdin: asyncio.StreamWriter
    stdout: asyncio.StreamReader

    @classmethod
    async def start(
        cls,
        command: list[str],
        folder: Path,
        env: Mapping[str, str],
        errors: Path,
        confine: Confine = unconfined,
    ) -> Self:
        """Starts the process.

        `env` holds the mark, and `errors` is the file for its standard error. Raises OSError.
        """

        def spawn(confined: Confined) -> subprocess.Popen[bytes]:
            words = startable(marked_command([*confined.prefix, *command], env[MARK]), env)
            with errors.open("wb") as error_file:
                streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": error_file}
                return _start_apart(PipedPopen, args=words, cwd=folder, env=confined.environment, **streams)

        process = await Process.start(spawn, folder, env, confine)
        loop = asyncio.get_running_loop()
        stdout = asyncio.StreamReader()
        try:
            reading, _ = await loop.connect_read_pipe(
                lambda: asyncio.StreamReaderProtocol(stdout), process.popen.stdout
            )
            writing, protocol = await loop.connect_write_pipe(
                lambda: asyncio.StreamReaderProtocol(asyncio.StreamReader()), process.popen.stdin
            )
        except BaseException:
            await process.end()
            raise
        return cls(process, errors, reading, asyncio.StreamWriter(writing, protocol, None, loop), stdout)

    @property
    def has_exited(self) -> bool:
        return self._process.has_exited

    async def last_words(self) -> str:
        """The end of what it wrote to standard error."""
        words = await asyncio.to_thread(tail_of, self._errors, _LAST_WORDS_BYTES)
        return headline(words, _LAST_WORDS_BYTES) or tr("its process ended")

    async def end(self) -> None:
        """Ends it, and everything that it started."""
        await self._process.end()
        self.stdin.close()
        self._reading.close()


def _shell_words(command: str, env: Mapping[str, str]) -> list[str]:
    return [shutil.which("bash", path=env.get("PATH")) or "/bin/sh", "-c", command]


def _start_apart(popen: Callable[..., subprocess.Popen[bytes]], **options: Any) -> subprocess.Popen[bytes]:
    """Starts a process away from the terminal, so that `end_marked` finds all that comes of it."""
    options |= own_group()
    if sys.platform == "win32":
        return start_in_job(popen, options["env"][MARK], options)
    return popen(**options)
