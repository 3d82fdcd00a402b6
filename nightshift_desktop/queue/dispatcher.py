"""Starts what may start. Timers only wake it; it asks the clock and the tariff itself."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from sqlmodel import Session

from nightshift_desktop.queue.quiet import QuietFolders
from nightshift_desktop.queue.reader import QueueReader, waiting_tasks
from nightshift_desktop.runtime import threads
from nightshift_desktop.runtime.events import Events, Topic
from nightshift_desktop.settings.config_file import ConfigFile
from nightshift_desktop.store.database import Database
from nightshift_desktop.store.tables import Task
from nightshift_desktop.tasks.eligibility import Candidate, why_not_start, why_still_paused
from nightshift_desktop.tasks.lifecycle import attempts
from nightshift_desktop.tasks.status import Status
from nightshift_desktop.tasks.store import TaskStore
from nightshift_desktop.tasks.waits import Wait, WaitsFor


@dataclass
class Outlook:
    """What is left waiting after a pass."""

    waits: set[Wait] = field(default_factory=set)
    refused_providers: list[str] = field(default_factory=list)

    @property
    def next_due(self) -> float | None:
        return min((wait.until for wait in self.waits if wait.until), default=None)

    def has(self, *causes: WaitsFor) -> bool:
        return any(wait.cause in causes for wait in self.waits)


@dataclass
class Plan:
    """What one look at the queue found to do."""

    now: float
    outlook: Outlook
    waiting_ids: set[str]
    to_unpause: list[Candidate] = field(default_factory=list)
    to_start: list[Candidate] = field(default_factory=list)


@dataclass
class Dispatcher:
    """Passes over the queue. `start` gets each task that it claims, and `wake` asks for another pass."""

    _config: ConfigFile
    _database: Database
    _store: TaskStore
    _events: Events
    _queue_reader: QueueReader
    _quiet: QuietFolders
    _start: Callable[[Task, str], object]
    _wake: Callable[[], None]

    async def dispatch(self) -> Outlook:
        """Makes one pass over the queue. Raises StoreError."""
        plan = await threads.reading.run(self.plan)
        self._quiet.keep_only(plan.waiting_ids)
        for task in plan.to_unpause:
            await threads.writing.run(self.unpause, task)
            self._events.emit(Topic.TASK, task.id)
        for task in plan.to_start:
            if self._quiet.is_quiet(task, plan.now, self._wake):
                # Shielded, since a task that is claimed must be started.
                await asyncio.shield(self._claim_and_start(task))
            else:
                plan.outlook.waits.add(Wait(WaitsFor.QUIET))
        return plan.outlook

    def plan(self) -> Plan:
        """Finds the tasks to start and to unpause, and what the others wait for. Blocks."""
        with self._database.reading() as session:
            queue_state = self._queue_reader.queue_state(session)
            waiting = waiting_tasks(session)
        outlook = Outlook(refused_providers=list(queue_state.refused_keys))
        plan = Plan(queue_state.now, outlook, {task.id for task in waiting})
        for task in sorted(waiting, key=lambda task: task.run_now_at is None):
            is_paused = task.status == Status.PAUSED
            wait = why_still_paused(task, queue_state) if is_paused else why_not_start(task, queue_state)
            if wait:
                outlook.waits.add(wait)
            elif is_paused:
                plan.to_unpause.append(task)
                outlook.waits.add(Wait(WaitsFor.SLOT))
            else:
                # It takes its slot while its folder is looked at, so that no later task overtakes it.
                plan.to_start.append(task)
                queue_state = queue_state.with_started(task)
        return plan

    def unpause(self, task: Candidate) -> None:
        """Queues a task again whose pause is over. Blocks."""
        self._store.change(task.id, partial(attempts.pause_lifted, paused_as=task.outcome))

    def claim(self, task: Candidate) -> Task | None:
        """Gives the task to a new attempt, unless something has changed since the plan. Blocks."""

        def may_start(session: Session, stored: Task) -> bool:
            return why_not_start(stored, self._queue_reader.queue_state(session)) is None

        return self._store.claim(task.id, self._config.settings.currency, may_start)

    async def _claim_and_start(self, task: Candidate) -> None:
        claimed = await threads.writing.run(self.claim, task)
        if claimed and claimed.attempt_id:
            self._start(claimed, claimed.attempt_id)
        else:
            self._wake()
