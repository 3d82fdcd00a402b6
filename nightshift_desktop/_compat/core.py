"""`Core` and `Live`: 0.1.0's one shared object, as a view of the owners that hold its state now."""

import time
from collections.abc import Coroutine
from dataclasses import dataclass, field
from operator import attrgetter
from typing import TYPE_CHECKING, Any, cast

from sqlmodel import func, select

from nightshift_desktop.engine._base.problems import log
from nightshift_desktop.engine._parts import Parts
from nightshift_desktop.engine._queue.quiet import Quiet
from nightshift_desktop.engine._workspaces.runs import run_of
from nightshift_desktop.engine.events import Topic
from nightshift_desktop.gate.calls import Call
from nightshift_desktop.home import Home
from nightshift_desktop.settings.model import Settings
from nightshift_desktop.store import tables
from nightshift_desktop.store.queries import find_task
from nightshift_desktop.store.tables import FolderRun, Task

if TYPE_CHECKING:
    from nightshift_desktop.contract.run import Run


@dataclass
class Live:
    """What only the running app knows."""

    url: str | None = None
    attempts: dict[str, Any] = field(default_factory=dict)
    held: dict[str, Call] = field(default_factory=dict)
    clients_let_through: dict[str, float] = field(default_factory=dict)
    key_digests: dict[str, str] = field(default_factory=dict)
    quiet: dict[str, Quiet] = field(default_factory=dict)
    last_attempt_ended: float | None = None
    spent_today: int = 0
    problems: dict[str, str] = field(default_factory=dict)


def kept_by(owner: str, name: str) -> Any:
    """An attribute that is really the attribute `name` of another object, at the dotted path `owner`."""
    owner_of = attrgetter(owner)
    return property(
        lambda self: getattr(owner_of(self), name),
        lambda self, value: setattr(owner_of(self), name, value),
    )


class _LiveView(Live):
    url = kept_by("parts.address", "url")
    held = kept_by("parts.holds", "calls")
    clients_let_through = kept_by("parts.holds", "clients_let_through")
    key_digests = kept_by("parts.keys", "digests")
    quiet = kept_by("parts.quiet", "by_task")
    spent_today = kept_by("parts.billing", "spent_today")
    problems = kept_by("parts.problems", "by_source")

    attempts = property(lambda self: _attempts(self.core))
    last_attempt_ended = property(lambda self: _last_attempt_ended(self.core))

    def __init__(self, core: "Core") -> None:
        self.core = core
        self.parts = core.parts


def _attempts(core: "Core") -> dict[str, Any]:
    from nightshift_desktop._compat.attempt import Attempt

    return {task_id: Attempt.over(core, slot) for task_id, slot in core.parts.roster.slots.items()}


def _last_attempt_ended(core: "Core") -> float | None:
    """On the monotonic clock."""
    with core.database.reading() as session:
        ended_at = session.exec(select(func.max(tables.Attempt.ended_at))).one()
    return None if ended_at is None else time.monotonic() - (time.time() - ended_at)


class Core:
    """The engine's parts, under the names that 0.1.0 gave them."""

    queue_paused_at = kept_by("parts.pause", "since")

    def __init__(self, home: Home) -> None:
        self._adopt(Parts(home))

    @property
    def settings(self) -> Settings:
        return self.config.settings

    @property
    def problems(self) -> list[str]:
        return self.parts.problems.messages()

    def follow_config(self) -> None:
        if self.config.refresh():
            if self.config.problem:
                log.warning("%s", self.config.problem)
            self.events.emit(Topic.SETTINGS)

    def task(self, id_or_prefix: str) -> Task:
        return self.parts.store.get(id_or_prefix)

    def update(self, task_id: str, **changes: Any) -> Task:
        with self.database.writing() as session:
            task = find_task(session, task_id)
            task.sqlmodel_update(changes)
        return task

    def run_of(self, work: Task | FolderRun) -> "Run":
        return run_of(self.home, self.database, work)

    def set_problem(self, name: str, message: str | None) -> None:
        if message is None:
            self.parts.problems.clear(name)
        else:
            self.parts.problems.report(name, message)

    def spawn(self, work: Coroutine[Any, Any, object], problem: str = "chore") -> None:
        self.parts.chores.start(problem, work)

    async def cancel_chores(self) -> None:
        await self.parts.chores.cancel()

    def _adopt(self, parts: Parts) -> None:
        self.parts = parts
        self.home = parts.home
        self.config = parts.config
        self.database = parts.database
        self.events = parts.events
        self.live = cast(Live, _LiveView(self))


def core_over(parts: Parts) -> Core:
    """The `Core` of a service that exists already."""
    core = Core.__new__(Core)
    core._adopt(parts)
    return core
