"""The one way into the queue: adding, editing and withdrawing tasks."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sqlmodel import Session

from nightshift_desktop.errors import BadInput
from nightshift_desktop.home import Home
from nightshift_desktop.queue import chains, tries
from nightshift_desktop.queue.delivery import workdir_of
from nightshift_desktop.queue.drafts import DRAFTED_COLUMNS, Drafter
from nightshift_desktop.queue.early_preflight import EarlyPreflight
from nightshift_desktop.queue.projects import LAST_FOLDER
from nightshift_desktop.queue.stored_order import StoredOrder
from nightshift_desktop.runtime import threads
from nightshift_desktop.runtime.events import Events, Topic
from nightshift_desktop.store.database import Database
from nightshift_desktop.store.tables import Mark, Task
from nightshift_desktop.system.path_spelling import real_path
from nightshift_desktop.tasks.store import TaskStore
from nightshift_desktop.text.language import tr

_WITHDRAWING_TAKES_S = 2


@dataclass
class Intake:
    """Stores new and edited tasks, and announces them."""

    drafter: Drafter
    _home: Home
    _database: Database
    _store: TaskStore
    _early_preflight: EarlyPreflight
    _events: Events
    _withdrawals: set[asyncio.Future[Task]] = field(default_factory=set, init=False)

    async def add(self, given: Mapping[str, Any]) -> list[Task]:
        """Queues all the tasks that an order asks for, or none. Raises BadInput."""
        drafts = await self.drafter.draft(StoredOrder(dict(given)))
        await self.queue(drafts.tasks)
        return drafts.tasks

    async def queue(self, tasks: Sequence[Task], also: Callable[[Session], None] | None = None) -> None:
        """Stores drafted tasks. `also` runs in the same transaction: if it raises, nothing is queued."""
        await threads.writing.run(self._store_all, tasks, also)
        for task in tasks:
            self._early_preflight.start(task.id)
            self._events.emit(Topic.TASK, task.id)

    async def edit(self, task: Task, order: StoredOrder) -> Task:
        """Drafts a task that has not begun again, from this order."""
        drafts = await self.drafter.draft(order, task.environment)
        if drafts.order.each or drafts.order.every is not None or drafts.order.tries > 1:
            cause = tr("A task cannot become a list, a routine or several tries.")
            raise BadInput(cause, tr("Add a new one instead."))
        edited = await threads.writing.run(self._replace, task, drafts.tasks[0])
        self._early_preflight.start(task.id)
        return edited

    async def withdraw(self, task_id: str) -> Task:
        """Undoes adding a task, and removes the folder that was made for it if that is still empty."""
        withdrawal = threads.writing.run(self._withdraw, task_id)
        self._withdrawals.add(withdrawal)
        withdrawal.add_done_callback(self._withdrawals.discard)
        return await withdrawal

    async def let_withdrawals_end(self) -> None:
        """Waits briefly for withdrawals, so that the next look at the queue does not show their tasks."""
        if self._withdrawals:
            await asyncio.wait(self._withdrawals, timeout=_WITHDRAWING_TAKES_S)

    def _store_all(self, tasks: Sequence[Task], also: Callable[[Session], None] | None) -> None:
        first = tasks[0]
        # What a routine queues by itself says nothing of where the user is working.
        is_chosen = Path(first.folder).exists() and first.routine_id is None
        remembered = [Mark(name=LAST_FOLDER, value=first.folder)] if is_chosen else []
        for task in tasks:
            Path(task.folder).mkdir(parents=True, exist_ok=True)
        self._store.add_all(tasks, remembered, also)

    def _replace(self, task: Task, draft: Task) -> Task:
        if task.group_id and draft.branch is None:
            raise tries.not_in_place()
        with self._database.reading() as session:
            chains.refuse_circle(session, task.id, draft.after)
        Path(draft.folder).mkdir(parents=True, exist_ok=True)
        draft.workdir = workdir_of(self._home, task.id, draft)

        def columns(session: Session, stored: Task) -> dict[str, Any]:
            tries.keep_start(stored, draft)
            chains.relink_children(session, stored, draft)
            return {name: getattr(draft, name) for name in DRAFTED_COLUMNS}

        return self._store.edit(task.id, columns)

    def _withdraw(self, task_id: str) -> Task:
        with self._database.reading() as session:
            chains.refuse_if_awaited(session, task_id)
        task = self._store.withdraw(task_id)
        folder = Path(task.folder)
        if folder.parent == real_path(self._home.work) and folder.name.endswith(task.id):
            with suppress(OSError):
                folder.rmdir()
        return task
