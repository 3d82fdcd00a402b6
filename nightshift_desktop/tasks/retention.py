"""The one rule for what may be deleted: nothing that a task or the user made, until the user has decided.

Delivery, updates, routines, decisions, recovery and pruning all ask here.
"""

from collections.abc import Iterable

from nightshift_desktop.store.branch import Branch
from nightshift_desktop.store.tables import Task
from nightshift_desktop.tasks.branch import Review, branch_of
from nightshift_desktop.tasks.results import TaskResult, tally_of
from nightshift_desktop.tasks.state import TaskState
from nightshift_desktop.tasks.status import FINISHED, Status


def left_nothing(task: Task | TaskState) -> bool:
    """Whether the task is known to have left no work anywhere, so that it can be closed unreviewed."""
    if task.left_open_at or task.keeps_folder:
        return False
    if task.branch is not None:
        return not (task.branch.has_work or task.branch.has_other_work)
    tally = tally_of(task)
    if tally is None:
        # Without snapshots, nothing shows what a task did once it has finished.
        return task.status != Status.DONE or task.result == TaskResult.NO_CHANGE
    return tally.files == 0 or task.rolled_back


def copy_may_go(task: Task) -> bool:
    """Whether the task's private copy may be removed, once it has been delivered."""
    return task.review != Review.PENDING or not branch_of(task).needs_its_copy


def try_copy_may_go(tasks: Iterable[Task], holds_edits: bool) -> bool:
    """Whether the copy in which the user tried these tasks may be removed."""
    return not holds_edits and all(task.review != Review.PENDING for task in tasks)


def branch_may_go(branch: Branch, tip: str | None) -> bool:
    """Whether the branch, now at `tip`, may be deleted without a decision: it has no commit of the user's."""
    return tip is None or tip == branch.own_tip


def task_may_go(task: Task, cutoff: float) -> bool:
    """Whether the task may leave the history, with its refs and kept files.

    Its age counts from its end or from the decision, whichever is later.
    """
    if task.status not in FINISHED or not task.reported or task.ended_at is None:
        return False
    if task.review != Review.PENDING:
        return max(task.ended_at, task.decided_at or 0) < cutoff
    # An agent's answer is work too. A script that ran well and changed nothing has left nothing to read.
    is_idle_script = task.session_id is None and task.result == TaskResult.NO_CHANGE
    return is_idle_script and left_nothing(task) and task.ended_at < cutoff
