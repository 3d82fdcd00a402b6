"""The morning's questions about a task or a folder's run: its brief, its diff, and undoing it."""

import time
from collections.abc import Mapping
from functools import partial
from typing import Any

from nightshift_desktop.api_types import Brief, DiffView, RollbackPlan
from nightshift_desktop.contract.journal import Journal, Kind
from nightshift_desktop.errors import WrongState
from nightshift_desktop.queue.views.reasons import outcome_in_words
from nightshift_desktop.review.brief import compute_brief
from nightshift_desktop.review.subjects import Subject, by_folder, by_id
from nightshift_desktop.store.database import Database
from nightshift_desktop.store.tables import Entry, FolderRun, Task
from nightshift_desktop.tasks.branch import branch_of
from nightshift_desktop.tasks.lifecycle import progress, undoing
from nightshift_desktop.tasks.status import Status
from nightshift_desktop.tasks.store import TaskStore
from nightshift_desktop.text.language import tr
from nightshift_desktop.workspaces.catalog import Workspaces
from nightshift_desktop.workspaces.folder_runs import minutes_open
from nightshift_desktop.workspaces.paths import existing_folder

LAST_LOOK = "look"


class Review:
    """Every call blocks. Only a confirmed rollback writes anything."""

    def __init__(self, database: Database, store: TaskStore, workspaces: Workspaces) -> None:
        self._database = database
        self._store = store
        self._workspaces = workspaces

    def subject(self, run_id: str | None, cwd: str | None = None) -> Subject:
        """With no id: the folder's open run, or else whatever last worked there."""
        if run_id or not cwd:
            return by_id(self._database, run_id or "")
        return by_folder(self._database, self._workspaces.folder_runs, existing_folder(cwd))

    def brief(self, subject: Subject) -> Brief:
        entries = Journal(self._database, subject.id).entries()
        if isinstance(subject, FolderRun) and subject.closed_at is None:
            entries += self._entries_so_far(subject)
        brief = compute_brief(subject.id, entries)
        if isinstance(subject, Task):
            # A task has one status, which is the one in its row.
            brief["status"] = subject.status
            brief["result"] = subject.result
            brief["review"] = subject.review
            brief["reason"] = outcome_in_words(subject.outcome, subject.detail)
        if isinstance(subject, Task) and subject.branch is not None:
            # The snapshots in a private copy are the guard's, and go with the copy.
            brief["snapshots"] = []
            brief["onBranch"] = subject.started_at is not None
            brief["undo"] = f"nightshift discard {subject.id}" if branch_of(subject).has_work else None
        return brief

    def diff(self, subject: Subject, since: str | None = None) -> DiffView:
        if isinstance(subject, Task) and subject.started_at is None:
            return {**self._workspaces.of(subject).diff(), "notRun": True}
        workspace = self._workspaces.of(subject)
        if since == LAST_LOOK:
            look = subject.last_look if isinstance(subject, Task) else None
            return workspace.diff_after(look) if look else workspace.diff()
        return workspace.diff_since(since) if since else workspace.diff()

    def rollback(self, subject: Subject, to: str | None, confirmed: bool, overwrite: bool) -> RollbackPlan:
        """Unless it is confirmed, this only gives the plan."""
        _refuse_if_running(subject)
        workspace = self._workspaces.of(subject)
        if not confirmed:
            return workspace.plan_rollback(to, overwrite)
        with workspace.alone():
            before = compute_brief(subject.id, Journal(self._database, subject.id).entries())
            plan, remains = workspace.roll_back(to, overwrite)
            if isinstance(subject, Task):
                to_start = to is None or plan.get("toStart", False)
                if remains and not to_start and not _leaves_whole_work(plan, before):
                    self._take_tick_away(subject)
                event = partial(undoing.rolled_back_by_user, to_start=to_start, remains=remains)
                self._store.change(subject.id, event)
        return plan

    def _take_tick_away(self, task: Task) -> None:
        """Its checks ran on the whole of its work, and only a part is left."""
        if task.verdict == "passed":
            unverified = {"checks": [], "deliverables": [], "result": "unverified"}
            entry = Entry(run_id=task.id, at=time.time(), kind=Kind.ACCEPTANCE, data=unverified)
            self._store.change(task.id, partial(progress.judged, verdict="unverified"), [entry])

    def _entries_so_far(self, record: FolderRun) -> list[Entry]:
        """What closing an open run would write of its changes and its time. These are never stored."""
        unstored: dict[Kind, Mapping[str, Any]] = {
            Kind.CHANGES: self._workspaces.of(record).run.list_changes(),
            Kind.SPEND: {"minutes": minutes_open(record)},
        }
        return [
            Entry(run_id=record.id, at=time.time(), kind=kind, data=dict(data))
            for kind, data in unstored.items()
        ]


def _leaves_whole_work(plan: RollbackPlan, before: Brief) -> bool:
    """Whether the folder has the work as it was when the task ended. `before` is the brief until now."""
    undone = before["rolledBack"]
    if undone is None:
        return not plan["steps"]
    ends = [snapshot["id"] for snapshot in before["snapshots"] if snapshot["kind"] == "end"]
    return plan["to"] in (undone["undo"], *ends[-1:]) and not plan["conflicts"]


def _refuse_if_running(subject: Subject) -> None:
    if isinstance(subject, Task) and subject.status == Status.RUNNING:
        cause = tr("Task {id} is running.").format(id=subject.id)
        raise WrongState(cause, tr("Pause or cancel it first."))
