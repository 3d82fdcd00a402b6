"""Preflight, runs in a folder, and their review, which took the `Core`."""

from contextlib import AbstractContextManager
from pathlib import Path

from nightshift_desktop._compat.core import Core
from nightshift_desktop._shapes import Brief, DiffView, FindingView, PreflightView, RollbackPlan, VerdictView
from nightshift_desktop.contract.commands import Runner
from nightshift_desktop.contract.preflight import objections
from nightshift_desktop.contract.run import Run
from nightshift_desktop.contract.terms import Decision
from nightshift_desktop.engine._checks.doctor import doctor
from nightshift_desktop.engine._checks.preflight import Preflight
from nightshift_desktop.engine._review.runs import StepResult
from nightshift_desktop.engine._workspaces import locks
from nightshift_desktop.engine.events import Topic
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.store.tables import FolderRun, Task
from nightshift_desktop.tasks._lifecycle import progress
from nightshift_desktop.tasks.states import Status


class Review:
    """The review of one task, or of one folder's run."""

    def __init__(self, core: Core, run_id: str | None, folder: Path | None = None) -> None:
        self._parts = core.parts
        self.subject = core.parts.review.subject(run_id, str(folder) if folder else None)

    def brief(self, close: bool = False) -> Brief:
        if close and isinstance(self.subject, FolderRun) and self.subject.closed_at is None:
            self._parts.runs.close(self.subject)
        return self._parts.review.brief(self.subject)

    def diff(self) -> DiffView:
        return self._parts.review.diff(self.subject)

    def rollback(self, to: str | None, confirmed: bool, overwrite: bool) -> RollbackPlan:
        return self._parts.review.rollback(self.subject, to, confirmed, overwrite)


def verdict_on(core: Core, command: str, folder: Path) -> VerdictView:
    return core.parts.runs.verdict_on(command, folder)


async def preflight_folder(
    core: Core, folder: Path, owns_folder: bool = True
) -> tuple[PreflightView, FolderRun]:
    return await core.parts.runs.preflight(folder, owns_folder)


async def open_run(
    core: Core, folder: Path, owns_folder: bool = True
) -> tuple[PreflightView, FolderRun | None]:
    return await core.parts.runs.open(folder, owns_folder)


def take_step(core: Core, here: Path, command: str, verify: str | None) -> StepResult:
    return core.parts.runs.step(here, command, verify)


def save_run(core: Core, record: FolderRun) -> None:
    core.parts.workspaces.folder_runs.save(record)


def open_runs(core: Core) -> list[FolderRun]:
    return core.parts.workspaces.folder_runs.open()


def open_run_at(core: Core, folder: Path) -> FolderRun | None:
    return core.parts.workspaces.folder_runs.open_at(folder)


def close_run(core: Core, record: FolderRun, status: Status = Status.DONE) -> None:
    core.parts.workspaces.folder_runs.close(record, status)


def close_runs_around(core: Core, folder: Path) -> None:
    core.parts.workspaces.folder_runs.close_around(folder)


def alone_in(core: Core, folder: Path) -> AbstractContextManager[None]:
    return locks.alone_in(core.home, core.database, folder)


async def run_preflight(
    core: Core, run: Run, task: Task | None, runner: Runner | None = None
) -> PreflightView:
    return await Preflight(core.home, core.config, core.database).check(run, task, runner)


async def preflight_task(core: Core, task: Task, runner: Runner | None = None) -> PreflightView:
    result = await run_preflight(core, core.run_of(task), task, runner)
    if runner is not None or core.task(task.id).status == Status.QUEUED:
        core.parts.store.change(task.id, lambda state: progress.preflight_done(state, dict(result)))
        core.events.emit(Topic.STATUS, task.id)
    return result


async def clear_for_start(core: Core, task: Task, runner: Runner) -> None:
    result = await preflight_task(core, task, runner)
    if result["decision"] == Decision.REFUSE:
        raise NightshiftError(objections(result))


async def checkup(core: Core) -> list[FindingView]:
    return await doctor(core.home, core.settings, core.database)
