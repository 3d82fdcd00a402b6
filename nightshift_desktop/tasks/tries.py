"""The tries of one task, and their order of merit. Every call blocks."""

from sqlmodel import Session, col, select

from nightshift_desktop.store.tables import Entry, Task
from nightshift_desktop.tasks.branch import Review
from nightshift_desktop.tasks.results import Level, Tally, TaskResult, tally_of
from nightshift_desktop.tasks.status import STOPPED, Status


def tries_in(session: Session, group_id: str) -> list[Task]:
    """Returns a group's tries, in the order in which they were queued."""
    return list(session.exec(select(Task).where(Task.group_id == group_id).order_by(col(Task.position))))


def ranked(session: Session, group_id: str) -> list[Task]:
    """The best first: by its evidence and its checks, and then the smaller change and the lower cost."""
    return sorted(tries_in(session, group_id), key=lambda task: _demerit(session, task))


def is_the_one_to_offer(session: Session, task: Task) -> bool:
    """Whether every try has ended, none has been accepted, and this is the best that is left."""
    if task.group_id is None:
        return True
    tries = ranked(session, task.group_id)
    if any(one.status not in STOPPED or one.review == Review.ACCEPTED for one in tries):
        return False
    return next((one.id for one in tries if one.review == Review.PENDING), None) == task.id


def _demerit(session: Session, task: Task) -> tuple[bool, bool, int, int, int, int]:
    tally = tally_of(task) or Tally(0)
    has_delivered = task.status == Status.DONE and task.result == TaskResult.CHANGED
    level = task.evidence["level"] if task.evidence else Level.PASSED
    return (
        not has_delivered,
        tally.files == 0,
        list(Level).index(level),
        -_checks_passed(session, task),
        tally.added + tally.removed,
        task.cost,
    )


def _checks_passed(session: Session, task: Task) -> int:
    runs = select(Entry.data).where(Entry.run_id == task.id, Entry.kind == "acceptance")
    latest = session.exec(runs.order_by(col(Entry.id).desc()).limit(1)).first()
    return sum(check["result"] == "passed" for check in latest["checks"]) if latest else 0
