"""What a task on a branch has changed."""

from pathlib import Path

from nightshift_desktop.api_types import CommitView, DiffView, RollbackPlan, RollbackStep
from nightshift_desktop.copies import clone
from nightshift_desktop.copies.private_copy import PrivateCopy, is_ready
from nightshift_desktop.errors import BadInput
from nightshift_desktop.git.changes import changed_files, lines_of, patch
from nightshift_desktop.git.commits import commits_of, merge
from nightshift_desktop.git.program import Git
from nightshift_desktop.git.repository import Repository
from nightshift_desktop.snapshots.results import shown
from nightshift_desktop.store.tables import Task
from nightshift_desktop.tasks.branch import branch_of
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import headline
from nightshift_desktop.workspaces.branch.closing import is_outdated
from nightshift_desktop.workspaces.branch.committing import tree_now
from nightshift_desktop.workspaces.branch.records import BranchRecords, change_view


def diff_of(records: BranchRecords, task: Task, holder: Path, since: str | None = None) -> DiffView:
    """The work so far, left-out files included, or what was added to it after the commit `since`. Blocks."""
    branch = branch_of(task)
    kept_files = [shown(path) for path in branch.kept_files]
    compared = _compared(records, task, holder)
    if compared is None:
        return {"id": task.id, "changes": [], "patch": "", "keptFiles": kept_files}
    git, old, new = compared
    if since:
        seen = git.commit_at(since)
        if seen is None:
            cause = tr('The repository has no commit "{commit}".').format(commit=headline(since))
            raise BadInput(cause, tr("Give one that `git log` shows for the task's branch."))
        # Changes that an update merged in from the base are not shown as the task's.
        old = seen if git.is_ancestor(old, seen) else merge(git, git.tree_of(old), [old], seen)[0]
    changes = [change_view(change) for change in changed_files(git, old, new)]
    text = patch(git, old, new)
    if "\n+Subproject commit " in text:
        text += _patch_in_submodules(records.repository(task), git, old, new)
    return {"id": task.id, "changes": changes, "patch": text, "keptFiles": kept_files}


def _patch_in_submodules(repository: Repository, git: Git, old: str, new: str, folder: str = "") -> str:
    """The changes inside the submodules, of which git's own patch shows only the commit ids."""
    before = clone.submodules(git, old)
    text = ""
    for path, commit in clone.submodules(git, new).items():
        start = before.get(path, commit)
        inner = clone.submodule_of(repository, path) if start != commit else None
        if inner and all(inner.git.objects_at(start, commit)):
            text += patch(inner.git, start, commit, f"{folder}{path}/")
            text += _patch_in_submodules(inner, inner.git, start, commit, f"{folder}{path}/")
    return text


def lines_in_work(records: BranchRecords, task: Task, path: str, start: int, count: int) -> list[str] | None:
    """Lines of a text file that the task changed, as it left it. None if there is no such file. Blocks."""
    holder = Path(task.workdir or "").parents[len(Path(branch_of(task).subfolder).parts)]
    compared = _compared(records, task, holder)
    if compared is None:
        return None
    git, old, new = compared
    for change in changed_files(git, old, new):
        if path == shown(change.path) and change.kind != "deleted" and change.added is not None:
            return lines_of(git, new, change.path, start, count)
    return None


def commits_in_work(records: BranchRecords, task: Task) -> list[CommitView]:
    """The commits that the task has delivered, oldest first. None are left once git has dropped them."""
    branch = branch_of(task)
    if branch.start is None or branch.tip is None or records.is_lost(task):
        return []
    git = records.repository(task).as_user
    if git.commit_at(branch.tip) is None:
        return []
    return [
        {
            "id": commit.id,
            "subject": commit.subject,
            "message": commit.message.strip(),
            "author": commit.name,
            "at": int(commit.written.split()[0]) * 1000,
        }
        for commit in commits_of(git, branch.tip, branch.start)
    ]


def _compared(records: BranchRecords, task: Task, holder: Path) -> tuple[Git, str, str] | None:
    """Where the work is, what it starts from, and its files now. None if there is no work yet."""
    branch = branch_of(task)
    if branch.start is None:
        return None
    if is_ready(holder):
        copy = PrivateCopy(records.repository(task), holder)
        if not is_outdated(task, copy):
            return copy.git, *range_in_copy(task, copy)
    return (records.repository(task).as_user, branch.start, branch.tip) if branch.tip else None


def range_in_copy(task: Task, copy: PrivateCopy) -> tuple[str, str]:
    """The commit at which the work in the copy starts, and the tree of its files now."""
    branch = branch_of(task)
    carried = copy.state.carried if branch.tip is None else None
    return copy.state.new_start or carried or branch.start or copy.state.floor, tree_now(copy)


def plan_to_drop(records: BranchRecords, task: Task) -> RollbackPlan:
    """Describes discarding the branch as a rollback plan. Blocks."""
    branch = branch_of(task)
    steps: list[RollbackStep] = []
    if branch.has_work and branch.start and branch.tip:
        for change in changed_files(records.repository(task).git, branch.start, branch.tip):
            steps.append(
                {"path": shown(change.path), "action": "delete" if change.kind == "added" else "restore"}
            )
    return {
        "id": task.id,
        "done": False,
        "to": branch.start or "",
        "steps": steps,
        "conflicts": [],
        "undo": None,
    }
