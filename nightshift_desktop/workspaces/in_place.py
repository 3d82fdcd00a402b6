"""Work in the user's own folder, undone through snapshots."""

from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, cast

from sqlmodel import col, select

from nightshift_desktop.api_types import DiffView, RollbackPlan
from nightshift_desktop.contract.acceptance import Acceptance
from nightshift_desktop.errors import WrongState
from nightshift_desktop.evidence.contents import findings_in_place
from nightshift_desktop.evidence.findings import Finding, Kind
from nightshift_desktop.git.patch import file_stats
from nightshift_desktop.home import Home
from nightshift_desktop.runtime.threads import Threads
from nightshift_desktop.snapshots.results import Plan, Snapshot
from nightshift_desktop.store.database import Database
from nightshift_desktop.store.tables import FolderRun, Task
from nightshift_desktop.system.path_spelling import existing_folder
from nightshift_desktop.tasks.branch import title_of
from nightshift_desktop.tasks.lifecycle import reviewing, undoing
from nightshift_desktop.tasks.lifecycle.attempts import Leftover
from nightshift_desktop.tasks.queries import attempts_of
from nightshift_desktop.tasks.results import Tally
from nightshift_desktop.tasks.store import TaskStore
from nightshift_desktop.text.language import tr
from nightshift_desktop.workspaces.folder_runs import FolderRuns, end_killed_step
from nightshift_desktop.workspaces.guarded_run import Run, run_of
from nightshift_desktop.workspaces.locks import FolderLock, alone_in
from nightshift_desktop.workspaces.rollback_words import why_not_undone
from nightshift_desktop.workspaces.workspace import Workspace


@dataclass
class InPlace(Workspace):
    """The folder that the user named, for a task or for a run outside the queue."""

    _home: Home
    _database: Database
    _store: TaskStore
    _runs: FolderRuns
    _work: Task | FolderRun

    def __post_init__(self) -> None:
        self.folder = Path(self._work.folder)

    @cached_property
    def run(self) -> "Run":
        return run_of(self._home, self._database, self._work)

    @cached_property
    def _lock(self) -> FolderLock:
        return FolderLock(self._home, self.folder)

    def try_lock(self) -> bool:
        return self._lock.take()

    def unlock(self) -> None:
        self._lock.release()

    def alone(self) -> AbstractContextManager[None]:
        return alone_in(self._home, self._database, self.folder)

    def prepare(self) -> None:
        existing_folder(self.folder)

    def read_only_paths(self) -> list[Path]:
        return self.run.irreplaceable_paths()

    def begin(self) -> None:
        self._runs.close_around(self.folder)
        self.finish_if_left_open()
        self.run.begin()

    def step_aside(self) -> None:
        self.run.step_aside()

    def step_back_in(self) -> None:
        self.run.step_back_in()

    def begin_idle_time(self) -> None:
        self.run.begin_idle_time()

    async def findings(self, acceptance: Acceptance, thread: Threads) -> list[Finding] | None:
        if not self._takes_snapshots:
            return [Finding(Kind.IN_PLACE)]
        diff = await thread.run(self.diff)
        if not diff["changes"]:
            return None
        return await thread.run(findings_in_place, diff["patch"], [one["run"] for one in acceptance.checks])

    def finish(self, task: Task, has_failed: bool, last_alive: float | None = None) -> Leftover:
        if not task.takes_snapshots:
            return Leftover(has_changes=task.message.answered or task.keeps_folder)
        has_changes = self.run.history.interrupted_rollback() or self.run.end(last_alive)
        if has_failed and self.run.contract.policy.on_failure == "rollback":
            if self.run.withholds_rollback():
                return Leftover(has_changes=True)
            _, remains = self.run.roll_back()
            return Leftover(has_changes=remains, rolled_back=True)
        return Leftover(has_changes)

    def hand_over(self, leftover: Leftover, has_failed: bool) -> Leftover:
        if not self._takes_snapshots:
            return leftover
        has_work = leftover.has_changes or leftover.rolled_back
        stats = file_stats(self.diff()) if has_work else []
        added = sum(stat["added"] or 0 for stat in stats)
        removed = sum(stat["removed"] or 0 for stat in stats)
        return replace(leftover, tally=Tally(len(stats), added, removed))

    def has_changes(self) -> bool:
        return not self._takes_snapshots or bool(self.run.history.changes())

    def finish_if_left_open(self) -> None:
        if isinstance(self._work, FolderRun):
            end_killed_step(self.run, self._work)
            return
        with self._database.reading() as session:
            ends = [attempt.ended_at for attempt in attempts_of(session, self._work.id) if attempt.ended_at]
        if ends:
            self.run.end_if_left_open(ends[-1])

    def diff(self) -> DiffView:
        return self.run.diff()

    def diff_after(self, look: Mapping[str, Any]) -> DiffView:
        work = self.run.history.work(with_patch=True, after=look["at"])
        return {
            "id": self.run.id,
            "changes": [change.to_json() for change in work.changes],
            "patch": work.patch,
        }

    def plan_rollback(self, to: str | None, overwrite: bool) -> RollbackPlan:
        return self._shown(self.run.history.plan_rollback(to, overwrite), done=False)

    def roll_back(self, to: str | None, overwrite: bool) -> tuple[RollbackPlan, bool]:
        self.finish_if_left_open()
        plan, remains = self.run.roll_back(to, overwrite)
        return self._shown(plan, done=True), remains

    def deciding(self) -> AbstractContextManager[object]:
        """A decision changes files, so it needs the folder, unless the task never began."""
        has_begun = isinstance(self._work, FolderRun) or self._work.started_at is not None
        return self.alone() if has_begun else nullcontext()

    def discard(self, dry_run: bool) -> RollbackPlan | None:
        task = self._store.get(self._work.id)
        plan = None
        if task.started_at is not None and not task.rolled_back:
            remedy = tr("`nightshift rollback {id}` shows what can be undone.").format(id=task.id)
            plan = self._roll_back_all(None, remedy, dry_run)
        if not dry_run:
            self._store.change(task.id, reviewing.discarded)
        return plan

    def restore(self) -> Task:
        task = self._store.get(self._work.id)
        rollback = self.run.last_rollback() if task.rolled_back else None
        if rollback and rollback["undo"]:
            self._roll_back_all(rollback["undo"], f"`nightshift rollback {task.id} --to {rollback['undo']}`")
        return self._store.change(task.id, reviewing.restored)

    def _roll_back_all(self, to: str | None, remedy: str, dry_run: bool = False) -> RollbackPlan:
        """Rolls every file back to the snapshot, or none if one cannot be."""
        plan = self.plan_rollback(to, overwrite=False)
        if plan["conflicts"]:
            raise WrongState(why_not_undone(plan), remedy)
        if dry_run:
            return plan
        plan, remains = self.roll_back(to, overwrite=False)
        to_start = to is None or plan["toStart"]
        event = partial(undoing.rolled_back_by_user, to_start=to_start, remains=remains)
        self._store.change(self._work.id, event)
        return plan

    def begin_step(self, command: str) -> "Snapshot | None":
        """Takes the snapshot that undoes a `nightshift step`, and returns it."""
        self.finish_if_left_open()
        return self.run.snapshot("step", command) if self._owns_folder else self.run.begin(command)

    def end_step(self) -> None:
        if self._owns_folder:
            self.run.record_changes()
        else:
            self.run.end()

    def undo_step(self, before: "Snapshot") -> RollbackPlan:
        plan, _ = self.run.roll_back(before.id, journalled=False)
        return self._shown(plan, done=True)

    @property
    def _takes_snapshots(self) -> bool:
        return isinstance(self._work, FolderRun) or self._work.takes_snapshots

    @property
    def _owns_folder(self) -> bool:
        return isinstance(self._work, FolderRun) and self._work.owns_folder

    def _shown(self, plan: "Plan", done: bool) -> RollbackPlan:
        shown = cast(RollbackPlan, {"id": self.run.id, "done": done, **plan.to_json()})
        shown["partial"] = plan.partial
        shown["toStart"] = plan.to_start
        if others := {other for runs in plan.changed_by.values() for other in runs}:
            with self._database.reading() as session:
                tasks = session.exec(select(Task).where(col(Task.id).in_(others))).all()
            shown["titles"] = {task.id: title_of(task.prompt) for task in tasks}
        return shown
