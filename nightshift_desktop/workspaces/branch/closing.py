"""Puts what is in a task's copy on its branch, and takes a branch away again."""

from collections.abc import Sequence
from dataclasses import replace

from nightshift_desktop.copies.private_copy import PrivateCopy
from nightshift_desktop.git.repository import Repository
from nightshift_desktop.store.branch import Dropped
from nightshift_desktop.store.message import MessageKind
from nightshift_desktop.store.tables import Task
from nightshift_desktop.tasks.branch import branch_of, title_of
from nightshift_desktop.tasks.retention import branch_may_go
from nightshift_desktop.workspaces.branch.committing import (
    commit_work,
    deliver,
    has_conflicts,
    tree_now,
    without_carried,
)
from nightshift_desktop.workspaces.branch.records import BranchRecords
from nightshift_desktop.workspaces.branch.stranded import stranded_in


def deliver_copy(records: BranchRecords, task: Task, copy: PrivateCopy) -> Task:
    """Commits the work in the copy, and puts it on the branch. Blocks, and may be repeated."""
    branch = branch_of(task)
    repository = copy.repository
    state = copy.state
    title = title_of(task.prompt)
    if _is_still_as_marked(copy, branch.conflicted):
        # Nobody has worked on the conflicts, so the branch is unchanged and the update is still to do.
        # Its checks ran on other files than the branch's, so it is no longer verified.
        return records.note(task, tree=branch.tree, stranded=stranded_in(copy))
    committed = commit_work(copy, commit_message(task))
    commit = committed.commit
    facts: dict[str, object] = {"stranded": committed.stranded, "update_wanted": False, "next_message": None}
    if branch.tip is None:
        facts["message"] = branch.next_message
    if state.carried:
        alone = None if branch.needs_edits else without_carried(copy, commit, title)
        facts["needs_edits"] = alone is None
        commit = alone or commit
    has_caught_up = state.new_start is not None and copy.git.is_ancestor(state.new_start, commit)
    tree, floor_tree = copy.git.objects_at(f"{commit}^{{tree}}", f"{state.floor}^{{tree}}")
    is_empty = tree == floor_tree and not has_caught_up
    with records.lock(task):
        if branch.is_updated_unasked and _is_in_use(repository, branch.name or "", (state.floor, commit)):
            # The user has committed on the branch or checked it out, so the automatic update is dropped.
            is_empty = True
        if not is_empty:
            delivered = deliver(copy, commit, branch.name or state.branch, title)
            facts |= {
                "name": delivered.branch,
                "tip": delivered.commit,
                "start": state.new_start if has_caught_up else branch.start,
            }
            if delivered.commit == commit and state.floor in (branch.own_tip, branch.start):
                facts["own_tip"] = commit
            if update := branch.update_under_way:
                # The user may have committed since the update was queued.
                earlier = update.earlier if update.tip else replace(update.earlier, tip=state.floor)
                facts["updates"] = branch.with_last_update(earlier=earlier, tip=delivered.commit)
        task = records.record_work(task, repository, **facts)
    # The copy may stay, and be delivered again.
    if state.carried is None:
        state.floor = commit
    state.new_start = None
    state.marked_tree = None
    copy.mark_ready()
    return task


def _is_still_as_marked(copy: PrivateCopy, conflicted: list[str]) -> bool:
    """Whether an update left conflicts in the copy, and no file has been changed since."""
    if copy.state.marked_tree is None:
        return False
    copy.repair_git()
    return copy.state.marked_tree == tree_now(copy) and has_conflicts(copy, conflicted)


def _is_in_use(repository: Repository, name: str, own_commits: tuple[str, str]) -> bool:
    return repository.tip(name) not in own_commits or repository.checkout_of(name) is not None


def is_outdated(task: Task, copy: PrivateCopy) -> bool:
    """Whether the copy was kept after its delivery, and the branch has moved since."""
    branch = branch_of(task)
    if not (branch.needs_its_copy and branch.tip and copy.is_ready):
        return False
    # With the user's edits under the work, the copy and the branch never have the same commits.
    return copy.state.carried is None and copy.state.floor != branch.tip


def commit_message(task: Task) -> str:
    """The agent's own message. Without one, the task's title, or for a later commit the reply."""
    branch = branch_of(task)
    if branch.update_wanted:
        update = branch.update_under_way
        return update_message(branch.base, update.made_on if update else branch.parents)
    if branch.next_message:
        return branch.next_message
    is_reply = branch.tip is not None and task.message.kind == MessageKind.REPLY
    return title_of(task.message.text if is_reply else task.prompt)


def update_message(base: str, made_on: Sequence[str]) -> str:
    """The message of an update's commit. `made_on` are the tasks that it puts under the work."""
    return "Put the work on top of other tasks" if made_on else f"Bring the work up to date with {base}"


def drop_branch(task: Task, repository: Repository) -> None:
    """Deletes the branch, and keeps its commits under a ref of Nightshift's. Blocks."""
    name = branch_of(task).name
    tip = name and repository.tip(name)
    if not name or not tip:
        return
    repository.require_not_checked_out(name)
    repository.pin(task.id, "tip", tip)
    repository.delete_branches({name: tip})


def drop_unreviewed(records: BranchRecords, task: Task) -> Task:
    """Closes the branch with no decision of the user's, as before a fresh run. Call it with the lock held.

    A branch on which the user has committed is left to them, and the task names it.
    """
    branch = branch_of(task)
    repository = records.repository(task)
    if not branch_may_go(branch, repository.tip(branch.name or "")):
        return records.note(task, state=Dropped(), earlier_name=branch.name)
    drop_branch(task, repository)
    return records.note(task, state=Dropped())
