"""What delivering a task's branch, and the user's decision about its work, do to the task."""

from dataclasses import replace
from typing import Any

from nightshift_desktop.errors import WrongState
from nightshift_desktop.store.branch import Dropped, Landed, Open
from nightshift_desktop.tasks.branch import Review, branch_of
from nightshift_desktop.tasks.lifecycle import orders, progress
from nightshift_desktop.tasks.lifecycle.undoing import work_remains, work_undone
from nightshift_desktop.tasks.state import TaskState
from nightshift_desktop.tasks.status import STOPPED, Status
from nightshift_desktop.text.language import tr


def branch_noted(task: TaskState, **facts: Any) -> TaskState:
    """Updates the task's branch, and takes back a passed verdict if the files are no longer those checked."""
    branch = replace(branch_of(task), **facts)
    if branch.tree != branch_of(task).tree:
        branch = replace(branch, fails_together=False)
    is_outdated = "tree" in facts and branch.tree not in (None, branch.checked_tree)
    if is_outdated and (task.verdict == "passed" or task.evidence):
        # With no checked tree, it is checked again even if the files go back to what they were.
        return replace(task, branch=replace(branch, checked_tree=None), verdict="unverified", evidence=None)
    return replace(task, branch=branch)


def checked_again(
    task: TaskState, tree: str, verdict: str, evidence: dict[str, Any] | None = None
) -> TaskState:
    """Records a new verdict, unless the task or its files have changed since the check began."""
    if task.status != Status.DONE or branch_of(task).tree != tree:
        return task
    return progress.judged(branch_noted(task, checked_tree=tree), verdict, evidence)


def require_stopped(task: TaskState) -> None:
    if task.status not in STOPPED:
        cause = tr("Task {id} has not ended.").format(id=task.id)
        raise WrongState(cause, tr("Wait for it to end, or cancel it."))


def accepted(task: TaskState, commit: str | None = None) -> TaskState:
    """Marks the task as accepted. `commit` is the last of its commits on the base."""
    if task.branch is not None:
        task = branch_noted(task, state=Landed(commit) if commit else Dropped())
    return _decided(task, Review.ACCEPTED)


def discarded(task: TaskState) -> TaskState:
    if task.branch is not None and branch_of(task).has_work:
        task = work_undone(branch_noted(task, state=Dropped()))
    return _decided(task, Review.DISCARDED)


def taken_off_base(task: TaskState) -> TaskState:
    """Marks the task as discarded, since the user has reset or reverted its landed work with git."""
    return discarded(branch_noted(task, state=Open()))


def failed_together(task: TaskState, others: list[str]) -> TaskState:
    """Records that a check failed once the task was merged with these others."""
    return branch_noted(task, failed_with=sorted({*branch_of(task).failed_with, *others}))


def restored(task: TaskState, branch_name: str | None = None) -> TaskState:
    if branch_name is not None:
        task = work_remains(branch_noted(task, name=branch_name, state=Open(), landed_on=None))
        task = replace(task, rolled_back=False)
    elif task.rolled_back:
        # It had changed nothing, so no rollback has shown its work to be there again.
        task = replace(work_remains(task), rolled_back=False)
    return replace(task, review=Review.PENDING)


def _decided(task: TaskState, review: Review) -> TaskState:
    """Records the user's decision.

    If a reply has queued the task again meanwhile, its new work is still to be reviewed.
    """
    if task.status not in STOPPED:
        return task
    if task.status == Status.BLOCKED:
        task = orders.cancel(task, task.ended_at or 0)
    return replace(task, review=review, seen=True, keeps_folder=False)
