"""Discards a task's work, or some of its files, and restores it.

Every call blocks, and is made with the repository's lock held.
"""

from collections.abc import Sequence

from nightshift_desktop.api_types import DecisionView
from nightshift_desktop.errors import BadInput, WrongState
from nightshift_desktop.git.changes import changed_files
from nightshift_desktop.git.commits import changed_paths, named
from nightshift_desktop.review.decisions import decision, require_branch
from nightshift_desktop.review.undoing import reopen_branch
from nightshift_desktop.review.work import is_still_on_base
from nightshift_desktop.snapshots.results import shown
from nightshift_desktop.store.tables import Task
from nightshift_desktop.tasks.branch import Review
from nightshift_desktop.text.language import tr
from nightshift_desktop.workspaces.branch.records import BranchRecords, whole_work
from nightshift_desktop.workspaces.catalog import Workspaces


def discard(workspaces: Workspaces, task: Task, dry_run: bool) -> DecisionView:
    """Drops the task's branch or rolls back its folder, and lists the files that this takes out."""
    workspace = workspaces.of(task)
    with workspace.deciding():
        plan = workspace.discard(dry_run)
    if not dry_run:
        workspace.tidy()
    files = [step["path"] for step in plan["steps"]] if plan else []
    warning = None
    if plan and plan.get("partial"):
        warning = tr("Some of its changes cannot be rolled back. `nightshift brief {id}` lists them.")
        warning = warning.format(id=task.id)
    return decision(
        task, Review.DISCARDED, files=files, undo=f"nightshift restore {task.id}", warning=warning
    )


def restore(workspaces: Workspaces, task: Task) -> DecisionView:
    """Makes the task pending again, with its work back where it was."""
    if task.branch and task.branch.tip and not task.branch.is_open:
        repository = workspaces.branch_records.repository(task)
        base_tip = repository.tip(task.branch.base)
        if task.branch.landed_commit and base_tip and is_still_on_base(task, repository, base_tip):
            cause = tr("Task {id} is already merged into its base.").format(id=task.id)
            raise WrongState(cause, tr("Undo that with `nightshift undo {id}`.").format(id=task.id))
        return decision(reopen_branch(workspaces, task, repository))
    if task.review == Review.PENDING and not task.rolled_back:
        return decision(task, reason=tr("It was not discarded, so nothing has changed."))
    workspace = workspaces.of(task)
    with workspace.deciding():
        return decision(workspace.restore())


def leave_out(records: BranchRecords, task: Task, paths: Sequence[str]) -> Task:
    """Sets the whole list of files that are not to land. `paths` are as the diff shows them."""
    require_branch(task)
    repository = records.repository(task)
    work = whole_work(task)
    changed = {shown(path): path for path in changed_paths(repository.git, work.start, work.tip)}
    if unknown := [path for path in paths if path not in changed]:
        cause = tr("Task {id} did not change {files}.").format(id=task.id, files=named(unknown))
        raise BadInput(cause, tr("Name the files as `nightshift diff` does."))
    left_out = {changed[path] for path in paths}
    # Half of a rename would lose the file.
    for change in changed_files(repository.git, work.start, work.tip):
        if change.old_path and left_out & {change.path, change.old_path}:
            left_out |= {change.path, change.old_path}
    return records.record_work(task, repository, left_out=sorted(left_out))
