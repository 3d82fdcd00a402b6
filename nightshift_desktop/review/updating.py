"""Queues a task to be brought up to date by its own agent. What is said to the agent is English."""

from nightshift_desktop.api_types import TogetherView
from nightshift_desktop.review.decisions import require_branch
from nightshift_desktop.store.branch import Dropped, Open
from nightshift_desktop.store.tables import Task
from nightshift_desktop.tasks.branch import branch_of
from nightshift_desktop.tasks.lifecycle import orders, reviewing
from nightshift_desktop.tasks.state import TaskState
from nightshift_desktop.workspaces.branch.closing import drop_unreviewed
from nightshift_desktop.workspaces.branch.records import BranchRecords

_MERGED = (
    "Other work has been done on {base} since you began, and it has just been merged into your folder. "
    "The merge is not committed yet. Resolve every conflict that `git status` lists, keeping the intent of "
    "both sides, and leave no conflict marker. Do not abort the merge. Then make sure that the checks pass."
)
_BROKEN = "\n\nWith that work merged in, this check failed: {check}\n{output}"


def queue_update(records: BranchRecords, task: Task, joint: TogetherView | None, converses: bool) -> Task:
    """Makes the task build on those that it clashed with, and queues it. Call it with the lock held.

    An agent is asked to resolve the merge. A shell task's command is run afresh.
    """
    require_branch(task)
    branch = branch_of(task)
    message = _MERGED.format(base=branch.base)
    clashed: list[str] = []
    for conflict in joint["conflicts"] if joint else ():
        if conflict["task"] == task.id:
            clashed = conflict["with"]
    for breakage in joint["broken"] if joint else ():
        if joint and breakage["task"] == task.id:
            order = list(joint["titles"])
            clashed = [other for other in joint["tasks"] if order.index(other) < order.index(task.id)]
            message += _BROKEN.format(check=breakage["check"], output=breakage["output"])
    parents = list(dict.fromkeys([*branch.parents, *clashed]))

    def queued(state: TaskState) -> TaskState:
        state = orders.reply(state, message) if converses else orders.retry(state, converses)
        return reviewing.branch_noted(
            state, parents=parents, update_wanted=converses, state=Open() if converses else Dropped()
        )

    if not converses:
        drop_unreviewed(records, task)
    return records.store.change(task.id, queued)
