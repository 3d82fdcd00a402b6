"""Which commits are a task's work, and whether its base has them. Every call blocks."""

from collections.abc import Iterable
from dataclasses import replace

from nightshift_desktop.copies.private_copy import CARRIED_MESSAGE
from nightshift_desktop.errors import WrongState
from nightshift_desktop.git.commits import (
    Work,
    as_one_commit,
    commits_of,
    merge,
    named,
    new_commit,
    without_paths,
    write,
)
from nightshift_desktop.git.merging import is_merged
from nightshift_desktop.git.program import Git
from nightshift_desktop.git.repository import Repository
from nightshift_desktop.store.tables import Task
from nightshift_desktop.tasks.branch import branch_of, title_of
from nightshift_desktop.tasks.lifecycle import reviewing
from nightshift_desktop.tasks.state import TaskState
from nightshift_desktop.text.language import tr
from nightshift_desktop.workspaces.branch.committing import has_markers
from nightshift_desktop.workspaces.branch.records import BranchRecords, whole_work


def own_work(task: Task, repository: Repository) -> Work:
    """The work without the commit that holds the user's uncommitted edits."""
    work = whole_work(task)
    git = repository.as_user
    commits = commits_of(git, work.tip, work.start) if branch_of(task).needs_edits else []
    edits = next((commit for commit in commits if commit.message.strip() == CARRIED_MESSAGE), None)
    if edits is None:
        return work
    if edits.parents == (work.start,):
        return replace(work, start=edits.id)
    # The edits are not the first commit. Move them first, and squash the work into one commit after them.
    with_edits, _ = merge(git, git.tree_of(work.start), edits.parents, edits.id)
    start = write(git, [replace(edits, tree=with_edits)], work.start)
    tip = write(git, [replace(commits[-1], message=work.message or work.title)], start)
    return replace(work, start=start, tip=tip)


def work_to_accept(task: Task, repository: Repository) -> Work:
    """What is checked together, landed and published: the task's own work, without the files left out."""
    branch = branch_of(task)
    work = without_paths(repository.as_user, own_work(task, repository), branch.left_out)
    message = branch.edited_message
    if message is None and branch.has_secret_in_history:
        message = work.message or work.title
    return as_one_commit(repository.as_user, work, message) if message else work


def require_deliverable(task: Task, repository: Repository) -> None:
    """Raises WrongState unless the work may be landed or published."""
    reviewing.require_stopped(TaskState.of(task))
    branch = branch_of(task)
    title = title_of(task.prompt)
    if not branch.has_work or not branch.tip:
        cause = tr('It builds on "{title}", which was discarded.').format(title=title)
        raise WrongState(cause, tr("Bring it back with `nightshift restore {id}`.").format(id=task.id))
    conflicted = [path for path in branch.conflicted if path not in branch.left_out]
    if marked := [path for path in conflicted if has_markers(repository.git, branch.tip, path)]:
        cause = tr('"{title}" still has conflict markers in {files}.')
        cause = cause.format(title=title, files=named(marked))
        raise WrongState(cause, tr("Reply to it, or resolve them on its branch."))


def needs_edits_error(title: str) -> WrongState:
    cause = tr('"{title}" needs edits that you have not committed.').format(title=title)
    return WrongState(cause, tr("Commit the edits that it needs, and try again."))


def landed_work(task: Task) -> Work:
    """The commits that `accept` added to the base or, if the user merged it, those of the task's branch."""
    branch = branch_of(task)
    work = whole_work(task)
    if branch.landed_on and branch.landed_commit:
        return replace(work, start=branch.landed_on, tip=branch.landed_commit)
    return work


def reverted(git: Git, work: Work, tree: str) -> tuple[str, list[str]]:
    """The tree with the work's changes taken out, and the files in which that conflicts."""
    opposite = new_commit(git, git.tree_of(work.start), [work.tip], "revert")
    return merge(git, tree, [work.tip], opposite)


def is_still_on_base(task: Task, repository: Repository, base_tip: str) -> bool:
    """Whether landed work is still there, and has not been reset or reverted with git."""
    git = repository.as_user
    work = landed_work(task)
    if work.tip == base_tip or git.tree_of(work.start) == git.tree_of(work.tip):
        return True
    tree = git.tree_of(base_tip)
    without, conflicts = reverted(git, work, tree)
    return is_merged(repository, work, base_tip) if conflicts else without != tree


def landed_among(records: BranchRecords, task_ids: Iterable[str]) -> list[Task]:
    """Those of the tasks that have landed and are still in the history."""
    return [task for task in records.among(task_ids) if task.branch and task.branch.landed_commit]
