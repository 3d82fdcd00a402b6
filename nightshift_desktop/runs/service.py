"""`preflight`, `check`, `step` and `brief --close`: the contract for work that no task does."""

import asyncio
import secrets
import subprocess
from dataclasses import dataclass, replace
from pathlib import Path
from typing import cast

from nightshift_desktop.api_types import CheckView, PreflightView, RollbackPlan, VerdictView
from nightshift_desktop.contract.acceptance import Result, run_acceptance, run_check
from nightshift_desktop.contract.commands import Runner
from nightshift_desktop.contract.journal import Kind, terms_of
from nightshift_desktop.contract.terms import AcceptanceCheck, Contract, Decision
from nightshift_desktop.contract.trust import Trust
from nightshift_desktop.errors import Forbidden
from nightshift_desktop.guard import Action, Verdict
from nightshift_desktop.guard.languages import command_in, system_shell
from nightshift_desktop.home import Home
from nightshift_desktop.preflight.folder import objections
from nightshift_desktop.preflight.task import Preflight
from nightshift_desktop.providers.key_store import keyless_environment
from nightshift_desktop.runtime import threads
from nightshift_desktop.settings.config_file import ConfigFile
from nightshift_desktop.settings.toml_file import validated
from nightshift_desktop.store.database import Database
from nightshift_desktop.store.tables import FolderRun
from nightshift_desktop.system.process_marks import MARK, end_marked
from nightshift_desktop.system.processes import shell_line
from nightshift_desktop.tasks.budget import Spent, overrun
from nightshift_desktop.tasks.status import Status
from nightshift_desktop.text.language import tr
from nightshift_desktop.workspaces.catalog import Workspaces
from nightshift_desktop.workspaces.folder_runs import minutes_open, new_run
from nightshift_desktop.workspaces.guarded_run import Run

_INTERRUPTED = 130


@dataclass(frozen=True)
class StepResult:
    """How a step went. `check` is the result of its `--verify`."""

    verdict: Verdict
    exit_code: int
    check: CheckView | None
    rolled_back: bool
    rollback: RollbackPlan | None = None


class Runs:
    """Opens a run in a folder, acts under it, and closes it."""

    def __init__(self, home: Home, config: ConfigFile, database: Database, workspaces: Workspaces) -> None:
        self._config = config
        self._database = database
        self._workspaces = workspaces
        self._records = workspaces.folder_runs
        self._preflight = Preflight(home, config, database)

    async def preflight(self, folder: Path, owns_folder: bool = True) -> tuple[PreflightView, FolderRun]:
        """Run preflight in a folder, and give its result with the run that it would open."""
        contract = await threads.folders.run(self._contract_of, folder)
        record = new_run(folder, contract, owns_folder)
        run = await threads.folders.run(lambda: self._workspaces.of(record).run)
        return await self._preflight.check(run, None), record

    async def open(self, folder: Path, owns_folder: bool = True) -> tuple[PreflightView, FolderRun | None]:
        """Run preflight and, unless it refuses, open a run. An earlier one is closed."""
        result, record = await self.preflight(folder, owns_folder)
        if result["decision"] == Decision.REFUSE:
            return result, None
        await threads.folders.run(self._open, record, result)
        return result, record

    def verdict_on(self, command: str, folder: Path) -> VerdictView:
        """Judge a command under the open run's contract, or else under the folder's. Blocks."""
        action = command_in(system_shell(), command, folder)
        record = self._records.open_at(folder) or new_run(folder, self._contract_of(folder), False)
        verdict = self._workspaces.of(record).run.guard.judge(action)
        return cast(VerdictView, verdict.to_json())

    def step(self, here: Path, command: str, verify: str | None) -> StepResult:
        """Judge, run and verify a command, and undo it if it fails. Blocks. Raises Forbidden if refused."""
        proof = None if verify is None else validated({"run": verify}, AcceptanceCheck, source="--verify")
        action = command_in(system_shell(), command, here)
        record = self._records.open_at(here) or self._open_for_steps(here)
        workspace = self._workspaces.in_place(record)
        with workspace.alone():
            verdict = _judged(workspace.run, action, minutes_open(record))
            before = workspace.begin_step(command)
            try:
                exit_code, check = _carry_out(command, proof, self._runner_in(here, record))
            finally:
                workspace.end_step()
            failed = exit_code != 0 or (check is not None and check["result"] != Result.PASSED)
            workspace.run.journal.add(
                Kind.STEP, {"action": command, "exitCode": exit_code, "check": check, "undone": failed}
            )
            rollback = workspace.undo_step(before) if failed and before else None
        return StepResult(verdict, exit_code, check, failed, rollback)

    def close(self, record: FolderRun) -> None:
        """Runs the contract's checks, and undoes failed work if it says so. Blocks."""
        workspace = self._workspaces.of(record)
        run = workspace.run
        with workspace.alone():
            workspace.finish_if_left_open()
            runner = replace(self._preflight.runner_for(run, None), mark=_mark_in(record))
            acceptance = asyncio.run(run_acceptance(run.contract, runner))
            run.journal.add(Kind.ACCEPTANCE, acceptance.to_json())
            self._records.close(record, Status.FAILED if acceptance.failures else Status.DONE)
            wants_rollback = acceptance.failures and run.contract.policy.on_failure == "rollback"
            if wants_rollback and run.history.changes() and not run.withholds_rollback():
                workspace.roll_back(None, overwrite=False)

    def _contract_of(self, folder: Path) -> Contract:
        return Trust(self._database, self._config.settings).contract_for(folder, converses=False)

    def _open(self, record: FolderRun, preflight: PreflightView) -> None:
        workspace = self._workspaces.of(record)
        terms = terms_of(record.contract, "", record.folder, self._config.settings.currency)
        with workspace.alone():
            self._records.close_around(workspace.folder)
            workspace.run.journal.add(Kind.TERMS, terms)
            workspace.run.journal.add(Kind.PREFLIGHT, preflight)
            if record.owns_folder:
                workspace.begin()
            self._records.save(record)

    def _open_for_steps(self, folder: Path) -> FolderRun:
        result, record = asyncio.run(self.open(folder, owns_folder=False))
        if record is None:
            raise Forbidden(objections(result))
        return record

    def _runner_in(self, folder: Path, record: FolderRun) -> Runner:
        return Runner(folder, keyless_environment(self._config.settings), _mark_in(record))


def _mark_in(record: FolderRun) -> str:
    """A mark for new processes. The run's id in it lets a later step end what an earlier one started."""
    return f"{record.id}.{secrets.token_hex(8)}"


def _judged(run: Run, action: Action, minutes: float) -> Verdict:
    if overrun(run.contract.budget, Spent(minutes=minutes, steps=run.journal.steps_taken())):
        run.note_refusal(action, tr("Its budget is spent."))
        cause = tr("The run's budget of steps or minutes is spent.")
        raise Forbidden(cause, tr("Close it with `brief --close`."))
    verdict = run.judge(action, minutes, snapshot_follows=True)
    if verdict.decision is Decision.REFUSE:
        cause = tr("Nightshift refused this, and nothing was run. {reason}")
        raise Forbidden(cause.format(reason=verdict.reason))
    return verdict


def _carry_out(command: str, proof: AcceptanceCheck | None, runner: Runner) -> tuple[int, CheckView | None]:
    """The command's exit code, and the result of its check if that ran."""
    environment = {MARK: runner.mark, **runner.environment}
    try:
        exit_code = subprocess.call(**shell_line(command, environment), cwd=runner.folder)
        if exit_code == 0 and proof:
            return exit_code, asyncio.run(run_check(proof, runner))
    except KeyboardInterrupt:
        end_marked(runner.mark)
        return _INTERRUPTED, None
    return exit_code, None
