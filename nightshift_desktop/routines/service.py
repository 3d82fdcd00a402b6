"""Routines: orders that are queued again for each period."""

import asyncio
import secrets
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import date
from typing import Any

from sqlmodel import Session, col, select

from nightshift_desktop.api_types import ChoreView, RoutineView
from nightshift_desktop.errors import BadInput, NightshiftError
from nightshift_desktop.queue.order import Order
from nightshift_desktop.queue.orders import Orders
from nightshift_desktop.routines.periods import evening_of, read_every
from nightshift_desktop.routines.rows import (
    CANNOT_BE_QUEUED,
    find_routine,
    obstacle_among,
    rhythm_of,
    routine_view,
    routines_with_an_idle_run,
    standing_order,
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
from nightshift_desktop.tasks.state import TaskState
from nightshift_desktop.tasks.store import TaskStore
from nightshift_desktop.text.language import in_english, tr

# Travelling west, or a clock that is corrected, moves the date back by less than this.
_CLOCK_WAS_WRONG_DAYS = 2


class _Overtaken(Exception):
    """The routine was changed while its task was being drafted. The next look starts afresh."""


class Routines:
    """Owns the routines. A period is used up in the transaction that queues its task, or notes its skip.

    Each change answers with all the routines. An id may be shortened to any unique start.
    """

    def __init__(
        self, config: ConfigFile, database: Database, store: TaskStore, orders: Orders, events: Events
    ) -> None:
        self._config = config
        self._database = database
        self._store = store
        self._orders = orders
        self._events = events
        self._looking = asyncio.Lock()

    async def all(self) -> list[RoutineView]:
        currency = self._config.settings.currency
        return [routine_view(routine, currency) for routine in await threads.reading.run(self._read)]

    async def chores(self) -> list[ChoreView]:
        """The ready-made chores."""
        return [
            {"name": chore.name, "title": chore.title, "prompt": chore.prompt, "every": chore.every}
            for chore in chores()
        ]

    async def queue(self, given: Mapping[str, Any]) -> list[Task]:
        """Queues all that an order asks for. With `every`, each of its items becomes a routine too."""
        order = await self._orders.read(given)
        runs = await self._orders.runs_of(order)
        routines = [] if order.every is None else [self._begin(order, run) for run in runs]
        tasks = [task for run in runs for task in run]
        await self._orders.queue(tasks, lambda session: session.add_all(routines))
        return tasks

    def _begin(self, order: Order, first_run: list[Task]) -> Routine:
        now = time.time()
        today = evening_of(now).isoformat()
        routine = Routine(
            id=f"e{secrets.token_hex(4)[1:]}",
            created_at=now,
            order=standing_order(order, first_run[0]),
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
        kept = {} if whole else routine.order
        if changes.get("delivery") == "in-place" or "target" in changes:
            kept = {name: value for name, value in kept.items() if name != "base"}
        order = await self._orders.read(kept | {"every": routine.every} | dict(changes))
        if order.each:
            raise BadInput(tr("A routine cannot become a list."), tr("Add a new one instead."))
        every = read_every(order.every or "")
        [drafts] = await self._orders.runs_of(order)

        def change(routine: Routine) -> None:
            routine.order = standing_order(order, drafts[0])
            if every != routine.every:
                routine.every = every
                _pass_over_missed_periods(routine)

        return await self._change(routine.id, change)

    async def set_paused(self, routine_id: str, paused: bool) -> list[RoutineView]:
        """The periods that pass while it is paused are not caught up."""

        def change(routine: Routine) -> None:
            if routine.paused and not paused:
                _pass_over_missed_periods(routine)
            routine.paused = paused

        return await self._change(routine_id, change)

    async def remove(self, routine_id: str) -> list[RoutineView]:
        """The tasks that it made stay."""

        def remove() -> None:
            with self._database.writing() as session:
                session.delete(find_routine(session, routine_id))

        await threads.writing.run(remove)
        self._events.emit(Topic.QUEUE)
        return await self.all()

    async def queue_what_is_due(self) -> None:
        """For the running app, which asks with each pass over the queue."""
        async with self._looking:
            for routine in await threads.reading.run(self._with_an_idle_run):
                await self._settle(routine)
            for routine in await threads.reading.run(self._read):
                if not routine.paused:
                    with suppress(_Overtaken):
                        await self._follow(routine)

    async def _settle(self, routine: Routine) -> Json | None:
        """Gives what holds up its next run. A run that needs no review is taken out of the inbox."""
        undecided = await threads.reading.run(self._undecided_runs, routine)
        if obstacle := obstacle_among(undecided):
            return obstacle
        for task in undecided:
            await threads.writing.run(self._store.change, task.id, _needs_no_review)
            self._events.emit(Topic.TASK, task.id)
        return None

    async def _follow(self, routine: Routine) -> None:
        now = time.time()
        last = date.fromisoformat(routine.last_period)
        if (last - evening_of(now)).days > _CLOCK_WAS_WRONG_DAYS:
            await self._note(routine, last_period=evening_of(now).isoformat())
        elif period := rhythm_of(routine).due(last, now):
            if obstacle := await self._settle(routine):
                await self._note(routine, last_period=period.isoformat(), skipped=obstacle | {"at": now})
            else:
                await self._run(routine, period.isoformat())

    async def _run(self, routine: Routine, period: str) -> None:
        try:
            with in_english():
                [tasks] = await self._orders.runs_of(await self._orders.read(routine.order))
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
            task.environment = routine.environment
        await self._orders.queue(tasks, use_up_period)

    async def _note(self, routine: Routine, **columns: object) -> None:
        def note() -> None:
            with self._database.writing() as session:
                _unchanged(session, routine).sqlmodel_update(columns)

        await threads.writing.run(note)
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

    def _undecided_runs(self, routine: Routine) -> list[Task]:
        with self._database.reading() as session:
            return undecided_runs(session, routine)


def _needs_no_review(task: TaskState) -> TaskState:
    return reviewing.accepted(task) if task.result == TaskResult.NO_CHANGE else task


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
        raise _Overtaken
    return stored
