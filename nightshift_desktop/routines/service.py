"""Routines: orders that are queued again for each period."""

import asyncio
import secrets
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from sqlmodel import Session, col, select

from nightshift_desktop.api_types import ChoreView, RoutineView
from nightshift_desktop.errors import BadInput, NightshiftError
from nightshift_desktop.queue.intake import Intake
from nightshift_desktop.queue.order import Order
from nightshift_desktop.queue.stored_order import StoredOrder
from nightshift_desktop.routines.periods import evening_of, read_every
from nightshift_desktop.routines.queries import (
    CANNOT_BE_QUEUED,
    FAILING,
    FAILURES_TO_PAUSE,
    find_routine,
    has_failed,
    latest_run,
    needs_no_review,
    obstacle_among,
    order_for_later_runs,
    recurrence_of,
    routine_view,
    routines_with_an_idle_run,
    undecided_runs,
)
from nightshift_desktop.routines.templates import chores
from nightshift_desktop.runtime import threads
from nightshift_desktop.runtime.events import Events, Topic
from nightshift_desktop.settings.config_file import ConfigFile
from nightshift_desktop.store.database import Database
from nightshift_desktop.store.tables import Json, Routine, Task
from nightshift_desktop.tasks.lifecycle import reviewing
from nightshift_desktop.tasks.results import TaskResult
from nightshift_desktop.tasks.retention import left_nothing
from nightshift_desktop.tasks.state import TaskState
from nightshift_desktop.tasks.status import STOPPED
from nightshift_desktop.tasks.store import TaskStore
from nightshift_desktop.text.language import in_english, tr

# Travelling west, or a clock that is corrected, moves the date back by less than this.
_CLOCK_WAS_WRONG_DAYS = 2


class _ChangedMeanwhile(Exception):
    """The routine was changed while its task was being drafted. The next look starts afresh."""


@dataclass
class Routines:
    """Owns the routines. A period is used up in the transaction that queues its task, or notes its skip.

    Each change answers with all the routines. An id may be shortened to any unique start.
    """

    _config: ConfigFile
    _database: Database
    _store: TaskStore
    _intake: Intake
    _events: Events
    _looking: asyncio.Lock = field(default_factory=asyncio.Lock, init=False)

    async def all(self) -> list[RoutineView]:
        currency = self._config.settings.currency
        return [routine_view(routine, currency) for routine in await threads.reading.run(self._read)]

    async def one(self, routine_id: str) -> RoutineView:
        routine = await threads.reading.run(self._find, routine_id)
        return routine_view(routine, self._config.settings.currency)

    async def chores(self) -> list[ChoreView]:
        """The ready-made chores."""
        return [
            {"name": chore.name, "title": chore.title, "prompt": chore.prompt, "every": chore.every}
            for chore in chores()
        ]

    async def add(self, given: Mapping[str, Any]) -> list[Task]:
        """Makes a routine of each item of an order that has `every`, and queues its first run."""
        drafts = await self._intake.drafter.draft(StoredOrder(dict(given)))
        routines = [self._begin(drafts.order, run) for run in drafts.items]
        await self._intake.queue(drafts.tasks, lambda session: session.add_all(routines))
        return drafts.tasks

    def _begin(self, order: Order, first_run: list[Task]) -> Routine:
        now = time.time()
        today = evening_of(now).isoformat()
        routine = Routine(
            id=f"e{secrets.token_hex(4)[1:]}",
            created_at=now,
            order=order_for_later_runs(order, first_run[0]),
            environment=first_run[0].environment,
            every=read_every(order.every or ""),
            first_period=today,
            last_period=today,
        )
        _note_run(routine, first_run)
        return routine

    async def edit(
        self, routine_id: str, changes: Mapping[str, Any], whole: bool = False
    ) -> list[RoutineView]:
        """Changes the named fields of its order, or `every`, for later runs. `whole` clears the rest."""
        routine = await threads.reading.run(self._find, routine_id)
        stored = StoredOrder(routine.order, routine.defaults)
        edit = stored.replaced if whole else stored.patched
        edited = await threads.folders.run(edit, {"every": routine.every, **changes})
        drafts = await self._intake.drafter.draft(edited, routine.environment)
        if drafts.order.each:
            raise BadInput(tr("A routine cannot become a list."), tr("Add a new one instead."))
        every = read_every(drafts.order.every or "")
        run = drafts.tasks[0]

        def change(routine: Routine) -> None:
            order = order_for_later_runs(drafts.order, run)
            from_defaults = edited.defaults.keys() - edited.given.keys()
            routine.order = {name: value for name, value in order.items() if name not in from_defaults}
            routine.defaults = edited.defaults
            routine.environment = run.environment
            if every != routine.every:
                routine.every = every
                _pass_over_missed_periods(routine)

        return await self._change(routine.id, change)

    async def set_paused(self, routine_id: str, paused: bool) -> list[RoutineView]:
        """Pauses or resumes it. The periods that pass while it is paused are not caught up."""

        def change(routine: Routine) -> None:
            if routine.paused and not paused:
                _pass_over_missed_periods(routine)
                routine.failed_runs = []
                routine.skipped = None
            routine.paused = paused

        return await self._change(routine_id, change)

    async def remove(self, routine_id: str) -> list[RoutineView]:
        """Deletes it. The tasks that it made stay."""

        def remove() -> None:
            with self._database.writing() as session:
                session.delete(find_routine(session, routine_id))

        await threads.writing.run(remove)
        self._events.emit(Topic.QUEUE)
        return await self.all()

    async def queue_what_is_due(self) -> None:
        """Queues each routine's run if it is due. The running app calls this with each pass."""
        async with self._looking:
            for routine in await threads.reading.run(self._with_an_idle_run):
                await self._settle(routine)
            for routine in await threads.reading.run(self._read):
                if not routine.paused:
                    with suppress(_ChangedMeanwhile):
                        await self._follow(routine)

    async def _settle(self, routine: Routine) -> Json | None:
        """Gives what holds up its next run. A run that needs no review is taken out of the inbox."""
        undecided = await threads.reading.run(self._undecided_runs, routine)
        if obstacle := obstacle_among(undecided):
            return obstacle
        for task in filter(needs_no_review, undecided):
            await threads.writing.run(self._store.change, task.id, _accepted_if_unchanged)
            self._events.emit(Topic.TASK, task.id)
        return None

    async def _follow(self, routine: Routine) -> None:
        now = time.time()
        await self._count_failures(routine)
        if routine.paused:
            return
        last = date.fromisoformat(routine.last_period)
        if (last - evening_of(now)).days > _CLOCK_WAS_WRONG_DAYS:
            await self._note(routine, last_period=evening_of(now).isoformat())
        elif period := recurrence_of(routine).due(last, now):
            if obstacle := await self._settle(routine):
                await self._note(routine, last_period=period.isoformat(), skipped=obstacle | {"at": now})
            else:
                await self._run(routine, period.isoformat())

    async def _count_failures(self, routine: Routine) -> None:
        """Notes how the latest run went, and pauses the routine after too many failures in a row."""
        run = await threads.reading.run(self._latest_run, routine)
        if not run or any(task.status not in STOPPED for task in run):
            return
        failed_runs = []
        if all(map(has_failed, run)):
            failed_runs = list(dict.fromkeys([*routine.failed_runs, run[0].id]))
        if len(failed_runs) >= FAILURES_TO_PAUSE:
            skipped = {"code": FAILING, "detail": run[0].id, "at": time.time()}
            await self._note(routine, failed_runs=failed_runs, paused=True, skipped=skipped)
            self._events.emit(Topic.ROUTINE, routine.id)
        elif failed_runs != routine.failed_runs:
            await self._note(routine, failed_runs=failed_runs)

    async def _run(self, routine: Routine, period: str) -> None:
        order = StoredOrder(routine.order, routine.defaults)
        try:
            with in_english():
                tasks = (await self._intake.drafter.draft(order, routine.environment)).tasks
        except NightshiftError as error:
            # The period stays due: a rebase ends, and a disk is plugged in again.
            if (routine.skipped or {}).get("detail") != str(error):
                skipped = {"code": CANNOT_BE_QUEUED, "detail": str(error), "at": time.time()}
                await self._note(routine, skipped=skipped)
            return

        def use_up_period(session: Session) -> None:
            stored = _unchanged(session, routine)
            stored.last_period = period
            _note_run(stored, tasks)

        for task in tasks:
            task.routine_id = routine.id
        await self._intake.queue(tasks, use_up_period)

    async def _note(self, routine: Routine, **columns: object) -> None:
        def note() -> None:
            with self._database.writing() as session:
                _unchanged(session, routine).sqlmodel_update(columns)

        await threads.writing.run(note)
        routine.sqlmodel_update(columns)
        self._events.emit(Topic.STATUS)

    async def _change(self, routine_id: str, change: Callable[[Routine], None]) -> list[RoutineView]:
        def store() -> None:
            with self._database.writing() as session:
                change(find_routine(session, routine_id))

        await threads.writing.run(store)
        self._events.emit(Topic.QUEUE)
        return await self.all()

    def _read(self) -> list[Routine]:
        with self._database.reading() as session:
            return list(session.exec(select(Routine).order_by(col(Routine.created_at))))

    def _find(self, routine_id: str) -> Routine:
        with self._database.reading() as session:
            return find_routine(session, routine_id)

    def _with_an_idle_run(self) -> list[Routine]:
        with self._database.reading() as session:
            return routines_with_an_idle_run(session)

    def _latest_run(self, routine: Routine) -> list[Task]:
        with self._database.reading() as session:
            return latest_run(session, routine)

    def _undecided_runs(self, routine: Routine) -> list[Task]:
        with self._database.reading() as session:
            return undecided_runs(session, routine)


def _accepted_if_unchanged(task: TaskState) -> TaskState:
    return reviewing.accepted(task) if task.result == TaskResult.NO_CHANGE and left_nothing(task) else task


def _note_run(routine: Routine, tasks: list[Task]) -> None:
    routine.runs += 1
    routine.last_task_id = tasks[0].id
    routine.skipped = None
    for task in tasks:
        task.routine_id = routine.id


def _pass_over_missed_periods(routine: Routine) -> None:
    routine.last_period = max(routine.last_period, evening_of(time.time()).isoformat())


def _unchanged(session: Session, routine: Routine) -> Routine:
    stored = session.get(Routine, routine.id)
    if stored is None or stored.model_dump() != routine.model_dump():
        raise _ChangedMeanwhile
    return stored
