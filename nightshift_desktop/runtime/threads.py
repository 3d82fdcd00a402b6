"""Where blocking work runs, so that the event loop never waits for a disk or a lock.

Each kind of work has threads of its own. A locked database or a slow snapshot then holds up only the
work that needs it.
"""

import asyncio
import contextvars
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import ParamSpec, TypeVar

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


class Threads:
    """A pool whose threads are made when they are needed. With one thread, work is done in order."""

    def __init__(self, name: str, most: int) -> None:
        self._pool = ThreadPoolExecutor(most, name)

    def run(
        self, work: Callable[_Arguments, _Result], *args: _Arguments.args, **kwargs: _Arguments.kwargs
    ) -> "asyncio.Future[_Result]":
        """Starts the work at once, whether or not the result is awaited."""
        call = partial(work, *args, **kwargs)
        return asyncio.get_running_loop().run_in_executor(self._pool, contextvars.copy_context().run, call)

    def close(self) -> None:
        """Ends the threads, once they have done the work that they were given."""
        self._pool.shutdown(wait=False)


reading = Threads("reading", 4)
"""For reading the database, which never waits for its lock."""
writing = Threads("writing", 32)
"""For writing to the database, which may wait for another program."""
folders = Threads("folders", 32)
"""For work in a folder or its snapshots outside an attempt, which may take minutes."""
logs = Threads("logs", 1)
"""For tasks' logs, whose lines must stay in order."""
