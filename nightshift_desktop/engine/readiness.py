"""Preflight: the contract's own checks, and those that need an agent, a key or the queue's history."""

import asyncio
from collections.abc import Callable
from pathlib import Path

from sqlmodel import select

from nightshift_desktop.agents.catalog import agent_named
from nightshift_desktop.agents.seam import Agent
from nightshift_desktop.contract import preflight
from nightshift_desktop.contract.commands import Runner
from nightshift_desktop.contract.journal import Kind
from nightshift_desktop.contract.preflight import Finding
from nightshift_desktop.contract.run import Run
from nightshift_desktop.contract.terms import CheckResult, Decision
from nightshift_desktop.engine.core import Core
from nightshift_desktop.engine.events import Topic
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.gate.account import look_up_account
from nightshift_desktop.language import tr
from nightshift_desktop.settings.model import Provider
from nightshift_desktop.store.tables import Json, Task, from_pico
from nightshift_desktop.system.keys import keyless_environment, read_key
from nightshift_desktop.tasks.states import Status
from nightshift_desktop.text import money


async def clear_for_start(core: Core, task: Task, runner: Runner) -> None:
    """Raises NightshiftError if preflight refuses."""
    result = await preflight_task(core, task, runner)
    if result["decision"] == Decision.REFUSE:
        raise NightshiftError(preflight.objections(result))


async def preflight_task(core: Core, task: Task, runner: Runner | None = None) -> Json:
    """With no runner, this is the look ahead when the task is added."""
    run = await asyncio.to_thread(core.run_of, task)
    result = await run_preflight(core, run, task, runner)
    if runner is not None or core.task(task.id).status == Status.QUEUED:
        run.journal.add(Kind.PREFLIGHT, result)
        core.update(task.id, preflight=result)
        core.events.emit(Topic.STATUS, task.id)
    return result


async def run_preflight(core: Core, run: Run, task: Task | None, runner: Runner | None = None) -> Json:
    contract, settings = run.contract, core.settings
    agent = agent_named(task.agent if task else None, settings, core.home)
    provider = settings.provider(task.provider if task else None)
    findings = await asyncio.to_thread(_of_folder, core, run, task)
    # A run outside the queue brings its own agent, and a script may need no key.
    severity = CheckResult.REFUSED if task else CheckResult.ATTENTION
    findings += await asyncio.to_thread(check_agent, agent, severity)
    key, finding = await asyncio.to_thread(
        check_key, provider, severity if agent.converses else CheckResult.NOOP
    )
    left = contract.budget.cost and contract.budget.cost - from_pico(task.cost if task else 0)
    findings += [finding, await _check_balance(provider, key, left, settings.currency)]
    if contract.checks:
        runner = runner or Runner(run.folder, await asyncio.to_thread(keyless_environment, settings, [key]))
        findings += [await preflight.check_outside(check, runner) for check in contract.checks]
    return preflight.conclude(findings, contract)


def check_agent(agent: Agent, severity: CheckResult) -> list[Finding]:
    return [
        _tried("agent", lambda: " ".join(agent.command()) or agent.name, severity),
        _tried("sandbox", agent.sandbox, severity),
    ]


def check_key(provider: Provider, severity: CheckResult) -> tuple[str | None, Finding]:
    try:
        key = read_key(provider)
    except NightshiftError as error:
        return None, Finding("key", severity, str(error))
    return key, Finding("key", CheckResult.OK if key else CheckResult.NOOP)


def _tried(name: str, check: Callable[[], str | None], severity: CheckResult) -> Finding:
    try:
        detail = check()
    except NightshiftError as error:
        return Finding(name, severity, str(error))
    return Finding(name, CheckResult.OK if detail else CheckResult.NOOP, detail or "")


def _of_folder(core: Core, run: Run, task: Task | None) -> list[Finding]:
    store = core.home.snapshots if task is None or task.takes_snapshots else None
    findings = [
        # Only a valid contract gets this far.
        Finding("contract", CheckResult.OK),
        preflight.check_snapshot(store, run.folder, run.contract),
        preflight.check_commands(run.guard, run.folder, run.contract),
        preflight.check_context(task.prompt if task else "", run.folder, run.contract),
    ]
    if task is not None:
        findings += [
            _check_history(core, task),
            preflight.check_extensions(Path(task.folder), task.instructions),
        ]
    return findings


def _check_history(core: Core, task: Task) -> Finding:
    same = (Task.status == Status.FAILED, Task.folder == task.folder, Task.prompt == task.prompt)
    with core.database.reading() as session:
        earlier = session.exec(select(Task.id).where(*same, Task.id != task.id)).first()
    if earlier:
        detail = tr("The same task has already failed in this folder, as {id}.").format(id=earlier)
        return Finding("history", CheckResult.ATTENTION, detail)
    return Finding("history", CheckResult.OK)


async def _check_balance(provider: Provider, key: str | None, budget: float | None, currency: str) -> Finding:
    if budget is None:
        return Finding("balance", CheckResult.NOOP)
    try:
        balances = (await look_up_account(provider, key)).balances if key else {}
    except NightshiftError as error:
        return Finding("balance", CheckResult.UNVERIFIABLE, str(error))
    if currency not in balances:
        detail = tr("The provider gives no balance in {currency}.").format(currency=currency)
        return Finding("balance", CheckResult.UNVERIFIABLE, detail)
    amounts = {"balance": money(balances[currency], currency), "budget": money(budget, currency)}
    if balances[currency] < budget:
        detail = tr("The balance of {balance} does not cover the budget of {budget}.")
        return Finding("balance", CheckResult.ATTENTION, detail.format(**amounts))
    return Finding("balance", CheckResult.OK, amounts["balance"])
