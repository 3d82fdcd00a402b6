"""Keeps the memory of a long run flat."""

import ctypes
import platform
import sys

_M_ARENA_MAX = -8


def share_one_heap() -> None:
    """Call it before threads are made.

    glibc gives each thread a heap of its own, and what is freed in one is of no use to the others. The
    engine has many threads that take turns, so its heaps would grow for hundreds of tasks.
    """
    if sys.platform == "linux" and platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
