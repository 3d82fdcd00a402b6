"""Job objects, which hold a process and all that it starts, whatever becomes of their parents and variables.

Windows also ends a job when Nightshift does, even by a crash.
"""

import ctypes
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from ctypes.wintypes import DWORD
from typing import Any

import psutil

assert sys.platform == "win32"

from nightshift_desktop.system.windows import api  # noqa: E402

_CREATE_SUSPENDED = 0x4
_MAY_SET_QUOTA_AND_TERMINATE = 0x101
_KILL_ON_JOB_CLOSE = 0x2000
_ACCOUNTING_CLASS = 1
_LIMITS_CLASS = 9
_ENDING_TAKES_S = 5


class _Limits(ctypes.Structure):
    """JOBOBJECT_EXTENDED_LIMIT_INFORMATION on a 64-bit system, of which only the flags are used."""

    _fields_ = [("times", ctypes.c_int64 * 2), ("flags", DWORD), ("others", ctypes.c_int64 * 15)]


class _Accounting(ctypes.Structure):
    """JOBOBJECT_BASIC_ACCOUNTING_INFORMATION."""

    _fields_ = [("times", ctypes.c_int64 * 4), ("totals", DWORD * 2), ("active", DWORD), ("ended", DWORD)]


_marks_of_jobs: dict[int, str] = {}
_lock = threading.Lock()


def start_in_job(
    popen: Callable[..., subprocess.Popen[bytes]], mark: str, options: dict[str, Any]
) -> subprocess.Popen[bytes]:
    """Starts a process in a job object.

    The process is held until it is in its job, so that no child of it is started outside.
    """
    process = popen(**options | {"creationflags": options["creationflags"] | _CREATE_SUSPENDED})
    # Where jobs are not allowed, the mark in its environment still finds it.
    with suppress(OSError):
        _put_in_new_job(process.pid, mark)
    with suppress(psutil.NoSuchProcess):
        psutil.Process(process.pid).resume()
    return process


def end_jobs(mark: str) -> None:
    """Ends every process under a mark.

    The mark "a" covers "a.b" as well. Blocks until the processes have let go of their files.
    """
    with _lock:
        jobs = [job for job, own in _marks_of_jobs.items() if f"{own}.".startswith(f"{mark}.")]
        for job in jobs:
            del _marks_of_jobs[job]
    for job in jobs:
        with suppress(OSError):
            api.terminate_job(job, 1)
            _wait_until_empty(job)
        api.close_handle(job)


def _put_in_new_job(pid: int, mark: str) -> None:
    job = api.create_job(None, None)
    with _lock:
        _marks_of_jobs[job] = mark
    limits = _Limits(flags=_KILL_ON_JOB_CLOSE)
    api.set_job_information(job, _LIMITS_CLASS, ctypes.byref(limits), ctypes.sizeof(limits))
    handle = api.open_process(_MAY_SET_QUOTA_AND_TERMINATE, False, pid)
    try:
        api.assign_process_to_job(job, handle)
    finally:
        api.close_handle(handle)


def _wait_until_empty(job: int) -> None:
    deadline = time.monotonic() + _ENDING_TAKES_S
    count = _Accounting(active=1)
    while count.active and time.monotonic() < deadline:
        time.sleep(0.01)
        api.query_job(job, _ACCOUNTING_CLASS, ctypes.byref(count), ctypes.sizeof(count), None)
