"""What accepting, discarding, restoring and undoing have in common. Every call blocks."""

from collections.abc import Sequence

from nightshift_desktop.api_types import DecisionView
from nightshift_desktop.errors import WrongState
from nightshift_desktop.snapshots.results import shown
from nightshift_desktop.store.tables import Task
from nightshift_desktop.tasks.branch import Review, title_of
from nightshift_desktop.text.language import tr


class NeedsForce(WrongState):
    """An accept that is refused only until the user insists."""


def decision(
    task: Task,
    review: Review | None = None,
    *,
    files: Sequence[str] = (),
    undo: str | None = None,
    reason: str | None = None,
    warning: str | None = None,
) -> DecisionView:
    """The view of a decision. `review` is what the task's would become, if that is not stored yet."""
    return {
        "id": task.id,
        "title": title_of(task.prompt),
        "ok": True,
        "review": review or task.review,
        "reason": reason,
        "base": task.branch.base if task.branch else None,
        "commit": task.branch.landed_commit if task.branch else None,
        "files": [shown(path) for path in files],
        "undo": undo,
        "warning": warning,
    }


def refusal(task: Task, reason: object) -> DecisionView:
    return {**decision(task, reason=str(reason)), "ok": False}


def has_work_on_branch(task: Task) -> bool:
    return task.branch is not None and task.branch.has_work


def require_branch(task: Task) -> None:
    if not has_work_on_branch(task):
        cause = tr("Task {id} has no branch.").format(id=task.id)
        raise WrongState(
            cause, tr("It worked in place, changed nothing, or was already accepted or discarded.")
        )


def with_work_on_branch(task: Task) -> Task:
    """The task itself. Raises WrongState unless it has work on a branch."""
    if not has_work_on_branch(task):
        raise WrongState(tr("Task {id} has no branch that is waiting for review.").format(id=task.id))
    return task
