"""Gathers the evidence for a commit of a task, in clean checkouts."""

from collections.abc import Sequence

from nightshift_desktop.api_types import CheckView
from nightshift_desktop.checker.checker import CheckSession
from nightshift_desktop.checker.results import checks_of
from nightshift_desktop.copies import clone
from nightshift_desktop.copies.private_copy import PrivateCopy
from nightshift_desktop.evidence.change import Change, unnamed_commit
from nightshift_desktop.evidence.findings import Finding
from nightshift_desktop.evidence.gathering import Subject, gather
from nightshift_desktop.store.tables import Task
from nightshift_desktop.tasks.branch import branch_of


def checked_change(task: Task, copy: PrivateCopy) -> Change | None:
    """The task's whole work, as its checks last saw it in its copy. None if it is empty. Blocks."""
    branch = branch_of(task)
    state = copy.state
    with_edits = state.carried if branch.needs_edits else None
    base = with_edits or state.new_start or branch.start or state.floor
    if branch.checked_tree is None or branch.checked_tree == copy.git.tree_of(base):
        return None
    commit = unnamed_commit(copy.git, branch.checked_tree, base)
    clone.send(copy.repository, copy.root, commit)
    return Change(copy.repository.git, base, commit)


async def findings_on(
    session: CheckSession, task: Task, change: Change, after: Sequence[CheckView]
) -> list[Finding]:
    """Gathers the evidence for a change. `after` are the task's checks on the change, which have passed."""

    async def run_checks(commit: str) -> list[CheckView]:
        return await session.results(commit, checks_of([task]))

    return await gather(Subject(change, after, branch_of(task).subfolder, task.prompt), run_checks)
