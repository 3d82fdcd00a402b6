"""Judges each update that has ended, and takes back the bad and the outdated. Every call blocks."""

import posixpath
from contextlib import suppress
from dataclasses import replace
from functools import partial

from filelock import Timeout

from nightshift_desktop.checker.managers import manager_of_lock_file
from nightshift_desktop.contract.acceptance import Result
from nightshift_desktop.errors import NightshiftError, WrongState
from nightshift_desktop.git.commits import changed_paths, merge
from nightshift_desktop.git.dropped_changes import Resolution, dropped_changes
from nightshift_desktop.git.program import Git
from nightshift_desktop.review.versions import first_outdated, go_back, version_before
from nightshift_desktop.store.branch import FailedUpdate, Update
from nightshift_desktop.store.tables import Task
from nightshift_desktop.tasks.branch import branch_of, repository_of
from nightshift_desktop.tasks.lifecycle import updates
from nightshift_desktop.tasks.results import NEEDS_THE_USER
from nightshift_desktop.tasks.status import STOPPED, Status
from nightshift_desktop.workspaces.branch.committing import has_markers
from nightshift_desktop.workspaces.branch.records import BranchRecords, whole_work
from nightshift_desktop.workspaces.catalog import Workspaces


def settle_everywhere(workspaces: Workspaces) -> list[str]:
    """Judges the ended updates in all repositories, and returns the ids of the tasks that changed.

    It runs no git command unless there is something to do.
    """
    records = workspaces.branch_records
    changed = []
    for task in records.pending():
        if _is_due(records, task):
            # The lock's holder does this itself before it decides.
            with suppress(Timeout, NightshiftError), records.lock(task, wait_s=0):
                changed += [task.id] * _settle(workspaces, records.store.get(task.id))
    return changed


def settle_repository(workspaces: Workspaces, member: Task) -> None:
    """Settles the tasks of this one's repository. Call it with the lock held."""
    records = workspaces.branch_records
    for task in records.pending():
        if repository_of(task) == repository_of(member):
            # If the branch is checked out or the copy is in use, a later call tries again.
            with suppress(WrongState):
                _settle(workspaces, task)


def _is_due(records: BranchRecords, task: Task) -> bool:
    branch = branch_of(task)
    if not branch.updates or not branch.has_work or task.status not in STOPPED:
        return False
    update = branch.update_under_way
    has_ended = update is not None and (update.by != "user" or task.status == Status.DONE)
    return has_ended or first_outdated(records, task) is not None


def _settle(workspaces: Workspaces, task: Task) -> bool:
    """Keeps or takes back the task's update. Returns whether that changed the task."""
    records = workspaces.branch_records
    if not _is_due(records, task):
        return False
    workspace = workspaces.of(task)
    with workspace.alone():
        workspace.finish_if_left_open()
    task = records.store.get(task.id)
    repository = records.repository(task)
    tip = repository.tip(branch_of(task).name or "")
    if tip and tip != branch_of(task).tip:
        task = records.record_work(task, repository, tip=tip)
    index = first_outdated(records, task)
    update = branch_of(task).update_under_way
    if index is None and update is not None:
        failure = _failure(repository.as_user, task, update)
        # A manager's update is settled as it is made, so one that is found here was cut short by a crash.
        if failure is None and update.by != "manager":
            files = _changed_by(repository.as_user, task, update)
            records.store.change(task.id, partial(updates.settled, files=files))
            return True
        task = records.note(task, failed_update=failure)
        index = len(branch_of(task).updates) - 1
    version = None if index is None else version_before(task, repository, index)
    if index is None or version is None:
        return False
    go_back(records, task, index, version)
    return True


def _failure(git: Git, task: Task, update: Update) -> FailedUpdate | None:
    """Why an agent's update must be taken back, if it must."""
    if update.by == "night":
        return _unfinished(git, task, update) or _dropped_work(git, task, update)
    # An unfinished update that the user asked for stays, so that they can reply or retry.
    if update.by == "user" and not _unfinished(git, task, update):
        return _dropped_work(git, task, update)
    return None


def _unfinished(git: Git, task: Task, update: Update) -> FailedUpdate | None:
    branch = branch_of(task)
    failed = partial(FailedUpdate, inputs=update.inputs)
    if marked := [path for path in branch.conflicted if update.tip and has_markers(git, update.tip, path)]:
        return failed("markers", files=marked)
    if task.status != Status.DONE and task.verdict != Result.FAILED:
        return failed("stopped", outcome=task.outcome, detail=str(task.detail))
    if task.result in NEEDS_THE_USER or update.tip is None:
        return failed("unresolved")
    if task.status != Status.DONE or task.verdict == Result.FAILED:
        return failed("checks")
    return None


def _dropped_work(git: Git, task: Task, update: Update) -> FailedUpdate | None:
    """Finds where a finished update kept one side of the merge, and left the other's change out."""
    assert update.tip
    branch = branch_of(task)
    # A commit that holds undecided tasks' work is not offered, since that would pass for this task's own.
    failed = partial(FailedUpdate, inputs=update.inputs, commit=None if update.made_on else update.tip)
    work = whole_work(task)
    resolution = Resolution(update.earlier.start, update.earlier.tip, work.start, update.tip)
    paths = _without_lock_files(changed_paths(git, work.start, update.tip))
    if dropped := dropped_changes(git, resolution, paths):
        return failed("dropped_others", files=dropped)
    mirrored = replace(resolution, own=resolution.other, other=resolution.own)
    dropped = dropped_changes(git, mirrored, _without_lock_files(branch.conflicted))
    if dropped or not branch.files:
        return failed("dropped_own", files=dropped or changed_paths(git, resolution.ancestor, resolution.own))
    return None


def _without_lock_files(paths: list[str]) -> list[str]:
    return [path for path in paths if not manager_of_lock_file(posixpath.basename(path))]


def _changed_by(git: Git, task: Task, update: Update) -> list[str]:
    """The files in which the update did more than a merge does."""
    work = whole_work(task)
    merged, conflicts = merge(git, git.tree_of(work.start), [work.start], update.earlier.tip)
    return sorted({*conflicts, *changed_paths(git, merged, work.tip)})
