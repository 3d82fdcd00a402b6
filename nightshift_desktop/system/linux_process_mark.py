"""A second mark for a task's processes, on Linux, which a daemon cannot lose.

A daemon leaves its parent and its session, and may overwrite its environment, as redis and nginx do.
But it keeps its resource limits. The limit on file locks has had no effect since Linux 2.4, so its value
can name the task: the high bits stand for the first part of the mark, and the low bits for all of it.
macOS has no such limit, and has a keeper instead.
"""

import shutil
import sys
import zlib
from contextlib import suppress

import psutil

from nightshift_desktop.system.macos.process_mark import is_keeper, with_keeper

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
    """The mark "a" covers "a.b" as well."""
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
