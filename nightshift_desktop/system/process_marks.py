"""Marks a task's processes so that they can all be found and ended, even after Nightshift was killed.

Each carries the mark in its environment, which its children inherit. A daemon may overwrite that, as redis
and nginx do, so each system has a second mark. On Windows it is a job, and on macOS an idle process in the
same session. On Linux it is the limit on file locks, which has had no effect since Linux 2.4: the high bits
of its value stand for the first part of the mark, and the low bits for all of it.
"""

import os
import shutil
import sys
import time
import zlib
from collections.abc import Collection
from contextlib import suppress

import psutil

from nightshift_desktop.system.macos.process_mark import is_keeper, with_keeper

if sys.platform == "win32":
    from nightshift_desktop.system.windows.jobs import end_jobs

MARK = "NIGHTSHIFT_ATTEMPT"
GRACE_S = 2

_GONE = (psutil.Error, OSError)
_LOW_BITS = 24
_ALWAYS_SET = 1 << 60


def marked_command(command: list[str], mark: str) -> list[str]:
    """The command, started so that it carries the mark, where the system allows that. Blocks."""
    if sys.platform == "darwin":
        return with_keeper(command, mark)
    if sys.platform == "linux":
        prlimit = shutil.which("prlimit", path="/usr/bin:/bin") or shutil.which("prlimit")
        _, ceiling = psutil.Process().rlimit(psutil.RLIMIT_LOCKS)
        if prlimit and ceiling == psutil.RLIM_INFINITY:
            return [prlimit, f"--locks={_limit_for(mark)}:", "--", *command]
    return command


def carries_mark(process: psutil.Process, mark: str) -> bool:
    """Whether it has the second mark. The mark "a" covers "a.b" as well."""
    if sys.platform == "darwin":
        return is_keeper(process, mark)
    ignored_bits = 0 if "." in mark else _LOW_BITS
    if sys.platform == "linux":
        with suppress(psutil.Error, OSError):
            limit, _ = process.rlimit(psutil.RLIMIT_LOCKS)
            return limit >> ignored_bits == _limit_for(mark) >> ignored_bits
    return False


def _limit_for(mark: str) -> int:
    first_part = zlib.crc32(mark.partition(".")[0].encode())
    whole = zlib.crc32(mark.encode()) % (1 << _LOW_BITS)
    return _ALWAYS_SET | first_part << _LOW_BITS | whole


def end_marked(mark: str, leader: int | None = None) -> None:
    """Ends every process with the mark. It asks, then kills until none is left.

    The mark "a" covers "a.b" as well. `leader` is the first process, whose session may hold
    others that have cleared their environment.
    """
    doomed = marked_processes(mark, leader)
    if sys.platform == "win32":
        end_jobs(mark)
    for process in doomed:
        with suppress(*_GONE):
            process.terminate()
    _wait_for(doomed)
    for _ in range(10):
        if not (doomed := {*filter(is_alive, doomed), *marked_processes(mark, leader)}):
            return
        for process in doomed:
            with suppress(*_GONE):
                process.kill()
        _wait_for(doomed)


def current_sessions() -> set[int]:
    """The sessions that exist now. A process that is started apart later is in none of them."""
    return {session for session in map(_session_id, psutil.pids()) if session is not None}


def marked_processes(
    mark: str, leader: int | None, ignored_sessions: Collection[int] = ()
) -> set[psutil.Process]:
    """Finds the processes with the mark, and all that they started, outside the ignored sessions."""
    everyone = [
        process
        for process in psutil.process_iter()
        if process.pid != os.getpid() and _session_id(process.pid) not in ignored_sessions
    ]
    found = {process for process in everyone if f"{_mark_of(process)}.".startswith(f"{mark}.")}
    found.update(process for process in everyone if carries_mark(process, mark))
    sessions = {leader, *map(_session_of, found)} - {None, _session_of(psutil.Process())}
    found.update(process for process in everyone if _session_of(process) in sessions)
    if not found.issuperset(everyone):
        found |= _descendants_of(found)
    return set(filter(is_alive, found))


def _descendants_of(processes: set[psutil.Process]) -> set[psutil.Process]:
    """Asks only about the topmost ones, since psutil reads every process for each answer."""
    pids = {process.pid for process in processes}
    descendants: set[psutil.Process] = set()
    for process in processes:
        with suppress(*_GONE):
            if process.ppid() not in pids:
                descendants.update(process.children(recursive=True))
    return descendants


def _mark_of(process: psutil.Process) -> str | None:
    # On macOS, psutil can raise SystemError for a process that is ending.
    with suppress(*_GONE, SystemError):
        return process.environ().get(MARK)
    return None


def _session_of(process: psutil.Process) -> int | None:
    # The kernel's own threads all have the session 0.
    return _session_id(process.pid) or None


def _session_id(pid: int) -> int | None:
    if sys.platform != "win32":
        with suppress(OSError):
            return os.getsid(pid)
    return None


def is_alive(process: psutil.Process) -> bool:
    with suppress(*_GONE):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def _wait_for(processes: set[psutil.Process]) -> None:
    # Not psutil.wait_procs, which would reap children whose exit status their owner is waiting for.
    deadline = time.monotonic() + GRACE_S
    while any(map(is_alive, processes)) and time.monotonic() < deadline:
        time.sleep(0.005)
