"""The questions that are asked of the task table."""

from collections.abc import Iterable

from sqlmodel import Session, col, func, select

from nightshift_desktop.errors import BadInput, NotFound
from nightshift_desktop.store.tables import Attempt, Task
from nightshift_desktop.tasks.branch import Review
from nightshift_desktop.tasks.status import FINISHED, STOPPED, Status
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import headline

QUEUE_ORDER = (col(Task.priority).desc(), col(Task.position))
UNREVIEWED = (Task.review == Review.PENDING, col(Task.started_at).is_not(None))


def find_task(session: Session, id_or_prefix: str) -> Task:
    prefix = headline(id_or_prefix).lower()
    matching = select(Task).where(Task.id >= prefix, Task.id < prefix + "\x7f").limit(2)
    found = session.exec(matching).all() if prefix else []
    if not found:
        cause = tr('There is no task "{id}".').format(id=prefix)
        raise NotFound(cause, tr("`nightshift list` shows the ids."))
    if len(found) > 1:
        cause = tr('More than one task starts with "{id}".').format(id=prefix)
        raise BadInput(cause, tr("Give more of the id."))
    return found[0]


def tasks_in(session: Session, statuses: Iterable[Status]) -> list[Task]:
    return list(session.exec(select(Task).where(col(Task.status).in_(statuses)).order_by(*QUEUE_ORDER)))


def folders_worked_in(session: Session, since: float) -> list[str]:
    query = select(Task.folder).where(Task.id == Attempt.task_id, col(Attempt.ended_at) >= since)
    query = query.where(col(Task.workdir).is_(None))
    return list(session.exec(query))


def latest_finished(session: Session, limit: int | None) -> list[Task]:
    # The concatenation keeps SQLite on the index of ended_at, which needs no sort.
    finished = (col(Task.status) + "").in_(FINISHED)
    return list(session.exec(select(Task).where(finished).order_by(col(Task.ended_at).desc()).limit(limit)))


def tail_position(session: Session) -> float:
    return (session.exec(select(func.max(Task.position))).one() or 0) + 1


def attempts_of(session: Session, task_id: str) -> list[Attempt]:
    query = select(Attempt).where(Attempt.task_id == task_id).order_by(col(Attempt.started_at))
    return list(session.exec(query))


def count_to_review(session: Session) -> int:
    return session.exec(select(func.count()).where(*UNREVIEWED, col(Task.status).in_(STOPPED))).one()
