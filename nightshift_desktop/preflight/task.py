"""Preflight: the contract's own checks, and those that need an agent, a key or the queue's history."""

import asyncio
from dataclasses import dataclass
from pathlib import Path

from sqlmodel import select

from nightshift_desktop.agents.catalog import agent_named
from nightshift_desktop.agents.task_environment import task_environment
from nightshift_desktop.api_types import PreflightView
from nightshift_desktop.contract.commands import Runner
from nightshift_desktop.contract.terms import CheckResult
from nightshift_desktop.guard.languages import shell_of
from nightshift_desktop.home import Home
from nightshift_desktop.preflight import folder as preflight
from nightshift_desktop.preflight.agents import check_agent, check_sandbox
from nightshift_desktop.preflight.folder import Finding
from nightshift_desktop.preflight.provider import check_balance, check_key
from nightshift_desktop.providers.key_store import keyless_environment
from nightshift_desktop.runtime import threads
from nightshift_desktop.sandbox.enforcement import NoSandbox
from nightshift_desktop.sandbox.tasks import Sandboxes, root_of
from nightshift_desktop.settings.config_file import ConfigFile
from nightshift_desktop.store.database import Database
from nightshift_desktop.store.tables import Task, from_pico
from nightshift_desktop.tasks.status import Status
from nightshift_desktop.text.language import tr
from nightshift_desktop.workspaces.guarded_run import Run


@dataclass(frozen=True)
class Preflight:
    """Finds what would stop a task or a run. It stores nothing."""

    _home: Home
    _config: ConfigFile
    _database: Database

    async def check(
        self, run: Run, task: Task | None, runner: Runner | None = None, key: str | None = None
    ) -> PreflightView:
        """Run every check. `task` is None outside the queue, and an attempt gives the `key` that it read."""
        settings = self._config.settings
        contract = run.contract
        stored = task.environment if task else {}
        agent = agent_named(task.agent if task else None, settings, self._home, stored.get("PATH", ""))
        provider = settings.provider(task.provider if task else None)
        findings = await threads.folders.run(
            self._of_folder, run, task, shell_of(agent.name if task else None)
        )

        # A run outside the queue brings its own agent, and a script may need no key.
        severity = CheckResult.REFUSED if task else CheckResult.ATTENTION
        findings.append(await asyncio.to_thread(check_agent, agent, severity))
        if task and agent.converses:
            findings.append(await asyncio.to_thread(check_sandbox, agent.name, settings, severity))
        else:
            findings.append(Finding("sandbox", CheckResult.NOOP))
        key_severity = severity if agent.converses else CheckResult.NOOP
        key_finding = Finding("key", CheckResult.OK)
        if key is None:
            key, key_finding = await asyncio.to_thread(check_key, provider, key_severity)
        findings.append(key_finding)

        budget_left = contract.budget.cost and contract.budget.cost - from_pico(
            task.counted_cost if task else 0
        )
        findings.append(await check_balance(provider, key, budget_left, settings.currency))
        if contract.checks and not _has_no_copy_yet(run, task):
            try:
                runner = runner or await threads.folders.run(self.runner_for, run, task, key)
            except NoSandbox as error:
                findings += [
                    Finding(check.run, CheckResult.UNAVAILABLE, str(error)) for check in contract.checks
                ]
            else:
                findings += [await preflight.check_outside(check, runner) for check in contract.checks]
        return preflight.conclude(findings, contract)

    def runner_for(self, run: Run, task: Task | None, key: str | None = None) -> Runner:
        """A runner for the contract's commands in the run's folder, before any agent has worked. Blocks."""
        sandboxes = Sandboxes(self._home, self._config, self._database)
        if task is None:
            environment = keyless_environment(self._config.settings, [key])
            contract = run.contract.model_dump(mode="json")
            sandbox = sandboxes.for_run(run.folder, contract, environment, run.irreplaceable_paths)
        else:
            environment = task_environment(self._config.settings, task.environment, [key])
            sandbox = sandboxes.for_task(task, root_of(task), environment, run.irreplaceable_paths)
        return Runner(run.folder, environment).inside(sandbox)

    def _of_folder(self, run: Run, task: Task | None, shell: str) -> list[Finding]:
        store = self._home.snapshots if task is None or task.takes_snapshots else None
        findings = [
            # Only a valid contract gets this far.
            Finding("contract", CheckResult.OK),
            preflight.check_commands(run.guard, run.folder, run.contract, shell),
            preflight.check_context(task.prompt if task else "", run.folder, run.contract),
        ]
        if not _has_no_copy_yet(run, task):
            findings.insert(1, preflight.check_snapshot(store, run.folder, run.contract))
        if task is not None:
            findings.append(self._of_history(task))
            findings.append(preflight.check_extensions(Path(task.folder), task.instructions))
        return findings

    def _of_history(self, task: Task) -> Finding:
        same = (Task.status == Status.FAILED, Task.folder == task.folder, Task.prompt == task.prompt)
        with self._database.reading() as session:
            earlier = session.exec(select(Task.id).where(*same, Task.id != task.id)).first()
        if earlier:
            detail = tr("The same task has already failed in this folder, as {id}.").format(id=earlier)
            return Finding("history", CheckResult.ATTENTION, detail)
        return Finding("history", CheckResult.OK)


def _has_no_copy_yet(run: Run, task: Task | None) -> bool:
    """Whether it is a branch task that has not begun. Nothing may run in the user's checkout for it."""
    return task is not None and task.workdir is not None and run.folder == Path(task.folder)
