"""Starts processes so that they can all be found and ended, even after Nightshift was killed.

Each carries a mark in its environment, which its children inherit wherever they end up in the tree.
On Linux and macOS it carries a second one: see `_marks`. On Windows it is also put in a job.
"""

import asyncio
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import IO, Any

import psutil

from nightshift_desktop.system.linux_process_mark import carries_mark, marked_command

if sys.platform == "win32":
    from nightshift_desktop.system.windows.cmd import cmd_line, in_utf8
    from nightshift_desktop.system.windows.jobs import end_jobs, start_in_job

MARK = "NIGHTSHIFT_ATTEMPT"
_GRACE_S = 2
_GONE = (psutil.Error, OSError)


def own_group() -> dict[str, Any]:
    """Arguments for Popen that keep the terminal's Ctrl-C, and on Windows a console, from the child."""
    if sys.platform == "win32":
        return {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW}
    return {"start_new_session": True}


def shell_line(command: str, env: Mapping[str, str]) -> dict[str, Any]:
    """Arguments for Popen that run a command line by bash, where there is one, and on Windows by cmd."""
    if sys.platform == "win32":
        return cmd_line(command, env)
    bash = shutil.which("bash", path=env.get("PATH"))
    if MARK in env and sys.platform == "linux":
        return {"args": marked_command([bash or "/bin/sh", "-c", command], env[MARK]), "env": env}
    return {"args": command, "shell": True, "executable": bash, "env": env}


def start_shell(
    command: str, folder: os.PathLike[str], env: Mapping[str, str], output: IO[bytes]
) -> subprocess.Popen[bytes]:
    """Starts a command line with no terminal and no input. All that it prints goes to `output`."""
    options = shell_line(command, env)
    if sys.platform == "win32":
        options = in_utf8(options)
    elif sys.platform == "darwin" and MARK in env:
        # Not in shell_line: a keeper must have a session of its own, and someone to end it.
        shell = options["executable"] or "/bin/sh"
        options = {"args": marked_command([shell, "-c", command], env[MARK]), "env": env}
    streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": subprocess.STDOUT}
    return _start_apart(subprocess.Popen, **options, **streams, cwd=folder)


def _start_apart(popen: Callable[..., subprocess.Popen[bytes]], **options: Any) -> subprocess.Popen[bytes]:
    """Starts a process away from the terminal, so that `end_marked` finds all that comes of it."""
    options |= own_group()
    if sys.platform == "win32" and MARK in options["env"]:
        return start_in_job(popen, options["env"][MARK], options)
    return popen(**options)


async def start_off_loop(start: Callable[[], subprocess.Popen[bytes]], mark: str) -> subprocess.Popen[bytes]:
    """Starts a process in a thread, since that waits for the disk. If cancelled, it leaves none behind."""
    starting = asyncio.ensure_future(asyncio.to_thread(start))
    try:
        return await asyncio.shield(starting)
    except asyncio.CancelledError:
        with suppress(OSError, ValueError):
            process = await starting
            await asyncio.to_thread(_end_child, process, mark)
        raise


async def wait_for_exit(process: subprocess.Popen[bytes]) -> int:
    # Waiting in a thread would tie up one of the few that there are for as long as the command runs.
    while (exit_code := process.poll()) is None:
        await asyncio.sleep(0.05)
    return exit_code


def _end_child(process: subprocess.Popen[bytes], mark: str) -> None:
    """Ends a child and all that came of it, and leaves no zombie."""
    end_marked(mark, process.pid)
    # It looks dead once its first thread is, but cannot be collected before its last.
    with suppress(subprocess.TimeoutExpired):
        process.wait(_GRACE_S)


def end_marked(mark: str, leader: int | None = None) -> None:
    """Asks, then kills, until none is left: a dying process may still start another.

    The mark "a" covers "a.b" as well. `leader` is the first process, whose session may hold
    others that have cleared their environment.
    """
    doomed = _marked(mark, leader)
    if sys.platform == "win32":
        end_jobs(mark)
    for process in doomed:
        with suppress(*_GONE):
            process.terminate()
    _wait_for(doomed)
    for _ in range(10):
        if not (doomed := {*filter(_is_alive, doomed), *_marked(mark, leader)}):
            return
        for process in doomed:
            with suppress(*_GONE):
                process.kill()
        _wait_for(doomed)


def _marked(mark: str, leader: int | None) -> set[psutil.Process]:
    everyone = [process for process in psutil.process_iter() if process.pid != os.getpid()]
    found = {process for process in everyone if f"{_mark_of(process)}.".startswith(f"{mark}.")}
    found.update(process for process in everyone if carries_mark(process, mark))
    sessions = {leader, *map(_session_of, found)} - {None, _session_of(psutil.Process())}
    found.update(process for process in everyone if _session_of(process) in sessions)
    for process in list(found):
        with suppress(*_GONE):
            found.update(process.children(recursive=True))
    return set(filter(_is_alive, found))


def _mark_of(process: psutil.Process) -> str | None:
    # On macOS, psutil can raise SystemError for a process that is ending.
    with suppress(*_GONE, SystemError):
        return process.environ().get(MARK)
    return None


def _session_of(process: psutil.Process) -> int | None:
    if sys.platform != "win32":
        with suppress(*_GONE):
            return os.getsid(process.pid) or None
    return None


def _is_alive(process: psutil.Process) -> bool:
    with suppress(*_GONE):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def _wait_for(processes: set[psutil.Process]) -> None:
    # Not psutil.wait_procs, which would reap children whose exit status their owner is waiting for.
    deadline = time.monotonic() + _GRACE_S
    while any(map(_is_alive, processes)) and time.monotonic() < deadline:
        time.sleep(0.02)
