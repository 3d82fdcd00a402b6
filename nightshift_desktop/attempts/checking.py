"""Runs the contract's checks on an attempt's work."""

from collections.abc import Awaitable, Callable
from functools import partial

from nightshift_desktop.api_types import CheckView
from nightshift_desktop.attempts.record import Record
from nightshift_desktop.attempts.task_log import TaskLog
from nightshift_desktop.contract.acceptance import Acceptance, Result
from nightshift_desktop.contract.check_causes import shown
from nightshift_desktop.contract.commands import Runner
from nightshift_desktop.contract.journal import Kind
from nightshift_desktop.contract.terms import AcceptanceCheck
from nightshift_desktop.contract.words import result_name
from nightshift_desktop.evidence.findings import stored_evidence
from nightshift_desktop.runtime import threads
from nightshift_desktop.tasks.lifecycle import progress
from nightshift_desktop.workspaces.workspace import Workspace


async def check_work(
    workspace: Workspace, thread: threads.Threads, runner: Runner, record: Record, log: TaskLog
) -> Acceptance:
    """Notes the results in the log and the journal, and gives the task its verdict and its evidence."""
    run = workspace.run
    acceptance = await workspace.check(runner, thread, partial(_check_as_step, log))
    for check in acceptance.checks:
        sign = "✓" if check["result"] == Result.PASSED else "✗"
        log.note(sign, f"{result_name(check['result'])}: {check['run']}")
        if check["result"] == Result.UNVERIFIED or check.get("changed"):
            log.note("·", shown(check)["detail"])
    findings = await workspace.findings(acceptance, thread) if acceptance.result is Result.PASSED else None
    evidence = None if findings is None else stored_evidence(findings)
    if acceptance.checks or acceptance.deliverables:
        await threads.writing.run(lambda: run.journal.add(Kind.ACCEPTANCE, acceptance.to_json()))
    record.note(partial(progress.judged, verdict=acceptance.result, evidence=evidence))
    return acceptance


async def _check_as_step(
    log: TaskLog, check: AcceptanceCheck, run: Callable[[], Awaitable[CheckView]]
) -> CheckView:
    log.steps.begin("check", "check", check.run)
    result = await run()
    exit_code = result["cause"]["values"].get("exitCode")
    failed = result["result"] != Result.PASSED
    if isinstance(exit_code, int):
        log.steps.end("check", failed, exit_code, result["output"])
    else:
        log.steps.end("check", failed, None, f"{result['output']}\n{result['detail']}".strip())
    return result
