"""The other tries of a task that is accepted. Every call blocks."""

import time
from collections.abc import Iterable

from nightshift_desktop.store.database import Database
from nightshift_desktop.store.tables import Task
from nightshift_desktop.tasks.branch import Review
from nightshift_desktop.tasks.lifecycle import orders
from nightshift_desktop.tasks.state import TaskState
from nightshift_desktop.tasks.status import STOPPED
from nightshift_desktop.tasks.tries import tries_in


def accepted_rival(database: Database, task: Task) -> Task | None:
    """Another try of the same task whose work has landed."""
    others = _other_tries(database, task)
    return next((other for other in others if other.branch and other.branch.landed_commit), None)


def pending_rivals(database: Database, tasks: Iterable[Task]) -> list[Task]:
    others = (other for task in tasks for other in _other_tries(database, task))
    return [other for other in others if other.review == Review.PENDING]


def cancelled_unless_stopped(task: TaskState) -> TaskState:
    return task if task.status in STOPPED else orders.cancel(task, time.time())


def _other_tries(database: Database, task: Task) -> list[Task]:
    if task.group_id is None:
        return []
    with database.reading() as session:
        return [other for other in tries_in(session, task.group_id) if other.id != task.id]
