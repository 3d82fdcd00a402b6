"""What every part of the engine shares. It also serves a command when the app is not running."""

import asyncio
import logging
from collections.abc import Coroutine
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from nightshift_desktop.engine.events import Events, Topic
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.gate.calls import Call
from nightshift_desktop.home import Home
from nightshift_desktop.settings.config_file import ConfigFile
from nightshift_desktop.settings.model import Settings
from nightshift_desktop.store.database import Database
from nightshift_desktop.store.queries import find_task
from nightshift_desktop.store.tables import FolderRun, Task
from nightshift_desktop.text import unwritable

if TYPE_CHECKING:
    from nightshift_desktop.contract.run import Run
    from nightshift_desktop.engine.attempt import Attempt

QUEUE_PAUSED_AT = "queue_paused_at"

log = logging.getLogger("nightshift")


@dataclass
class Quiet:
    """When a folder will have been left alone for long enough."""

    waiting_since: float
    checked_at: float = 0
    until: float = 0


@dataclass
class Live:
    """What only the running app knows."""

    url: str | None = None
    attempts: dict[str, "Attempt"] = field(default_factory=dict)
    held: dict[str, Call] = field(default_factory=dict)
    clients_let_through: dict[str, float] = field(default_factory=dict)
    key_digests: dict[str, str] = field(default_factory=dict)
    quiet: dict[str, Quiet] = field(default_factory=dict)
    last_attempt_ended: float | None = None
    """On the monotonic clock."""
    spent_today: int = 0
    problems: dict[str, str] = field(default_factory=dict)


class Core:
    def __init__(self, home: Home) -> None:
        try:
            home.create()
        except OSError as error:
            raise unwritable(home.root, error) from None
        self.home = home
        self.config = ConfigFile(home.config)
        self.database = Database(home.database)
        self.events = Events()
        self.live = Live()
        self.queue_paused_at: float | None = self.database.mark(QUEUE_PAUSED_AT)
        self._background: set[asyncio.Task[None]] = set()

    @property
    def settings(self) -> Settings:
        return self.config.settings

    @property
    def problems(self) -> list[str]:
        return [str(problem) for problem in (self.config.problem, *self.live.problems.values()) if problem]

    def follow_config(self) -> None:
        if self.config.refresh():
            if self.config.problem:
                log.warning("%s", self.config.problem)
            self.events.emit(Topic.SETTINGS)

    def task(self, id_or_prefix: str) -> Task:
        with self.database.reading() as session:
            return find_task(session, id_or_prefix)

    def update(self, task_id: str, **changes: Any) -> Task:
        with self.database.writing() as session:
            task = find_task(session, task_id)
            task.sqlmodel_update(changes)
        return task

    def run_of(self, work: Task | FolderRun) -> "Run":
        # The guard's parser and the snapshot store stay out of memory until a task needs them.
        from nightshift_desktop.contract.run import Run
        from nightshift_desktop.contract.terms import Contract

        store = self.home.snapshots if isinstance(work, FolderRun) or work.takes_snapshots else None
        return Run(self.database, store, work.id, Path(work.folder), Contract.model_validate(work.contract))

    def set_problem(self, name: str, message: str | None) -> None:
        if self.live.problems.get(name) == message:
            return
        if message is None:
            del self.live.problems[name]
        else:
            log.warning("%s", message)
            self.live.problems[name] = message
        self.events.emit(Topic.STATUS)

    def spawn(self, work: Coroutine[Any, Any, object], problem: str = "chore") -> None:
        """Runs a chore in the background. A later chore will do what this one could not."""

        async def guarded() -> None:
            try:
                await work
            except NightshiftError as error:
                self.set_problem(problem, str(error))
            except Exception:
                log.exception("A background chore failed")

        chore = asyncio.create_task(guarded())
        self._background.add(chore)
        chore.add_done_callback(self._background.discard)
        chore.add_done_callback(lambda _: work.close())

    async def cancel_chores(self) -> None:
        for chore in self._background:
            chore.cancel()
        await asyncio.gather(*self._background, return_exceptions=True)
