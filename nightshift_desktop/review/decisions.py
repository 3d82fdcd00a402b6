"""Accepting, discarding and restoring a task's work, on a branch or in place."""

import shlex
import subprocess
import sys
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import asdict
from functools import partial
from pathlib import Path

from nightshift_desktop.api_types import DecisionView
from nightshift_desktop.errors import BadInput, NightshiftError, WrongState
from nightshift_desktop.git.changes import changed_files
from nightshift_desktop.git.commits import changed_paths, named
from nightshift_desktop.git.repository import Repository, unused_name
from nightshift_desktop.review import landing
from nightshift_desktop.review.inspection import Review as Reviewer
from nightshift_desktop.review.outside_changes import Noticing, record_landing
from nightshift_desktop.snapshots.results import shown
from nightshift_desktop.store.branch import Accepting, Open
from nightshift_desktop.store.tables import Task
from nightshift_desktop.tasks.branch import Review, branch_of, title_of
from nightshift_desktop.tasks.lifecycle import reviewing
from nightshift_desktop.tasks.results import NEEDS_THE_USER
from nightshift_desktop.tasks.state import TaskState
from nightshift_desktop.tasks.status import Status
from nightshift_desktop.text.language import tr
from nightshift_desktop.workspaces.branch.closing import drop_branch
from nightshift_desktop.workspaces.branch.committing import has_markers
from nightshift_desktop.workspaces.branch.records import BranchRecords, whole_work, work_to_land
from nightshift_desktop.workspaces.catalog import Workspaces
from nightshift_desktop.workspaces.locks import alone_in


class BaseMoved(WrongState):
    """The base is no longer where the joint check saw it."""


class Decisions:
    """Every call blocks, and raises a NightshiftError if it changes nothing."""

    def __init__(
        self, records: BranchRecords, noticing: Noticing, workspaces: Workspaces, reviewer: Reviewer
    ) -> None:
        self._records = records
        self._store = records.store
        self._noticing = noticing
        self._workspaces = workspaces
        self._reviewer = reviewer

    def up_to_date(self, task_id: str) -> Task:
        """The stopped task, once its copy is delivered and what the user did by hand is noticed."""
        task = self._store.get(task_id)
        reviewing.require_stopped(TaskState.of(task))
        if task.branch is None:
            return task
        workspace = self._workspaces.on_branch(task)
        with workspace.alone():
            workspace.finish_if_left_open()
        if branch_of(self._store.get(task.id)).has_work:
            with self._records.lock(task):
                self._noticing.look_at(task)
        return self._store.get(task.id)

    def accept(self, task_id: str, squash: bool) -> list[DecisionView]:
        """Gives one decision for each task that was accepted: those that it builds on come first."""
        task = self.up_to_date(task_id)
        if task.review == Review.ACCEPTED:
            return [decision(task, reason=tr("It was accepted already."))]
        is_undone = task.review == Review.DISCARDED or (task.branch is not None and not task.branch.is_open)
        if is_undone:
            cause = tr("Task {id} was discarded.").format(id=task.id)
            raise WrongState(cause, tr("Bring it back with `nightshift restore {id}`.").format(id=task.id))
        if task.branch is not None and branch_of(task).has_work:
            return self.land([task], squash)
        task = self._store.change(task.id, reviewing.accepted)
        self._remove_copy(task)
        return [decision(task)]

    def land(self, tasks: Sequence[Task], squash: bool, base_tip: str | None = None) -> list[DecisionView]:
        """Lands all of them or none. With `base_tip`, only if they and the base are as they were."""
        records = self._records
        first = tasks[0]
        repository = records.repository(first)
        with records.lock(first):
            self._noticing.look_at(first)
            current = [self._store.get(task.id) for task in tasks]
            ordered = records.with_ancestors(current)
            for task in ordered:
                _require_landable(task, repository)
            works = [work_to_land(task, repository) for task in ordered]
            plan = landing.plan(repository, branch_of(tasks[-1]).base, works, squash)
            is_as_checked = plan.old == base_tip and _trees(current) == _trees(tasks)
            if base_tip and not is_as_checked:
                raise BaseMoved(tr("The base kept moving while the checks ran."), tr("Try again."))
            self._carry_out(ordered[0], repository, plan)
            record_landing(records, repository, plan)
        undo = _command("git", "-C", plan.checkout or str(repository.root), *plan.undo)
        landed = [self._store.get(task.id) for task in ordered]
        for task in landed:
            self._remove_copy(task)
        return [decision(task, undo=undo if plan.new != plan.old else None) for task in landed]

    def discard(self, task_id: str, as_rival: bool = False) -> DecisionView:
        """`as_rival` is for a try that another has just won against."""
        task = self._store.get(task_id)
        if task.branch is None:
            return self._discard_in_place(self.up_to_date(task.id))
        if self._records.is_lost(task):
            reviewing.require_stopped(TaskState.of(task))
            return decision(self._store.change(task.id, reviewing.discarded))
        task = self.up_to_date(task.id)
        if as_rival and branch_of(task).landed_commit:
            # It made the same change as the winner, and so only looks as if it had been merged.
            task = self._store.change(task.id, partial(reviewing.branch_noted, state=Open()))
        branch = branch_of(task)
        if branch.landed_commit:
            cause = tr("Task {id} has landed on its base.").format(id=task.id)
            raise WrongState(cause, tr("Undo that with `git revert`."))
        with self._records.lock(task):
            if branch.has_work:
                drop_branch(task, self._records.repository(task))
            task = self._store.change(task.id, reviewing.discarded)
        self._remove_copy(task)
        return decision(task, undo=f"nightshift restore {task.id}")

    def restore(self, task_id: str) -> DecisionView:
        task = self.up_to_date(task_id)
        if task.branch is None:
            return self._restore_in_place(task)
        branch = branch_of(task)
        if task.review == Review.PENDING and branch.is_open:
            return decision(task, reason=tr("It was not discarded, so nothing has changed."))
        if branch.tip is None or branch.is_open:
            return decision(self._store.change(task.id, reviewing.restored))
        repository = self._records.repository(task)
        with self._records.lock(task):
            tips = repository.branches()
            base_tip = tips.get(branch.base)
            if (
                branch.landed_commit
                and base_tip
                and repository.git.is_ancestor(branch.landed_commit, base_tip)
            ):
                cause = tr("Task {id} has landed on its base.").format(id=task.id)
                raise WrongState(cause, tr("There is nothing to restore."))
            others = [name for name, tip in tips.items() if (name, tip) != (branch.name, branch.tip)]
            name = unused_name(branch.name or "", others)
            repository.move_branch(name, branch.tip, tips.get(name))
            return decision(self._store.change(task.id, partial(reviewing.restored, branch_name=name)))

    def leave_out(self, task_id: str, paths: Sequence[str]) -> Task:
        """`paths` is the whole list, as the diff shows them."""
        task = self.with_branch(task_id)
        repository = self._records.repository(task)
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
        with self._records.lock(task):
            return self._records.record_work(task, repository, left_out=sorted(left_out))

    def with_branch(self, task_id: str) -> Task:
        task = self.up_to_date(task_id)
        if task.branch is None or not branch_of(task).has_work:
            cause = tr("Task {id} has no branch.").format(id=task.id)
            raise WrongState(cause, tr("It worked in place, changed nothing, or is accepted or discarded."))
        return task

    def _carry_out(self, first: Task, repository: Repository, plan: landing.Landing) -> None:
        """A task at work in the checkout would take the landed files for its own, and could undo them."""
        records = self._records
        with (
            alone_in(records.home, records.database, Path(plan.checkout)) if plan.checkout else nullcontext()
        ):
            records.note(first, state=Accepting(asdict(plan)))
            try:
                landing.carry_out(repository, plan)
            except NightshiftError:
                records.note(first, state=Open())
                raise

    def _discard_in_place(self, task: Task) -> DecisionView:
        if task.started_at is not None and not task.rolled_back:
            plan = self._reviewer.rollback(task, None, confirmed=False, overwrite=False)
            if plan["conflicts"]:
                cause = tr("{files} changed again after the task, so nothing was undone.")
                remedy = tr("`nightshift rollback {id}` shows what can be undone.").format(id=task.id)
                raise WrongState(cause.format(files=named(plan["conflicts"])), remedy)
            self._reviewer.rollback(task, None, confirmed=True, overwrite=False)
        task = self._store.change(task.id, reviewing.discarded)
        return decision(task, undo=f"nightshift restore {task.id}")

    def _restore_in_place(self, task: Task) -> DecisionView:
        rollback = self._reviewer.brief(task)["rolledBack"] if task.rolled_back else None
        if rollback and rollback["undo"]:
            plan = self._reviewer.rollback(task, rollback["undo"], confirmed=False, overwrite=False)
            if plan["conflicts"]:
                cause = tr("{files} changed again after the task, so nothing was undone.")
                remedy = f"`nightshift rollback {task.id} --to {rollback['undo']}`"
                raise WrongState(cause.format(files=named(plan["conflicts"])), remedy)
            self._reviewer.rollback(task, rollback["undo"], confirmed=True, overwrite=False)
        return decision(self._store.change(task.id, reviewing.restored))

    def _remove_copy(self, task: Task) -> None:
        self._workspaces.of(task).tidy()


def decision(task: Task, undo: str | None = None, reason: str | None = None, ok: bool = True) -> DecisionView:
    branch = None if task.branch is None else branch_of(task)
    return {
        "id": task.id,
        "title": title_of(task.prompt),
        "ok": ok,
        "review": task.review,
        "reason": reason,
        "base": branch.base if branch else None,
        "commit": branch.landed_commit if branch else None,
        "undo": undo,
        "warning": _warning(task) if ok and branch and branch.landed_commit else None,
    }


def _warning(task: Task) -> str | None:
    """For work that has landed."""
    if task.verdict == "failed":
        return tr("Its checks failed, and its work has landed as it is.")
    if task.status != Status.DONE or task.result in NEEDS_THE_USER:
        return tr("It did not finish, and its work has landed as it is.")
    return None


def _require_landable(task: Task, repository: Repository) -> None:
    reviewing.require_stopped(TaskState.of(task))
    branch = branch_of(task)
    title = title_of(task.prompt)
    if not branch.has_work or not branch.tip:
        cause = tr('It builds on "{title}", which was discarded.').format(title=title)
        raise WrongState(cause, tr("Bring it back with `nightshift restore {id}`.").format(id=task.id))
    if marked := [path for path in branch.conflicted if has_markers(repository.git, branch.tip, path)]:
        cause = tr('"{title}" still has conflict markers in {files}.').format(
            title=title, files=named(marked)
        )
        raise WrongState(cause, tr("Reply to it, or resolve them on its branch."))


def _trees(tasks: Sequence[Task]) -> list[str | None]:
    return [branch_of(task).tree for task in tasks]


def _command(*words: str) -> str:
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)
