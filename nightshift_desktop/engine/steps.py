"""`preflight` and `step`: opening a run in a folder, and acting under it."""

import asyncio
import secrets
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

from nightshift_desktop.contract.acceptance import Result, run_check
from nightshift_desktop.contract.commands import Runner
from nightshift_desktop.contract.file import find_contract
from nightshift_desktop.contract.guard import Action, Verdict
from nightshift_desktop.contract.journal import Kind, terms_of
from nightshift_desktop.contract.preflight import objections
from nightshift_desktop.contract.run import Run
from nightshift_desktop.contract.terms import AcceptanceCheck, Decision
from nightshift_desktop.engine import folder_runs
from nightshift_desktop.engine.core import Core
from nightshift_desktop.engine.folders import alone_in
from nightshift_desktop.engine.readiness import run_preflight
from nightshift_desktop.errors import Forbidden
from nightshift_desktop.language import tr
from nightshift_desktop.settings.toml_file import validated
from nightshift_desktop.store.tables import FolderRun, Json
from nightshift_desktop.system.keys import keyless_environment
from nightshift_desktop.system.processes import MARK, end_marked, shell_line

_INTERRUPTED = 130


@dataclass(frozen=True)
class StepResult:
    verdict: Verdict
    exit_code: int
    check: Json | None
    rolled_back: bool


async def preflight_folder(core: Core, folder: Path, owns_folder: bool = True) -> tuple[Json, FolderRun]:
    """With the run that it would open."""
    record = folder_runs.new_run(folder, find_contract(folder), owns_folder)
    return await run_preflight(core, core.run_of(record), None), record


async def open_run(core: Core, folder: Path, owns_folder: bool = True) -> tuple[Json, FolderRun | None]:
    """No run is opened if preflight refuses. An earlier one is closed."""
    result, record = await preflight_folder(core, folder, owns_folder)
    run = core.run_of(record)
    if result["decision"] == Decision.REFUSE:
        return result, None
    with alone_in(core, folder):
        folder_runs.close_runs_around(core, folder)
        run.journal.add(Kind.TERMS, terms_of(record.contract, "", record.folder, core.settings.currency))
        run.journal.add(Kind.PREFLIGHT, result)
        if owns_folder:
            run.begin()
        folder_runs.save_run(core, record)
    return result, record


def take_step(core: Core, here: Path, command: str, verify: str | None) -> StepResult:
    """Raises Forbidden, having run nothing, if the contract refuses."""
    proof = None if verify is None else validated({"run": verify}, AcceptanceCheck, source="--verify")
    record = folder_runs.open_run_at(core, here)
    if record is None:
        result, record = asyncio.run(open_run(core, here, owns_folder=False))
        if record is None:
            raise Forbidden(objections(result))
    run = core.run_of(record)
    with alone_in(core, run.folder):
        verdict = _judged(run, Action.shell(command, here), (time.time() - record.opened_at) / 60)
        folder_runs.end_killed_step(run, record)
        before = run.snapshot("step", command) if record.owns_folder else run.begin(command)
        runner, check = Runner(here, keyless_environment(core.settings), secrets.token_hex(8)), None
        try:
            exit_code = subprocess.call(
                **shell_line(command, {MARK: runner.mark, **runner.environment}), cwd=here
            )
            if exit_code == 0 and proof:
                check = asyncio.run(run_check(proof, runner))
        except KeyboardInterrupt:
            end_marked(runner.mark)
            exit_code = _INTERRUPTED
        finally:
            if record.owns_folder:
                run.record_changes()
            else:
                run.end()
        failed = exit_code != 0 or (check is not None and check["result"] != Result.PASSED)
        run.journal.add(
            Kind.STEP, {"action": command, "exitCode": exit_code, "check": check, "undone": failed}
        )
        if failed and before:
            run.roll_back(before.id, journalled=False)
        return StepResult(verdict, exit_code, check, failed)


def _judged(run: Run, action: Action, minutes: float) -> Verdict:
    budget = run.contract.budget
    if (budget.steps and run.journal.steps_taken() >= budget.steps) or (
        budget.minutes and minutes >= budget.minutes
    ):
        run.note_refusal(action, tr("Its budget is spent."))
        raise Forbidden(
            tr("The run's budget of steps or minutes is spent."), tr("Close it with `brief --close`.")
        )
    verdict = run.judge(action, minutes, snapshot_follows=True)
    if verdict.decision is Decision.REFUSE:
        raise Forbidden(
            tr("Nightshift refused this, and nothing was run. {reason}").format(reason=verdict.reason)
        )
    return verdict
