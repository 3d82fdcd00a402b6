"""Writes a task's log without making the loop wait for the disk."""

import asyncio
import os
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from nightshift_desktop.runtime import threads
from nightshift_desktop.system.key_masking import masked
from nightshift_desktop.tasks.commit_message import split_streamed
from nightshift_desktop.tasks.step_log import StepLog, steps_file
from nightshift_desktop.text.plain import headline


class TextLog:
    """Appends to the log that a user follows. A full disk loses lines here, and never the task."""

    def __init__(self, path: Path, on_growth: Callable[[], None]) -> None:
        self._path = path
        self._on_growth = on_growth
        self._mid_line = False
        self._size = 0
        self._held_back = ""

    def note(self, sign: str, text: str) -> None:
        self._write(self._held_back)
        self._held_back = ""
        opening = "\n" if self._mid_line else ""
        self._write(f"{opening}{time.strftime('%H:%M:%S')} {sign} {headline(text, 500)}\n")

    def write(self, words: str) -> None:
        """Adds a piece of the agent's words. Its commit message is left out."""
        ready, self._held_back = split_streamed(self._held_back + words)
        self._write(ready)

    def _write(self, text: str) -> None:
        if not text:
            return
        self._mid_line = not text.endswith("\n")
        with suppress(OSError), self._path.open("ab") as log:
            log.write(masked(text).encode(errors="replace"))

    def pulse(self) -> None:
        """Tells of growth, whether it was written here or printed by the task's command."""
        with suppress(OSError):
            self._path.touch()
            if (size := os.path.getsize(self._path)) != self._size:
                self._size = size
                self._on_growth()


class TaskLog:
    """A `TextLog` and the task's steps, on the logs' thread. `on_growth` is called on the loop."""

    def __init__(self, path: Path, on_growth: Callable[[], None]) -> None:
        loop = asyncio.get_running_loop()

        def grown() -> None:
            loop.call_soon_threadsafe(on_growth)

        def in_order(write: Callable[[], None]) -> None:
            threads.logs.run(write).add_done_callback(lambda _: on_growth())

        self.path = path
        self.steps = StepLog(steps_file(path), in_order)
        self.file = TextLog(path, grown)

    def note(self, sign: str, text: str) -> None:
        threads.logs.run(self.file.note, sign, text)

    def write(self, text: str) -> None:
        threads.logs.run(self.file.write, text)

    def pulse(self) -> "asyncio.Future[None]":
        """Returns a future that is done once all earlier lines are in the file."""
        threads.logs.run(self.steps.date)
        return threads.logs.run(self.file.pulse)
