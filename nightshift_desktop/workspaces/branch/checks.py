"""Runs checks on a commit that no agent is working on, and remembers what they said."""

import asyncio
import hashlib
import json
import secrets
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Self, cast
from weakref import WeakValueDictionary

from sqlmodel import col, delete

from nightshift_desktop.api_types import CheckView
from nightshift_desktop.contract.acceptance import Result, run_check
from nightshift_desktop.contract.commands import Runner
from nightshift_desktop.contract.file import patterns_from_the_top
from nightshift_desktop.contract.terms import AcceptanceCheck, Contract
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.git.repository import Repository
from nightshift_desktop.runtime import threads
from nightshift_desktop.store.database import Database
from nightshift_desktop.store.tables import CheckRun, Task
from nightshift_desktop.tasks.branch import branch_of
from nightshift_desktop.text.language import tr
from nightshift_desktop.workspaces.branch import clone
from nightshift_desktop.workspaces.branch.private_copy import CopyState, PrivateCopy, remove_copy
from nightshift_desktop.workspaces.branch.records import BranchRecords
from nightshift_desktop.workspaces.locks import FolderLock

SETUP_LIMIT_S = 1800
SCRATCH_PREFIX = "scratch-"
_REMEMBERED_S = 14 * 86_400


class NotRunYet(Exception):
    """A check's result was asked for where none may be run."""


@dataclass(frozen=True)
class TaskCheck:
    """One check, with the task whose folder, set-up and variables it runs with."""

    task: Task
    contract: Contract
    check: AcceptanceCheck

    @cached_property
    def identity(self) -> str:
        """What is run and where, which is equal for two tasks that would run the same thing."""
        branch = branch_of(self.task)
        delivery = self.contract.delivery
        place = [branch.repository, branch.subfolder, delivery.setup, delivery.brought]
        return json.dumps([*place, self.check.model_dump(), self.task.environment], sort_keys=True)

    def key(self, tree: str) -> str:
        return hashlib.sha256(f"{tree} {self.identity}".encode()).hexdigest()


def checks_of(tasks: Sequence[Task]) -> list[TaskCheck]:
    """Each check once, however many of the tasks have it."""
    found: dict[str, TaskCheck] = {}
    for task in tasks:
        contract = Contract.model_validate(task.contract)
        for check in contract.acceptance:
            one = TaskCheck(task, contract, check)
            found.setdefault(one.identity, one)
    return list(found.values())


def program_warnings(commands: list[str], folder: Path, environment: dict[str, str]) -> list[str]:
    if not commands:
        return []
    # Its parser stays out of memory until there is a check to read.
    from nightshift_desktop.checker.missing_programs import missing_programs

    message = tr("A check needs {program}, which is not installed. Install it, or correct the check.")
    return [message.format(program=name) for name in missing_programs(commands, folder, environment)]


async def run_setup(command: str, runner: Runner) -> CheckView:
    return await run_check(AcceptanceCheck(run=command, timeout_s=SETUP_LIMIT_S), runner)


class CheckRuns:
    """Owns the table of results, so that a check runs once on the same files."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def result(self, key: str, run: Callable[[], Awaitable[CheckView]], since: float = 0) -> CheckView:
        """Runs it unless it has run since that time. Whoever asks meanwhile waits for the same result."""
        turn = self._turns.setdefault(key, asyncio.Lock())
        async with turn:
            if known := await self.known(key, since):
                return known
            result = await run()
            if result["result"] != Result.UNVERIFIED:
                await threads.writing.run(self._write, key, result)
            return result

    async def known(self, key: str, since: float = 0) -> CheckView | None:
        return await threads.reading.run(self._read, key, since)

    def _read(self, key: str, since: float) -> CheckView | None:
        with self._database.reading() as session:
            row = session.get(CheckRun, key)
        return cast(CheckView, row.result) if row and row.at >= since else None

    def _write(self, key: str, result: CheckView) -> None:
        now = time.time()
        with self._database.writing() as session:
            session.exec(delete(CheckRun).where(col(CheckRun.at) < now - _REMEMBERED_S))
            session.merge(CheckRun(key=key, at=now, result=dict(result)))


class ScratchCopy:
    """A copy for running the checks of `tasks` on any commit. It is made only if one has to be run.

    Use it with `async with`. Results from before `since` do not count.
    """

    def __init__(
        self,
        records: BranchRecords,
        runs: CheckRuns,
        repository: Repository,
        tasks: Sequence[Task],
        since: float = 0,
        may_run: bool = True,
    ) -> None:
        self._records = records
        self._runs = runs
        self._tasks = tasks
        self._since = since
        self._may_run = may_run
        self._name = SCRATCH_PREFIX + secrets.token_hex(4)
        self._copy = PrivateCopy(
            repository.marked(self._name), records.home.copies / self._name, owner="scratch"
        )
        self._lock = FolderLock(records.home, self._copy.holder)
        # One thread, so that removing the copy comes after whatever was under way when it was cancelled.
        self._thread = threads.Threads(self._name, 1)
        self._commit: str | None = None
        self._setups: dict[tuple[str, str], CheckView] = {}

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        removal = self._thread.run(self._remove)
        self._thread.close()
        await asyncio.shield(removal)

    async def results(self, commit: str, checks: Sequence[TaskCheck], until_failure: bool) -> list[CheckView]:
        """Each check's result on the commit. Raises NotRunYet if one is not known and none may be run."""
        tree = await self._thread.run(self._copy.repository.git.tree_of, commit)
        results = []
        for one in checks:
            results.append(await self._result(commit, tree, one))
            if until_failure and results[-1]["result"] != Result.PASSED:
                break
        return results

    async def _result(self, commit: str, tree: str, one: TaskCheck) -> CheckView:
        if self._may_run:
            return await self._runs.result(one.key(tree), lambda: self._run(commit, one), self._since)
        if known := await self._runs.known(one.key(tree)):
            return known
        raise NotRunYet

    async def _run(self, commit: str, one: TaskCheck) -> CheckView:
        if commit != self._commit:
            await self._thread.run(self._move_to, commit)
            self._setups.clear()
        subfolder = branch_of(one.task).subfolder
        environment = await self._thread.run(self._records.environment, one.task)
        variables = await self._thread.run(self._copy.variables, environment, subfolder)
        for_task = partial(self._records.sandboxes.for_task, merged_with=self._tasks)
        sandbox = await self._thread.run(for_task, one.task, self._copy.root, variables)
        runner = Runner(self._copy.root / subfolder, variables, self._name).inside(sandbox)
        if setup := one.contract.delivery.setup:
            if (subfolder, setup) not in self._setups:
                self._setups[subfolder, setup] = await run_setup(setup, runner)
            if self._setups[subfolder, setup]["result"] != Result.PASSED:
                return self._setups[subfolder, setup]
            variables = await self._thread.run(self._copy.variables, environment, subfolder)
            runner = Runner(runner.folder, variables, self._name).inside(sandbox)
        return await run_check(one.check, runner)

    def _move_to(self, commit: str) -> None:
        if self._commit is not None:
            self._copy.switch(commit)
        else:
            self._lock.take()
            patterns = [pattern for task in self._tasks for pattern in _patterns_from_the_top(task)]
            state = CopyState(commit, "nightshift-together")
            self._copy.make(state, branch_of(self._tasks[0]).base, list(dict.fromkeys(patterns)))
        self._commit = commit

    def _remove(self) -> None:
        remove_copy(self._copy.holder)
        self._lock.discard()
        if self._commit:
            with suppress(NightshiftError):
                clone.unpin(self._copy.repository, self._copy.owner)


def _patterns_from_the_top(task: Task) -> list[str]:
    patterns = Contract.model_validate(task.contract).delivery.brought
    return patterns_from_the_top(patterns, branch_of(task).subfolder)
