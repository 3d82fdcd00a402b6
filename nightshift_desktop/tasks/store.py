"""The one place where a task's state changes."""

import secrets
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from sqlmodel import Session, col, delete, select, update

from nightshift_desktop.store.database import Database
from nightshift_desktop.store.tables import Attempt, Entry, Task
from nightshift_desktop.tasks.lifecycle import Event, attempts, orders
from nightshift_desktop.tasks.lifecycle.attempts import Closing
from nightshift_desktop.tasks.outcomes import Ending
from nightshift_desktop.tasks.queries import find_task, tail_position, tasks_in
from nightshift_desktop.tasks.state import TaskState
from nightshift_desktop.tasks.status import WAITING, Control, Status
from nightshift_desktop.tasks.transitions import Move
from nightshift_desktop.text.language import tr

EntriesFor = Callable[[Task, Mapping[str, Any]], Iterable[Entry]]
"""Gives the journal entries for a task whose named columns have just changed."""


class StaleAttempt(Exception):
    """The attempt no longer holds its task, so it may not change it."""


def apply_event(task: Task, event: Event) -> dict[str, Any]:
    """Changes the object, and gives the columns that changed."""
    before = TaskState.of(task)
    changes = event(before).changes_since(before)
    task.sqlmodel_update(changes)
    return changes


@dataclass
class TaskStore:
    """Applies the lifecycle to stored tasks.

    Each change is one transaction, with its journal entries. Every call blocks, and is safe from any
    thread or process.
    """

    _database: Database
    _entries_for: EntriesFor

    def get(self, id_or_prefix: str) -> Task:
        with self._database.reading() as session:
            return find_task(session, id_or_prefix)

    def add_all(
        self,
        tasks: Iterable[Task],
        alongside: Iterable[object] = (),
        also: Callable[[Session], None] | None = None,
    ) -> None:
        """Puts new tasks last in the queue, all or none, with the rows `alongside`.

        `also` runs in the same transaction, and may raise to undo it.
        """
        with self._database.writing() as session:
            if also:
                also(session)
            tail = tail_position(session)
            for place, task in enumerate(tasks):
                task.position = tail + place
                session.add(task)
                session.add_all(self._entries_for(task, {"contract": task.contract}))
            for row in alongside:
                session.merge(row)

    def change(self, task_id: str, event: Event, entries: Iterable[Entry] = ()) -> Task:
        """Applies an event that comes from no attempt, such as the user's. `entries` join the journal."""
        with self._changing(task_id) as (session, task):
            self._apply(session, task, event)
            session.add_all(entries)
        return task

    def change_for(self, attempt_id: str, task_id: str, events: Iterable[Event]) -> Task:
        """Applies an attempt's progress. Raises StaleAttempt, having changed nothing."""
        with self._changing(task_id) as (session, task):
            if task.attempt_id != attempt_id:
                raise StaleAttempt
            for event in events:
                self._apply(session, task, event)
        return task

    def claim(
        self, task_id: str, currency: str, may_start: Callable[[Session, Task], bool] | None = None
    ) -> Task | None:
        """Gives a queued task to a new attempt, or None if an order or another attempt got there first.

        `may_start` is asked inside the transaction, so no order can come between its answer and the start.
        """
        with self._database.writing() as session:
            task = session.get(Task, task_id)
            if task is None or task.status != Status.QUEUED or _is_under_way(session, task):
                return None
            if may_start and not may_start(session, task):
                return None
            attempt = Attempt(id=secrets.token_hex(8), task_id=task.id, started_at=time.time())
            session.add(attempt)
            claimed = partial(
                attempts.claimed, attempt_id=attempt.id, now=attempt.started_at, currency=currency
            )
            self._apply(session, task, claimed)
        return task

    def foresee_ending(self, attempt_id: str, ending: Ending) -> None:
        """Notes how an attempt is ending, for the next start to know should Nightshift die meanwhile."""
        with self._database.writing() as session:
            attempt = session.get_one(Attempt, attempt_id)
            attempt.outcome = ending.outcome
            attempt.detail = ending.detail

    def end_attempt(
        self, closing: Closing, move_of: Callable[[TaskState], Move], spending: Callable[[Task], Entry]
    ) -> Task:
        """Frees the attempt's slot and moves its task on. A second call changes nothing."""
        with self._database.writing() as session:
            attempt = session.get_one(Attempt, closing.attempt_id)
            task = session.get_one(Task, attempt.task_id)
            if attempt.ended_at is not None:
                return task
            now = time.time()
            attempt.ended_at = now
            attempt.outcome = closing.ending.outcome
            attempt.detail = closing.ending.detail
            tail = tail_position(session)
            self._apply(
                session, task, lambda state: attempts.ended(state, closing, move_of(state), now, tail)
            )
            session.add(spending(task))
        return task

    def under_way(self) -> list[Attempt]:
        """The attempts that have not ended. With no app running, a crash left them."""
        with self._database.reading() as session:
            return list(session.exec(select(Attempt).where(col(Attempt.ended_at).is_(None))))

    def edit(self, task_id: str, columns: Callable[[Session, Task], dict[str, Any]]) -> Task:
        """Changes the options of a task that has not begun.

        `columns` gives the new values. It runs in the same transaction, and may raise to prevent the edit.
        """
        with self._changing(task_id) as (session, task):
            orders.require_not_begun(TaskState.of(task), tr("Duplicate it instead."))
            changes = columns(session, task)
            # Replies that no agent has heard yet follow the prompt.
            text = task.message.text
            replies = text.removeprefix(task.prompt) if text.startswith(task.prompt) else ""
            message = replace(task.message, text=changes["prompt"] + replies)
            task.sqlmodel_update(changes | {"message": message, "preflight": None})
            session.add_all(self._entries_for(task, changes))
        return task

    def withdraw(self, task_id: str) -> Task:
        """Undoes adding it. Unlike cancelling, this leaves nothing in the history or the report."""
        with self._changing(task_id) as (session, task):
            orders.require_not_begun(TaskState.of(task), tr("Cancel it instead."))
            self.remove(session, [task.id])
        return task

    def move(self, task_id: str, before_id: str | None) -> Task:
        """Puts it before another, or last. It takes its new neighbour's priority, to stay where it is put."""
        with self._changing(task_id) as (session, task):
            orders.require(TaskState.of(task), Control.EDIT)
            before = find_task(session, before_id) if before_id else None
            if before is None:
                task.priority = min(waiting.priority for waiting in tasks_in(session, WAITING))
                task.position = tail_position(session)
            elif before.id != task.id:
                place = before.position
                later = update(Task).where(col(Task.position) >= place)
                session.exec(later.values(position=Task.position + 1))
                task.priority = before.priority
                task.position = place
        return task

    @staticmethod
    def remove(session: Session, task_ids: list[str]) -> None:
        """Deletes tasks with their attempts and journals, as part of the caller's transaction."""
        session.exec(delete(Task).where(col(Task.id).in_(task_ids)))
        session.exec(delete(Attempt).where(col(Attempt.task_id).in_(task_ids)))
        session.exec(delete(Entry).where(col(Entry.run_id).in_(task_ids)))

    @contextmanager
    def _changing(self, task_id: str) -> Iterator[tuple[Session, Task]]:
        with self._database.writing() as session:
            yield session, find_task(session, task_id)

    def _apply(self, session: Session, task: Task, event: Event) -> None:
        blocked_its_provider = task.refused_key is not None
        changes = apply_event(task, event)
        if "review" in changes:
            task.decided_at = time.time()
        if "contract" in changes:
            # The stored order would bring back the earlier terms at the next edit.
            task.order = None
        if blocked_its_provider and task.status == Status.QUEUED:
            # Its retry is the user's word that the key or the balance is mended, for the others too.
            session.exec(update(Task).where(col(Task.provider) == task.provider).values(refused_key=None))
        session.add_all(self._entries_for(task, changes))


def _is_under_way(session: Session, task: Task) -> bool:
    open_attempts = select(Attempt.id).where(Attempt.task_id == task.id, col(Attempt.ended_at).is_(None))
    return session.exec(open_attempts).first() is not None
