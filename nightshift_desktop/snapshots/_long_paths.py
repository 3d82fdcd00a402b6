"""Reach a path that is longer than the system takes in one call."""

import os
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

# Linux takes 4,096 bytes, and a character can be four. This leaves room for one more name.
_SAFE_CHARACTERS = 900


def reachable(path: str) -> AbstractContextManager[str]:
    """A name for the path that the system accepts. Only Linux has one for a path of any length."""
    if len(path) <= _SAFE_CHARACTERS or not os.path.isdir("/proc/self/fd"):
        return nullcontext(path)
    return _through_handles(path)


@contextmanager
def _through_handles(path: str) -> Iterator[str]:
    rest = path.rstrip("/")
    handle = None
    try:
        while sys.platform == "linux" and len(rest) > _SAFE_CHARACTERS:
            cut = rest.rindex("/", 0, _SAFE_CHARACTERS)
            outer = handle
            handle = os.open(rest[:cut], os.O_PATH | os.O_DIRECTORY, dir_fd=outer)
            rest = rest[cut + 1 :]
            if outer is not None:
                os.close(outer)
        yield rest if handle is None else f"/proc/self/fd/{handle}/{rest}"
    finally:
        if handle is not None:
            os.close(handle)
