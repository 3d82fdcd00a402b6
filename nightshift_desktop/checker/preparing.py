"""Makes a copy ready for work or for checks: its dependencies first, and then the contract's `setup`."""

import os
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from nightshift_desktop.api_types import CheckView
from nightshift_desktop.checker.cache import DependencyCache, Turns
from nightshift_desktop.checker.environment import Environment, Installation
from nightshift_desktop.checker.manifests import Project
from nightshift_desktop.checker.outside_packages import link_outside_package
from nightshift_desktop.contract.acceptance import Result, run_check
from nightshift_desktop.contract.check_causes import checked
from nightshift_desktop.contract.commands import Runner
from nightshift_desktop.contract.terms import AcceptanceCheck
from nightshift_desktop.copies.ignored_files import is_cache, is_dependency
from nightshift_desktop.copies.private_copy import CopyState, PrivateCopy
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.runtime.threads import Threads
from nightshift_desktop.sandbox.policy import Kind, paths
from nightshift_desktop.sandbox.toolchains import program_access, toolchain_access

PREPARING_LIMIT_S = 1800

_ACTIVE_PYTHON = ("VIRTUAL_ENV", "CONDA_PREFIX", "UV_PROJECT_ENVIRONMENT")
_COMPILED = (".so", ".pyd")
_GIT_HOOKS = ".husky/"


class Unprepared(Exception):
    """The environment could not be made. `outcome` is what that means for a check, with an empty `run`."""

    def __init__(self, result: Result, code: str, output: str = "", **values: str) -> None:
        self.outcome = checked("", result, output, code, **values)
        super().__init__(self.outcome["detail"])


def make_copy(
    copy: PrivateCopy, state: CopyState, base: str, subfolder: str, environment: Environment
) -> None:
    """Checks out the commit, and copies in the user's dependencies and ignored files. Blocks."""
    copy.make(state, base, environment.files_to_bring(), subfolder)
    for path in environment.outside_packages:
        if place := link_outside_package(path, copy.repository.root, copy.root, copy.holder):
            state.outside_packages.append(str(place))


def runner_in(copy: PrivateCopy, subfolder: str, runner: Runner) -> Runner:
    """The runner with the copy's own Python, and able to read what its dependencies lead to. Blocks."""
    variables = copy.variables(runner.environment, subfolder)
    sandbox = runner.sandbox
    if sandbox and sandbox.is_enforced:
        sandbox = sandbox.allowing(paths(Kind.READ, copy.state.outside_packages))
        if copy.state.python:
            sandbox = sandbox.allowing(toolchain_access(sandbox.variables(variables), sandbox.policy()))
    return replace(runner, environment=variables, sandbox=sandbox)


@dataclass
class Preparation:
    """Prepares one copy that `make_copy` has made. Its methods raise Unprepared."""

    cache: DependencyCache
    turns: Turns
    copy: PrivateCopy
    subfolder: str
    runner: Runner
    """Replaced after each step, since an installation can change the variables."""
    thread: Threads
    note: Callable[[str, str], None]

    async def install(self, installations: Sequence[Installation]) -> None:
        await self._refresh_runner()
        for one in installations:
            async with self.turns.of(one.key):
                if not await self.thread.run(self.cache.bring, one.key, self.copy):
                    await self._install_afresh(one)
            if one.venv and one.project.holds(self.subfolder):
                self.copy.state.python = one.venv
                await self._refresh_runner()

    async def relock(self, project: Project) -> None:
        """Has the project's manager make its lock file again."""
        command = project.manager.relock or ""
        await self._refresh_runner()
        runner = await self.thread.run(self._runner_for, Installation(project, [command], key=""))
        result = await self._run(command, runner)
        if result["result"] != Result.PASSED:
            raise _failure(command, result)

    async def set_up(self, command: str) -> None:
        if not command:
            return
        result = await self._run(command, self.runner)
        if result["result"] != Result.PASSED:
            raise _failure(command, result)
        await self._refresh_runner()

    async def _install_afresh(self, one: Installation) -> None:
        manager = one.project.manager
        if not one.commands:
            raise Unprepared(Result.UNVERIFIED, "cannot_install", manager=manager.name)
        runner = await self.thread.run(self._runner_for, one)
        before = await self.thread.run(self._untracked)
        for command in one.commands:
            result = await self._run(command, runner)
            if (
                manager.outdated
                and result["result"] == Result.FAILED
                and re.search(manager.outdated, result["output"])
            ):
                raise Unprepared(
                    Result.FAILED,
                    "lock_outdated",
                    result["output"],
                    command=command,
                    relock=manager.relock or "",
                )
            if result["result"] != Result.PASSED:
                raise _failure(command, result)
        await self.thread.run(self._keep, one, before)

    def _keep(self, one: Installation, before: set[str]) -> None:
        root = self.copy.root
        made = sorted(self._untracked() - before)
        # What an install script built from the sources would be wrong for another commit.
        built = [path for path in made if path.endswith(_COMPILED) or not is_cache(root, path)]
        if all(_GIT_HOOKS in path or path.endswith(".lock") for path in built):
            installed = [
                path for path in made if is_dependency(root, path) and not (root / path).is_symlink()
            ]
            # The cache only saves time, so a full disk is no reason to stop here.
            with suppress(NightshiftError, OSError):
                self.cache.keep(one.key, self.copy, installed)

    def _untracked(self) -> set[str]:
        return {
            path.rstrip("/") for path in self.copy.git.fields("ls-files", "--others", "--directory", "-z")
        }

    def _runner_for(self, one: Installation) -> Runner:
        """Runs in the project's folder, and never installs into an environment of the user's."""
        variables = {
            name: value for name, value in self.runner.environment.items() if name not in _ACTIVE_PYTHON
        }
        variables |= dict(one.project.manager.variables)
        sandbox = self.runner.sandbox
        if sandbox and sandbox.only is not None:
            # An installation is sandboxed whenever the checks that need it come from an untrusted file.
            sandbox = replace(sandbox, only=frozenset(one.commands))
        if sandbox and sandbox.is_enforced and one.python:
            sandbox = sandbox.allowing(program_access([os.fspath(one.python)], sandbox.policy()))
        folder = Path(self.copy.root, one.project.folder)
        return replace(self.runner, folder=folder, environment=variables, sandbox=sandbox)

    async def _run(self, command: str, runner: Runner) -> CheckView:
        self.note("$", command)
        return await run_check(AcceptanceCheck(run=command, timeout_s=PREPARING_LIMIT_S), runner)

    async def _refresh_runner(self) -> None:
        self.runner = await self.thread.run(runner_in, self.copy, self.subfolder, self.runner)


def _failure(command: str, result: CheckView) -> Unprepared:
    output = result["output"] or result["detail"]
    return Unprepared(Result.UNVERIFIED, "not_prepared", output, command=command, detail=result["detail"])
