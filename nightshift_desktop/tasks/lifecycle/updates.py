"""What bringing a task's branch up to date, and taking that back, do to the task."""

from dataclasses import replace

from nightshift_desktop.store.branch import Open, Update, Version
from nightshift_desktop.tasks.branch import branch_of
from nightshift_desktop.tasks.lifecycle import orders
from nightshift_desktop.tasks.lifecycle.reviewing import branch_noted
from nightshift_desktop.tasks.state import TaskState
from nightshift_desktop.tasks.status import WAITING

_STANDING = ("status", "outcome", "result", "opinion", "last_look", "was_refused", "denied", "seen")


def version_of(task: TaskState, acceptance_entry: int | None) -> Version:
    branch = branch_of(task)
    assert branch.start and branch.tip
    return Version(
        start=branch.start,
        tip=branch.tip,
        own_tip=branch.own_tip,
        parents=branch.parents,
        conflicted=branch.conflicted,
        checked_tree=branch.checked_tree,
        acceptance_entry=acceptance_entry,
        answer=task.answer,
        verdict=task.verdict,
        evidence=task.evidence,
        standing={name: getattr(task, name) for name in _STANDING},
    )


def queued(task: TaskState, message: str, parents: list[str], update: Update | None, now: float) -> TaskState:
    """Sends the task to its agent. An update that has not come to an end goes on as this one."""
    task = orders.reply(task, message)
    branch = branch_of(task)
    made = [one for one in branch.updates if one.is_settled]
    if update and branch.update_under_way:
        update = replace(update, earlier=branch.update_under_way.earlier, tip=branch.update_under_way.tip)
    is_unasked = update is not None and update.by == "night"
    return branch_noted(
        task,
        parents=parents,
        update_wanted=True,
        updates=[*made, update] if update else [],
        night_updates=[*branch.night_updates[-1:], now] if is_unasked else branch.night_updates,
        failed_update=None,
        state=Open(),
    )


def withdrawn(task: TaskState, now: float) -> TaskState:
    """The night is over before the update is. It is no failure, so another night may try the same."""
    branch = branch_of(task)
    if task.status not in WAITING or not branch.is_updated_unasked:
        return task
    return branch_noted(orders.cancel(task, now), updates=branch.with_last_update(inputs=""))


def settled(task: TaskState, files: list[str]) -> TaskState:
    """The update stands, and changed these files. What is new is shown from the version before it."""
    branch = branch_of(task)
    earlier_look = {"at": task.ended_at, "commit": branch.updates[-1].earlier.tip}
    is_by_agent = branch.updates[-1].by != "manager"
    task = replace(task, last_look=task.last_look if is_by_agent else earlier_look)
    return branch_noted(
        task, updates=branch.with_last_update(is_settled=True, files=files), failed_update=None
    )


def taken_back(task: TaskState, index: int, version: Version) -> TaskState:
    """The branch is back at this version. Its verdict holds again if nothing has been added to it."""
    branch = branch_of(task)
    task = replace(
        task,
        **version.standing,
        answer=version.answer,
        verdict=version.verdict,
        evidence=version.evidence,
        detail="",
        last_error=None,
        refused_key=None,
        message=replace(task.message, answered=True),
    )
    return branch_noted(
        task,
        tree=branch.tree,
        checked_tree=version.checked_tree,
        own_tip=version.own_tip,
        parents=version.parents,
        conflicted=version.conflicted,
        update_wanted=False,
        updates=branch.updates[:index],
    )
