"""Gathers the evidence for a commit of a task, in clean checkouts."""

from collections.abc import Sequence

from nightshift_desktop.api_types import CheckView
from nightshift_desktop.checker.checker import CheckSession
from nightshift_desktop.checker.results import checks_of
from nightshift_desktop.copies.private_copy import PrivateCopy
from nightshift_desktop.evidence.change import Change, unnamed_commit
from nightshift_desktop.evidence.findings import Finding, Kind
from nightshift_desktop.evidence.gathering import Subject, gather
from nightshift_desktop.runtime import threads
from nightshift_desktop.store.tables import Task
from nightshift_desktop.tasks.branch import branch_of
from nightshift_desktop.workspaces.branch.private_files import files_with_brought_secrets


def checked_change(task: Task, copy: PrivateCopy) -> Change | None:
    """The task's whole work, as its checks last saw it in its copy. None if it is empty. Blocks."""
    branch = branch_of(task)
    state = copy.state
    with_edits = state.carried if branch.needs_edits else None
    base = with_edits or state.new_start or branch.start or state.floor
    # What was checked has been sent to the user's repository.
    git = copy.repository.git
    if branch.checked_tree is None or branch.checked_tree == git.tree_of(base):
        return None
    return Change(git, base, unnamed_commit(git, branch.checked_tree, base))


async def findings_on(
    session: CheckSession, task: Task, change: Change, after: Sequence[CheckView]
) -> list[Finding]:
    """Gathers the evidence for a change. `after` are the task's checks on the change, which have passed."""

    async def run_checks(commit: str) -> list[CheckView]:
        return await session.results(commit, checks_of([task]))

    async def run_again(commit: str, command: str) -> CheckView:
        check = next(one for one in checks_of([task]) if one.check.run == command)
        return await session.run_again(commit, check)

    subject = Subject(change, after, branch_of(task).subfolder, task.prompt)
    findings = await gather(subject, run_checks, run_again)
    named = {path for finding in findings if finding.kind is Kind.SECRET for path in finding.paths}
    with_values = await threads.folders.run(files_with_brought_secrets, task, change)
    if others := [path for path in with_values if path not in named]:
        findings.append(Finding(Kind.SECRET, others))
    return findings
