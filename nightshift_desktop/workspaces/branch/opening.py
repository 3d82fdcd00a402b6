"""Makes a task's private copy: for its first attempt, or again for a reply."""

from dataclasses import asdict
from pathlib import Path

from nightshift_desktop.checker import preparing
from nightshift_desktop.checker.environment import Environment, plan_environment
from nightshift_desktop.contract.terms import Contract
from nightshift_desktop.copies.ignored_files import measured
from nightshift_desktop.copies.private_copy import CopyState, PrivateCopy, carry_edits
from nightshift_desktop.errors import WrongState
from nightshift_desktop.git import remotes
from nightshift_desktop.git.commits import Conflict, put_on
from nightshift_desktop.git.merging import start_of
from nightshift_desktop.git.repository import Repository
from nightshift_desktop.guidance.files import untracked_files
from nightshift_desktop.providers.costs import Cost
from nightshift_desktop.sandbox.tasks import SHELL
from nightshift_desktop.store.branch import Open
from nightshift_desktop.store.tables import Task
from nightshift_desktop.tasks.branch import branch_of, title_of
from nightshift_desktop.workspaces.branch.committing import start_update, tree_now
from nightshift_desktop.workspaces.branch.records import (
    BranchRecords,
    tip_to_land_on,
    whole_work,
    work_to_land,
)


def make_copy(records: BranchRecords, task: Task, copy: PrivateCopy) -> tuple[Task, Environment]:
    """Makes the copy, which is not ready until what the environment lacks has been installed. Blocks."""
    repository = copy.repository
    remote = branch_of(task).remote_base
    if remote and not branch_of(task).has_work:
        task = _fetched(records, task, repository, remote)
    with records.lock(task):
        task = _resumed(records, task, repository) or _begun(records, task, repository)
    branch = branch_of(task)
    assert branch.name and branch.start
    state = CopyState(floor=branch.tip or branch.start, branch=branch.name)
    contract = Contract.model_validate(task.contract)
    patterns = contract.delivery.brought
    is_in_it_already = branch.needs_edits or branch.update_wanted
    if branch.with_changes and not is_in_it_already and repository.root == Path(branch.checkout):
        try:
            state.carried = carry_edits(repository, state.floor, patterns, branch.subfolder)
        except WrongState:
            # Edits that the user made after the first run must not block a reply.
            if branch.tip is None:
                raise
    environment = plan_environment(repository, state.carried or state.floor, branch.subfolder, contract)
    preparing.make_copy(copy, state, branch.base, branch.subfolder, environment)
    if task.agent != SHELL:
        own = untracked_files(repository, branch.subfolder)
        copy.bring([measured(path, (repository.root / path).resolve()) for path in own])
    return task, environment


def catch_up(records: BranchRecords, task: Task, copy: PrivateCopy) -> Task:
    """Merges the base, and the tasks that this one now builds on, into the copy. Blocks."""
    target = foundation(records, task, copy.repository)
    copy.state.new_start, conflicted = start_update(copy, whole_work(task).start, target)
    copy.state.marked_tree = tree_now(copy) if conflicted else None
    return records.note(task, conflicted=conflicted)


def _fetched(records: BranchRecords, task: Task, repository: Repository, remote: str) -> Task:
    tip, problem = remotes.fetch(repository, remote)
    if tip:
        repository.pin(task.id, "remote", tip)
    return records.note(task, remote_tip=tip, fetch_problem=problem)


def _resumed(records: BranchRecords, task: Task, repository: Repository) -> Task | None:
    """Records the branch's present tip, with any commits of the user's.

    Returns None if it has no work yet.
    """
    branch = branch_of(task)
    if not branch.has_work or not branch.name:
        return None
    tip = repository.tip(branch.name) or branch.tip
    task = records.note(task, tip=tip)
    return records.note(task, start=start_of(repository, whole_work(task), repository.tip(branch.base)))


def _begun(records: BranchRecords, task: Task, repository: Repository) -> Task:
    task = records.store.get(task.id)
    task = records.note(task, parents=branch_of(task).own_parents, updates=[], failed_update=None)
    start = foundation(records, task, repository)
    repository.pin(task.id, "start", start)
    if earlier := repository.pinned(task.id, "tip"):
        repository.pin(task.id, f"earlier/{earlier[:12]}", earlier)
    records.share_start(task, start)
    accepted_cost = branch_of(task).accepted_cost
    if branch_of(task).landed_commit:
        records.release_children(task)
        accepted_cost = asdict(Cost.of(task))
    taken = [branch_of(other).name or "" for other in records.pending() if other.id != task.id]
    return records.note(
        task,
        name=repository.branch_name(title_of(task.prompt), taken),
        is_partial_clone=repository.is_partial,
        start=start,
        tip=None,
        own_tip=None,
        tree=None,
        from_commit=branch_of(task).from_commit if branch_of(task).is_open else None,
        next_message=None,
        message=None,
        edited_message=None,
        left_out=[],
        failed_with=[],
        published=None,
        landed_on=None,
        accepted_cost=accepted_cost,
        needs_edits=False,
        update_wanted=False,
        state=Open(),
    )


def foundation(records: BranchRecords, task: Task, repository: Repository) -> str:
    """The base's tip, with the work of every task that this one builds on."""
    branch = branch_of(task)
    commit = tip_to_land_on(repository, records.with_ancestors([task]))
    if branch.remote_tip and not branch.has_work:
        commit = branch.remote_tip
    if branch.from_commit and branch.tip is None:
        return branch.from_commit
    ancestors = [one for one in records.with_ancestors([task])[:-1] if branch_of(one).has_work]
    try:
        for ancestor in ancestors:
            commit = put_on(repository.as_user, work_to_land(ancestor, repository), commit)
    except Conflict:
        if len(branch.parents) != 1:
            raise
        # The parent's conflict with the base is the parent's to resolve.
        return work_to_land(ancestors[-1], repository).tip
    return commit
