"""How much work one verdict may take. What the guard cannot read within these limits is refused."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from nightshift_desktop.text.language import tr

MAX_COMMAND_LENGTH = 100_000
MAX_PATH_LENGTH = 4096
MAX_NESTING = 32
MAX_STEPS = 20_000
# Processor time, so that a busy machine does not change a verdict.
MAX_PARSE_S = 1.0
MAX_WORK_S = 5.0
MAX_LOOP_VALUES = 500
# Past this many names, a glob or a search stands for everything in its folder.
MAX_MATCHES = 2000


class Unreadable(Exception):
    """The guard cannot tell what an action would do. The message says what to try instead."""


def too_complex() -> Unreadable:
    message = tr(
        "The command is too large to judge: the limits are {length} characters, {nesting} levels of "
        "nesting and {steps} commands and words. Split it up."
    )
    return Unreadable(message.format(length=MAX_COMMAND_LENGTH, nesting=MAX_NESTING, steps=MAX_STEPS))


def malformed() -> Unreadable:
    return Unreadable(tr("The guard cannot parse this. Correct its syntax, or write it in a simpler way."))


class WorkLimit:
    def __init__(self) -> None:
        self._steps = 0
        self._depth = 0
        self._deadline = time.thread_time() + MAX_WORK_S

    def spend(self, steps: int = 1) -> None:
        self._steps += steps
        if self._steps > MAX_STEPS:
            raise too_complex()
        self.check_time()

    def check_time(self) -> None:
        if time.thread_time() > self._deadline:
            raise too_complex()

    @contextmanager
    def nested(self) -> Iterator[None]:
        if self._depth >= MAX_NESTING:
            raise too_complex()
        self._depth += 1
        try:
            yield
        finally:
            self._depth -= 1
