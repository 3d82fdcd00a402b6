"""Reach a path that is longer than the system takes in one call. Only Linux has a way."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext

# The system looks up a path name by name, so short steps also keep a deep tree quick.
_STEP_CHARACTERS = 256
_MAX_HANDLES = 32
_AS_FOLDER = sum(getattr(os, flag, 0) for flag in ("O_PATH", "O_DIRECTORY"))


class Shortcuts:
    """Keeps folders open on the way to the last path, from which the next one is usually near."""

    def __init__(self) -> None:
        self._open: list[tuple[str, int]] = []

    def to(self, path: str) -> str:
        """A name for the path that the system accepts. It is good until the next call."""
        if len(path) <= _STEP_CHARACTERS or not os.path.isdir("/proc/self/fd"):
            return path
        while self._open and not path.startswith(self._open[-1][0]):
            os.close(self._open.pop()[1])
        prefix, handle = self._open[-1] if self._open else ("", None)
        while (cut := path.find("/", len(prefix) + _STEP_CHARACTERS)) > 0:
            handle = os.open(path[len(prefix) : cut], _AS_FOLDER, dir_fd=handle)
            prefix = path[: cut + 1]
            self._open.append((prefix, handle))
            if len(self._open) > _MAX_HANDLES:
                os.close(self._open.pop(0)[1])
        return path if handle is None else f"/proc/self/fd/{handle}/{path[len(prefix) :]}"

    def close(self) -> None:
        while self._open:
            os.close(self._open.pop()[1])


def reachable(path: str) -> AbstractContextManager[str]:
    """A name for one path that the system accepts."""
    return nullcontext(path) if len(path) <= _STEP_CHARACTERS else _by_shortcut(path)


@contextmanager
def _by_shortcut(path: str) -> Iterator[str]:
    with closing(Shortcuts()) as shortcuts:
        yield shortcuts.to(path)
