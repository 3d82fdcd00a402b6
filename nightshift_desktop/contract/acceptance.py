"""Whether the work is done, by the contract's own checks and not by the agent's word."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass
from enum import StrEnum
from glob import iglob
from pathlib import Path

from nightshift_desktop.api_types import CheckView, DeliverableView
from nightshift_desktop.contract.check_causes import checked
from nightshift_desktop.contract.commands import Runner
from nightshift_desktop.contract.journal_entries import AcceptanceEntry
from nightshift_desktop.contract.regexes import found
from nightshift_desktop.contract.terms import AcceptanceCheck, Contract
from nightshift_desktop.contract.test_files import JudgingFiles

_FEEDBACK_CHARACTERS = 3000


class Result(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    UNVERIFIED = "unverified"


@dataclass(frozen=True)
class Acceptance:
    """The results of a contract's checks, and whether its deliverables exist."""

    checks: list[CheckView]
    deliverables: list[DeliverableView]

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
        """For the agent, whose conversation stays in one language whatever the interface's."""
        parts = ["The work is not accepted yet. Fix the cause; do not weaken the checks."]
        for check in self.checks:
            if check["result"] == Result.FAILED:
                output = "\n".join(
                    f"> {line}" for line in check["output"][-_FEEDBACK_CHARACTERS:].splitlines()
                )
                parts.append(f"This check failed ({check['detail']}): {check['run']}\n{output}")
        parts += [
            f"This deliverable is missing: {one['path']}" for one in self.deliverables if not one["exists"]
        ]
        return "\n\n".join(parts)

    def to_json(self) -> AcceptanceEntry:
        return {"checks": self.checks, "deliverables": self.deliverables, "result": self.result}


async def run_acceptance(
    contract: Contract,
    runner: Runner,
    run_one: Callable[[AcceptanceCheck, Runner], Awaitable[CheckView]] | None = None,
) -> Acceptance:
    """`run_one` stands in for `run_check`, for a caller that follows each check as it runs."""
    checks = [await (run_one or run_check)(check, runner) for check in contract.acceptance]
    deliverables: list[DeliverableView] = [
        {"path": path, "exists": await asyncio.to_thread(_exists, runner.folder, path)}
        for path in contract.intent.deliverables
    ]
    return Acceptance(checks, deliverables)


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
