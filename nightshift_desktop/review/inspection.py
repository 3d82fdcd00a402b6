"""The brief, the diff and the rollback of a task, or of a run outside the queue. Every call blocks."""

import io
import time
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from sqlmodel import col, select

from nightshift_desktop.api_types import Brief, DiffView, RollbackPlan
from nightshift_desktop.contract.journal import Journal, Kind
from nightshift_desktop.errors import BadInput, NotFound
from nightshift_desktop.evidence.words import evidence_view
from nightshift_desktop.git.changes import some_lines
from nightshift_desktop.providers.cache_use import cached_share
from nightshift_desktop.queue.views.delivery import kept_files_of
from nightshift_desktop.queue.views.reasons import outcome_in_words
from nightshift_desktop.review.brief import compute_brief
from nightshift_desktop.store.database import Database
from nightshift_desktop.store.tables import Entry, FolderRun, Task
from nightshift_desktop.system.path_spelling import existing_folder
from nightshift_desktop.tasks.lifecycle import orders, progress, undoing
from nightshift_desktop.tasks.queries import find_task
from nightshift_desktop.tasks.results import is_doubtful
from nightshift_desktop.tasks.state import TaskState
from nightshift_desktop.tasks.store import TaskStore
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import headline
from nightshift_desktop.workspaces.branch.diffs import lines_in_work
from nightshift_desktop.workspaces.catalog import Workspaces
from nightshift_desktop.workspaces.folder_runs import minutes_open

LAST_LOOK = "look"
MOST_LINES = 500
_LAST_LINE = 2**30

Subject = Task | FolderRun


def find_subject(workspaces: Workspaces, run_id: str | None, cwd: str | None = None) -> Subject:
    """The task or run with this id. With none: the folder's open run, or else whatever last worked there."""
    database = workspaces.branch_records.database
    if run_id or not cwd:
        return _by_id(database, run_id or "")
    folder = existing_folder(cwd)
    return workspaces.folder_runs.open_at(folder) or _latest_in(database, folder)


def brief(workspaces: Workspaces, subject: Subject) -> Brief:
    entries = Journal(workspaces.branch_records.database, subject.id).entries()
    if isinstance(subject, FolderRun):
        so_far = _entries_so_far(workspaces, subject) if subject.closed_at is None else []
        return compute_brief(subject.id, entries + so_far)
    found = compute_brief(subject.id, entries)
    # A task has one status, which is the one in its row.
    found["status"] = subject.status
    found["evidence"] = None if subject.rolled_back else evidence_view(subject.evidence, with_output=True)
    if is_doubtful(subject.evidence):
        found["verdict"] = "unverified"
    found["result"] = subject.result
    found["review"] = subject.review
    found["cachedShare"] = cached_share(subject)
    found["reason"] = outcome_in_words(subject.outcome, subject.detail)
    if subject.branch:
        # The snapshots in a private copy are the guard's, and go with the copy.
        found["snapshots"] = []
        found["keptFiles"] = kept_files_of(subject)
        found["onBranch"] = subject.started_at is not None
        found["undo"] = f"nightshift discard {subject.id}" if subject.branch.has_work else None
    return found


def diff(workspaces: Workspaces, subject: Subject, since: str | None = None) -> DiffView:
    workspace = workspaces.of(subject)
    if isinstance(subject, Task) and subject.started_at is None:
        return {**workspace.diff(), "notRun": True}
    if since == LAST_LOOK:
        look = subject.last_look if isinstance(subject, Task) else None
        return workspace.diff_after(look) if look else workspace.diff()
    return workspace.diff_since(since) if since else workspace.diff()


def lines(workspaces: Workspaces, subject: Subject, path: str, start: int, count: int) -> list[str]:
    if start < 1 or not 1 <= count <= MOST_LINES or start > _LAST_LINE:
        raise BadInput(tr("Ask for 1 to {most} lines, from line 1 or later.").format(most=MOST_LINES))
    if isinstance(subject, Task) and subject.branch:
        found = lines_in_work(workspaces.branch_records, subject, path, start, count)
    else:
        text = workspaces.of(subject).run.text_in_diff(path)
        found = None if text is None else some_lines(io.BytesIO(text), start, count)
    if found is None:
        cause = tr("The task did not change a text file called {path}.").format(path=headline(path, 200))
        raise NotFound(cause, tr("`nightshift diff` lists its files."))
    return found


def rollback(
    workspaces: Workspaces, subject: Subject, to: str | None, confirmed: bool, overwrite: bool = False
) -> RollbackPlan:
    """Undoes the changes, back to the snapshot `to`. Unless it is confirmed, this only gives the plan."""
    if isinstance(subject, Task):
        orders.require_not_running(TaskState.of(subject))
    workspace = workspaces.of(subject)
    if not confirmed:
        return workspace.plan_rollback(to, overwrite)
    if isinstance(subject, FolderRun):
        with workspace.alone():
            return workspace.roll_back(to, overwrite)[0]
    records = workspaces.branch_records
    with records.lock(subject), workspace.alone():
        before = brief(workspaces, subject)
        plan, remains = workspace.roll_back(to, overwrite)
        to_start = to is None or plan.get("toStart", False)
        if remains and not to_start and not _leaves_whole_work(plan, before):
            _take_tick_away(records.store, subject)
        records.store.change(
            subject.id, partial(undoing.rolled_back_by_user, to_start=to_start, remains=remains)
        )
    return plan


def _take_tick_away(store: TaskStore, task: Task) -> None:
    """Marks the task unverified: its checks ran on the whole of its work, and only a part is left."""
    if task.verdict == "passed" or task.evidence:
        unverified = {"checks": [], "deliverables": [], "result": "unverified"}
        entry = Entry(run_id=task.id, at=time.time(), kind=Kind.ACCEPTANCE, data=unverified)
        store.change(task.id, partial(progress.judged, verdict="unverified"), [entry])


def _entries_so_far(workspaces: Workspaces, record: FolderRun) -> list[Entry]:
    """What closing an open run would write of its changes and its time. These are never stored."""
    unstored: dict[Kind, Mapping[str, Any]] = {
        Kind.CHANGES: workspaces.of(record).run.list_changes(),
        Kind.SPEND: {"minutes": minutes_open(record)},
    }
    return [
        Entry(run_id=record.id, at=time.time(), kind=kind, data=dict(data)) for kind, data in unstored.items()
    ]


def _leaves_whole_work(plan: RollbackPlan, before: Brief) -> bool:
    """Whether the folder has the work as it was when the task ended. `before` is the brief until now."""
    undone = before["rolledBack"]
    if undone is None:
        return not plan["steps"]
    ends = [snapshot["id"] for snapshot in before["snapshots"] if snapshot["kind"] == "end"]
    return plan["to"] in (undone["undo"], *ends[-1:]) and not plan["conflicts"]


def _by_id(database: Database, prefix: str) -> Subject:
    starts_so = col(FolderRun.id).startswith(headline(prefix or "-"), autoescape=True)
    with database.reading() as session:
        try:
            return find_task(session, prefix)
        except NotFound:
            found = session.exec(select(FolderRun).where(starts_so)).all()
            if len(found) != 1:
                raise
            return found[0]


def _latest_in(database: Database, folder: Path) -> Subject:
    runs = select(FolderRun).where(FolderRun.folder == str(folder))
    tasks = select(Task).where(Task.folder == str(folder), col(Task.started_at).is_not(None))
    with database.reading() as session:
        record = session.exec(runs.order_by(col(FolderRun.opened_at).desc())).first()
        task = session.exec(tasks.order_by(col(Task.started_at).desc())).first()
    if task and (record is None or (task.started_at or 0) > record.opened_at):
        return task
    if record is None:
        remedy = tr("Give a task's id, or open a run with `nightshift preflight`.")
        raise NotFound(tr("Nothing has run in this folder."), remedy)
    return record
