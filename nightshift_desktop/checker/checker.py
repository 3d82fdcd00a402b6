"""Gives the results of a task's checks on any commit, each from a clean checkout."""

import asyncio
import json
import math
import secrets
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

from nightshift_desktop.agents.task_environment import task_environment
from nightshift_desktop.api_types import CheckView
from nightshift_desktop.checker.cache import DependencyCache, Turns
from nightshift_desktop.checker.checkout import CleanCheckout, HolderLock
from nightshift_desktop.checker.checkout_paths import enters_checkout
from nightshift_desktop.checker.environment import Environment, plan_environment
from nightshift_desktop.checker.manifests import files_in_commit, projects_in
from nightshift_desktop.checker.outside_packages import find_outside_packages
from nightshift_desktop.checker.preparing import Preparation, Unprepared, runner_in
from nightshift_desktop.checker.results import KeptResults, TaskCheck, checks_of
from nightshift_desktop.contract.acceptance import Follow, Result, run_check, unfollowed
from nightshift_desktop.contract.commands import Runner
from nightshift_desktop.copies.private_copy import PrivateCopy
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.git.repository import Repository
from nightshift_desktop.home import Home
from nightshift_desktop.runtime import threads
from nightshift_desktop.sandbox.tasks import Sandboxes
from nightshift_desktop.settings.config_file import ConfigFile
from nightshift_desktop.store.database import Database
from nightshift_desktop.store.tables import Task
from nightshift_desktop.system.path_spelling import real_path
from nightshift_desktop.tasks.branch import branch_of

SCRATCH_PREFIX = "scratch-"
FAILURE_HOLDS_S = 900
"""How long a cached failure on a base is trusted. Its cause may be outside the repository, and get fixed."""


class NotRunYet(Exception):
    """A check's result was asked for where none may be run."""


class Checker:
    """The one place where a check runs on a commit of a branch task. Use it on the loop."""

    def __init__(
        self, home: Home, config: ConfigFile, database: Database, repository_of: Callable[[Task], Repository]
    ) -> None:
        self.home = home
        self.config = config
        self.repository_of = repository_of
        self.sandboxes = Sandboxes(home, config, database)
        self.kept = KeptResults(database)
        self.cache = DependencyCache(home.environments)
        self.turns = Turns()

    async def results(self, task: Task, commit: str) -> list[CheckView]:
        """The result of each of the task's checks on a commit that is in the user's repository."""
        async with self.session([task]) as session:
            return await session.results(commit, checks_of([task]))

    def session(self, tasks: Sequence[Task], rules: "Rules | None" = None) -> "CheckSession":
        """Opens a session for several commits with these tasks' work. Use it with `async with`."""
        return CheckSession(self, tasks, rules or Rules())

    def preparation(
        self,
        copy: PrivateCopy,
        subfolder: str,
        runner: Runner,
        thread: threads.Threads,
        note: Callable[[str, str], None] = lambda sign, text: None,
    ) -> Preparation:
        return Preparation(self.cache, self.turns, copy, subfolder, runner, thread, note)


@dataclass(frozen=True)
class Rules:
    """Says which cached results may be reused, and how checks are run and followed."""

    since: float = 0
    """Results from before this time do not count."""
    failures_since: float = 0
    """The same, for failures alone."""
    may_run: bool = True
    has_low_priority: bool = False
    follow: Follow = unfollowed
    attempt: Runner | None = None
    """The runner of the attempt whose work is checked. The checks share its process mark and its refusals."""


class CheckSession:
    """Holds one checkout at a time, and makes it only if a check has to be run."""

    def __init__(self, checker: Checker, tasks: Sequence[Task], rules: Rules) -> None:
        self._checker = checker
        self._tasks = tasks
        self._rules = rules
        self._name = SCRATCH_PREFIX + secrets.token_hex(4)
        self._holder = real_path(checker.home.copies) / self._name
        self._lock = HolderLock(checker.home, self._name)
        # One thread, so that removing the checkout comes after whatever was under way when it was cancelled.
        self._thread = threads.Threads(self._name, 1)
        self._checkout: CleanCheckout | None = None
        self._checkout_serves: object = None
        self._denied: list[str] = []

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        removal = asyncio.gather(
            self._thread.run(self._remove_checkout), self._thread.run(self._lock.discard)
        )
        self._thread.close()
        await asyncio.shield(removal)

    async def results(
        self, commit: str, checks: Sequence[TaskCheck], until_failure: bool = False
    ) -> list[CheckView]:
        """Each check's result on the commit. Raises NotRunYet if one is not known and none may be run."""
        subjects: dict[str, _Subject] = {}
        results = []
        for one in checks:
            if one.task.id not in subjects:
                subjects[one.task.id] = await self._thread.run(self._subject, commit, one)
            find_result = partial(self._result, subjects[one.task.id], one, self._rules)
            results.append(await self._rules.follow(one.check, find_result))
            if until_failure and results[-1]["result"] != Result.PASSED:
                break
        return results

    async def run_again(self, commit: str, check: TaskCheck) -> CheckView:
        """Runs a check that has failed on the commit once more. The new result replaces the cached one."""
        subject = await self._thread.run(self._subject, commit, check)
        return await self._result(subject, check, replace(self._rules, failures_since=math.inf))

    async def lock_file_made_again(self, commit: str, task: Task, path: str) -> bytes | None:
        """Has the package manager regenerate a lock file, in the task's sandbox.

        Returns None if that fails.
        """
        repository = self._checker.repository_of(task).marked(self._name)
        files = await self._thread.run(files_in_commit, repository.git, commit)
        projects = (one for one in projects_in(files) if path in map(one.path, one.manager.lock_files))
        project = next(projects, None)
        if project is None:
            return None
        outside = await self._thread.run(find_outside_packages, repository.root, files)
        subject = _Subject(repository, commit, Environment(outside_packages=outside), [])
        checkout = await self._thread.run(self._new_checkout, subject, task)
        runner = await self._thread.run(self._runner, checkout, task)
        try:
            await self._checker.preparation(checkout.copy, "", runner, self._thread).relock(project)
        except Unprepared:
            return None
        file = checkout.copy.root / path
        # A link could lead to a file that the sandbox hides.
        return await self._thread.run(file.read_bytes) if real_path(file) == file and file.is_file() else None

    def _subject(self, commit: str, one: TaskCheck) -> "_Subject":
        task = one.task
        repository = self._checker.repository_of(task).marked(self._name)
        environment = plan_environment(repository, commit, branch_of(task).subfolder, one.contract)
        # The sandbox's settings are part of the key, so that a check runs again after `allow`.
        openings = [self._checker.config.settings.sandbox, one.contract.sandbox, task.opened]
        circumstances = [repository.git.tree_of(commit), environment.key, json.dumps(openings, default=repr)]
        return _Subject(repository, commit, environment, circumstances)

    async def _result(self, subject: "_Subject", one: TaskCheck, rules: Rules) -> CheckView:
        key = one.key(*subject.circumstances)
        if not rules.may_run:
            known, _ = await threads.reading.run(self._checker.kept.read, key)
            if known is None:
                raise NotRunYet
            return known
        async with self._checker.turns.of(key):
            known, at = await threads.reading.run(self._checker.kept.read, key)
            has_failed = known is not None and known["result"] == Result.FAILED
            if known and at >= rules.since and not (has_failed and at < rules.failures_since):
                return known
            self._denied = []
            try:
                runner = await self._clean_runner(subject, one)
            except Unprepared as trouble:
                subject.trouble = trouble
                return {**trouble.outcome, "run": one.check.run, "denied": list(self._denied)}
            result = await self._run(one, runner)
            result["failedEarlier"] = has_failed or bool(known and known.get("failedEarlier"))
            if result["result"] != Result.UNVERIFIED:
                await threads.writing.run(self._checker.kept.write, key, result)
            return result

    async def _run(self, one: TaskCheck, runner: Runner) -> CheckView:
        assert self._checkout is not None
        self._checkout.is_clean = False
        began = time.monotonic()
        result = await run_check(one.check, runner)
        result["seconds"] = round(time.monotonic() - began, 2)
        result["changed"] = await self._thread.run(self._checkout.clean_up)
        result["denied"] = list(self._denied)
        return result

    async def _clean_runner(self, subject: "_Subject", one: TaskCheck) -> Runner:
        """A runner in a checkout that no check has left anything in. Raises Unprepared."""
        if subject.trouble:
            raise subject.trouble
        for command in (one.contract.delivery.setup, one.check.run):
            if await self._thread.run(enters_checkout, command, subject.repository):
                raise Unprepared(Result.UNVERIFIED, "enters_checkout", command=command)
        serves = (subject.commit, subject.environment.key, one.place)
        subfolder = branch_of(one.task).subfolder
        try:
            if not (self._checkout and self._checkout.is_clean and self._checkout_serves == serves):
                self._checkout_serves = serves
                return await self._prepare(subject, one)
            runner = await self._thread.run(self._runner, self._checkout, one.task)
            return await self._thread.run(runner_in, self._checkout.copy, subfolder, runner)
        except (NightshiftError, OSError) as error:
            raise Unprepared(Result.UNVERIFIED, "not_started", error=str(error)) from None

    async def _prepare(self, subject: "_Subject", one: TaskCheck) -> Runner:
        checkout = await self._thread.run(self._new_checkout, subject, one.task)
        runner = await self._thread.run(self._runner, checkout, one.task)
        preparation = self._checker.preparation(
            checkout.copy, branch_of(one.task).subfolder, runner, self._thread
        )
        await preparation.install(subject.environment.installations)
        await preparation.set_up(one.contract.delivery.setup)
        await self._thread.run(checkout.mark_clean)
        return preparation.runner

    def _new_checkout(self, subject: "_Subject", task: Task) -> CleanCheckout:
        self._remove_checkout()
        self._lock.take()
        self._lock.note_repository(subject.repository)
        cache = self._checker.cache
        self._checkout = CleanCheckout(
            subject.repository, self._holder, subject.commit, subject.environment, cache
        )
        self._checkout.make(branch_of(task).base, branch_of(task).subfolder)
        return self._checkout

    def _runner(self, checkout: CleanCheckout, task: Task) -> Runner:
        copy = checkout.copy
        subfolder = branch_of(task).subfolder
        attempt = self._rules.attempt
        environment = task_environment(self._checker.config.settings, task.environment)
        if attempt:
            # The attempt knows its provider's key, and has dropped any variable that holds it.
            environment = {name: value for name, value in environment.items() if name in attempt.environment}
        variables = copy.variables(environment, subfolder)
        # A folder that builds share would carry one commit's programs over to the next.
        variables.pop("CARGO_TARGET_DIR", None)
        sandbox = self._checker.sandboxes.for_task(task, copy.root, variables, merged_with=self._tasks)
        runner = Runner(copy.root / subfolder, variables, attempt.mark if attempt else self._name)
        runner = replace(runner, has_low_priority=self._rules.has_low_priority)
        return runner.inside(sandbox and replace(sandbox, refused=self._note_refusal))

    def _note_refusal(self, thing: str) -> None:
        attempt = self._rules.attempt
        if thing not in self._denied:
            self._denied.append(thing)
            if attempt and attempt.sandbox:
                attempt.sandbox.refused(thing)

    def _remove_checkout(self) -> None:
        if self._checkout:
            self._checkout.remove()
            self._checkout = None


@dataclass
class _Subject:
    """A commit to check, with the environment that one task's checks get."""

    repository: Repository
    commit: str
    environment: Environment
    circumstances: list[str]
    """All that a result depends on, beside the check itself."""
    trouble: Unprepared | None = None
    """Why it could not be prepared, so that the task's other checks do not try too."""
