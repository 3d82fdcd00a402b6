"""The morning's questions about a task or a folder's run: its brief, its diff, and undoing it. Blocks."""

import asyncio
import secrets
from contextlib import suppress
from pathlib import Path

from sqlmodel import col, select

from nightshift_desktop.contract.acceptance import run_acceptance
from nightshift_desktop.contract.brief import compute_brief
from nightshift_desktop.contract.commands import Runner
from nightshift_desktop.contract.file import find_contract
from nightshift_desktop.contract.guard import Action
from nightshift_desktop.contract.journal import Kind
from nightshift_desktop.engine import folder_runs
from nightshift_desktop.engine.core import Core
from nightshift_desktop.engine.folders import alone_in
from nightshift_desktop.engine.settlement import as_brought_back, as_rolled_back, run_at_rest
from nightshift_desktop.errors import NotFound, WrongState
from nightshift_desktop.language import tr
from nightshift_desktop.store.queries import attempts_of
from nightshift_desktop.store.tables import FolderRun, Json, Task
from nightshift_desktop.system.keys import keyless_environment
from nightshift_desktop.tasks.states import Status
from nightshift_desktop.text import headline


class Review:
    def __init__(self, core: Core, run_id: str | None, folder: Path | None = None) -> None:
        """With no id: the folder's open run, or else whatever last worked there."""
        self._core = core
        self.subject = _by_id(core, run_id) if run_id or folder is None else _by_folder(core, folder)
        subject = self.subject
        if isinstance(subject, FolderRun):
            self._run = core.run_of(subject)
            with suppress(WrongState), alone_in(core, self._run.folder):
                folder_runs.end_killed_step(self._run, subject)
        else:
            with core.database.reading() as session:
                under_way = any(attempt.ended_at is None for attempt in attempts_of(session, subject.id))
            self._run = core.run_of(subject) if under_way else run_at_rest(core, subject)

    def brief(self, close: bool = False) -> Json:
        subject, run = self.subject, self._run
        if isinstance(subject, FolderRun) and subject.closed_at is None:
            if close:
                self._close(subject)
            else:
                run.record_changes()
                folder_runs.record_spend(run, subject)
        return compute_brief(run.id, run.journal.entries())

    def diff(self) -> Json:
        history = self._run.history
        changes = [change.to_json() for change in history.changes()]
        return {"id": self._run.id, "changes": changes, "patch": history.patch()}

    def rollback(self, to: str | None, confirmed: bool, overwrite: bool) -> Json:
        subject, run = self.subject, self._run
        if isinstance(subject, Task) and subject.status == Status.RUNNING:
            raise WrongState(
                tr("Task {id} is running.").format(id=subject.id), tr("Pause or cancel it first.")
            )
        if not confirmed:
            return {"id": run.id, "done": False, **run.history.plan_rollback(to, overwrite).to_json()}
        with alone_in(self._core, run.folder):
            plan, remains = run.roll_back(to, overwrite)
            if isinstance(subject, Task):
                # The user has dealt with it, so it no longer holds other tasks back.
                changes = as_brought_back(subject) if remains else as_rolled_back(subject)
                self._core.update(
                    subject.id, **changes | {"seen": True, "rolled_back": to is None or not remains}
                )
        return {"id": run.id, "done": True, **plan.to_json()}

    def _close(self, record: FolderRun) -> None:
        run = self._run
        with alone_in(self._core, run.folder):
            runner = Runner(run.folder, keyless_environment(self._core.settings), secrets.token_hex(8))
            acceptance = asyncio.run(run_acceptance(run.contract, runner))
            run.journal.add(Kind.ACCEPTANCE, acceptance.to_json())
            folder_runs.close_run(self._core, record, Status.FAILED if acceptance.failures else Status.DONE)
            if acceptance.failures and run.contract.policy.on_failure == "rollback" and run.history.changes():
                run.roll_back()


def verdict_on(core: Core, command: str, folder: Path) -> Json:
    """Under the open run's contract if there is one, else under the folder's."""
    record = folder_runs.open_run_at(core, folder) or folder_runs.new_run(
        folder, find_contract(folder), False
    )
    return core.run_of(record).guard.judge(Action.shell(command, folder)).to_json()


def _by_id(core: Core, prefix: str | None) -> Task | FolderRun:
    try:
        return core.task(prefix or "")
    except NotFound:
        matching = select(FolderRun).where(
            col(FolderRun.id).startswith(headline(prefix or "-"), autoescape=True)
        )
        with core.database.reading() as session:
            found = session.exec(matching).all()
        if len(found) != 1:
            raise
        return found[0]


def _by_folder(core: Core, folder: Path) -> Task | FolderRun:
    if record := folder_runs.open_run_at(core, folder):
        return record
    runs = select(FolderRun).where(FolderRun.folder == str(folder)).order_by(col(FolderRun.opened_at).desc())
    tasks = select(Task).where(Task.folder == str(folder), col(Task.started_at).is_not(None))
    with core.database.reading() as session:
        record, task = (
            session.exec(runs).first(),
            session.exec(tasks.order_by(col(Task.started_at).desc())).first(),
        )
    if task and (record is None or (task.started_at or 0) > record.opened_at):
        return task
    if record is None:
        remedy = tr("Give a task's id, or open a run with `nightshift preflight`.")
        raise NotFound(tr("Nothing has run in this folder."), remedy)
    return record
