"""Whether the work is done, by the contract's own checks and not by the agent's word."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import partial
from glob import iglob
from pathlib import Path

from nightshift_desktop.api_types import CheckView, DeliverableView
from nightshift_desktop.contract.check_causes import checked
from nightshift_desktop.contract.commands import Runner
from nightshift_desktop.contract.journal_entries import AcceptanceEntry
from nightshift_desktop.contract.regexes import found
from nightshift_desktop.contract.terms import AcceptanceCheck, Contract
from nightshift_desktop.contract.test_files import JudgingFiles
from nightshift_desktop.text.check_output import excerpt_of

_FEEDBACK_CHARACTERS = 3000
_IGNORED_FILES_NAMED = 20
_FIX_IT = (
    "The work does not pass yet. Fix the cause; do not weaken the checks. "
    "Your next answer replaces your last, so sum up the whole work again."
)

Follow = Callable[[AcceptanceCheck, Callable[[], Awaitable[CheckView]]], Awaitable[CheckView]]
"""Is given a check and a way to get its result, so that it can show the check while it runs."""


class Result(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    UNVERIFIED = "unverified"


@dataclass(frozen=True)
class Acceptance:
    """The results of a contract's checks, and whether its deliverables exist."""

    checks: list[CheckView]
    deliverables: list[DeliverableView]
    ignored_files: Sequence[str] = ()
    """Files that the task made and that its checks did not see, since they are in no commit."""

    @property
    def failures(self) -> list[str]:
        failed = [check["run"] for check in self.checks if check["result"] == Result.FAILED]
        return failed + [one["path"] for one in self.deliverables if not one["exists"]]

    @property
    def result(self) -> Result:
        """A file that merely exists verifies nothing."""
        if self.failures:
            return Result.FAILED
        passed = self.checks and all(check["result"] == Result.PASSED for check in self.checks)
        return Result.PASSED if passed else Result.UNVERIFIED

    def feedback(self) -> str:
        """Describes the failures for the agent, in English whatever the interface's language."""
        parts = [_FIX_IT]
        for check in self.checks:
            if check["result"] == Result.FAILED:
                excerpt = excerpt_of(check["output"], _FEEDBACK_CHARACTERS)
                output = "\n".join(f"> {line}" for line in excerpt.splitlines())
                parts.append(f"This check failed ({check['detail']}): {check['run']}\n{output}")
        parts += [
            f"This deliverable is missing: {one['path']}" for one in self.deliverables if not one["exists"]
        ]
        if self.ignored_files and any(check["result"] == Result.FAILED for check in self.checks):
            parts.append(self._about_ignored_files())
        return "\n\n".join(parts)

    def _about_ignored_files(self) -> str:
        outputs = "\n".join(check["output"] for check in self.checks)
        likeliest = sorted(self.ignored_files, key=lambda path: Path(path).stem not in outputs)
        return (
            "The checks run in a clean checkout of your commit. git ignores these files of yours, "
            f"so they are not there: {', '.join(likeliest[:_IGNORED_FILES_NAMED])}. "
            "If the work needs one, move it, or change the ignore rule."
        )

    def to_json(self) -> AcceptanceEntry:
        return {"checks": self.checks, "deliverables": self.deliverables, "result": self.result}


async def unfollowed(check: AcceptanceCheck, result: Callable[[], Awaitable[CheckView]]) -> CheckView:
    return await result()


async def run_acceptance(contract: Contract, runner: Runner, follow: Follow = unfollowed) -> Acceptance:
    """Runs the checks in the runner's folder, as it is."""
    checks = [await follow(check, partial(run_check, check, runner)) for check in contract.acceptance]
    return Acceptance(checks, await find_deliverables(contract, runner.folder))


async def find_deliverables(contract: Contract, folder: Path) -> list[DeliverableView]:
    return [
        {"path": path, "exists": await asyncio.to_thread(_exists, folder, path)}
        for path in contract.intent.deliverables
    ]


async def run_check(check: AcceptanceCheck, runner: Runner) -> CheckView:
    """Runs one check. Its `detail` is in English; a brief shows it in the user's language."""
    try:
        ran = await runner.run(check.run, check.timeout_s)
    except (OSError, ValueError) as error:
        return checked(check.run, Result.UNVERIFIED, "", "not_started", error=str(error))
    if ran.exit_code is None:
        return checked(check.run, Result.FAILED, ran.excerpt, "timed_out", seconds=check.timeout_s)
    if ran.exit_code != check.exit:
        return checked(check.run, Result.FAILED, ran.excerpt, "exited", exitCode=ran.exit_code)
    pattern = check.output or ""
    matched = await asyncio.to_thread(found, pattern, ran.output)
    if matched is None:
        return checked(check.run, Result.UNVERIFIED, ran.excerpt, "slow_regex")
    if not matched:
        return checked(check.run, Result.FAILED, ran.excerpt, "no_match", pattern=pattern)
    return checked(check.run, Result.PASSED, ran.excerpt, "exited", exitCode=ran.exit_code)


def tests_among(paths: Iterable[str], contract: Contract) -> list[str]:
    """The changed files that take part in judging the work."""
    if not contract.acceptance:
        return []
    judging = JudgingFiles(check.run for check in contract.acceptance)
    return [path for path in paths if judging.include(path)]


def _exists(folder: Path, pattern: str) -> bool:
    return (folder / pattern).exists() or any(iglob(pattern, root_dir=folder, recursive=True))
