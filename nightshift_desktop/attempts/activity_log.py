"""The log that a user follows while a task runs."""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from nightshift_desktop.text.plain import headline


class Activity:
    """A full disk loses lines here, and never the task."""

    def __init__(self, path: Path, on_growth: Callable[[], None]) -> None:
        self._path, self._on_growth = path, on_growth
        self._mid_line = False
        self._size = 0

    def note(self, sign: str, text: str) -> None:
        opening = "\n" if self._mid_line else ""
        self.write(f"{opening}{time.strftime('%H:%M:%S')} {sign} {headline(text, 500)}\n")

    def write(self, text: str) -> None:
        self._mid_line = not text.endswith("\n")
        with suppress(OSError), self._path.open("ab") as log:
            log.write(text.encode(errors="replace"))

    def pulse(self) -> None:
        """Tells of growth, whether it was written here or printed by the task's command."""
        with suppress(OSError):
            self._path.touch()
            if (size := os.path.getsize(self._path)) != self._size:
                self._size = size
                self._on_growth()
