"""Writes a task's log without making the loop wait for the disk."""

import asyncio
from collections.abc import Callable
from pathlib import Path

from nightshift_desktop.attempts.activity_log import Activity
from nightshift_desktop.runtime import threads
from nightshift_desktop.tasks.step_log import StepLog, steps_file


class TaskLog:
    """An `Activity` and the task's steps, on the logs' thread. `on_growth` is called on the loop."""

    def __init__(self, path: Path, on_growth: Callable[[], None]) -> None:
        loop = asyncio.get_running_loop()

        def grown() -> None:
            loop.call_soon_threadsafe(on_growth)

        def in_order(write: Callable[[], None]) -> None:
            threads.logs.run(write).add_done_callback(lambda _: on_growth())

        self.path = path
        self.steps = StepLog(steps_file(path), in_order)
        self.file = Activity(path, grown)

    def note(self, sign: str, text: str) -> None:
        threads.logs.run(self.file.note, sign, text)

    def write(self, text: str) -> None:
        threads.logs.run(self.file.write, text)

    def pulse(self) -> "asyncio.Future[None]":
        """Done once all that came before it is in the file."""
        threads.logs.run(self.steps.date)
        return threads.logs.run(self.file.pulse)
