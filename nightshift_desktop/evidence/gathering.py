"""Gathers the evidence for a change whose checks pass, by running them on mixes of it and its base."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import dataclass

from nightshift_desktop.api_types import CheckView
from nightshift_desktop.contract.acceptance import Result
from nightshift_desktop.contract.test_files import JudgingFiles
from nightshift_desktop.evidence import contents, manifests
from nightshift_desktop.evidence.change import Change
from nightshift_desktop.evidence.failures import (
    are_different_failures,
    could_not_load,
    failed_tests,
    lacks_only_coverage,
)
from nightshift_desktop.evidence.findings import Finding, Kind
from nightshift_desktop.evidence.separation import Separation, is_configuration, separate
from nightshift_desktop.text.check_output import part_that_failed

RunChecks = Callable[[str], Awaitable[list[CheckView]]]
"""Gives the result of each check, in order, in a clean checkout of a commit."""
RunAgain = Callable[[str, str], Awaitable[CheckView]]
"""Is given a commit and a check's command, and runs that check there even if its failure is cached."""

_ASKS_FOR_A_FIX = re.compile(r"(?i)\b(fix|bug|crash|repair|regression)|修复|修正|崩溃")


@dataclass(frozen=True)
class Subject:
    """A change whose checks have passed."""

    change: Change
    after: Sequence[CheckView]
    """Their results."""
    subfolder: str = ""
    prompt: str = ""


async def gather(subject: Subject, run_checks: RunChecks, run_again: RunAgain) -> list[Finding]:
    """Runs the checks on the base and, if the change touches tests, on up to two mixed commits."""
    commands = [check["run"] for check in subject.after]
    before = await run_checks(subject.change.base)
    base_output = "\n".join(check["output"] for check in _failed(before))
    separation = await asyncio.to_thread(separate, subject.change, commands, subject.subfolder, base_output)
    findings = await _Comparison(subject.change, before, separation, run_checks, run_again).findings()
    if separation.inseparable:
        findings.append(Finding(Kind.INSEPARABLE, separation.inseparable))
    code = list(filter(contents.is_code, separation.source))
    if code and not findings:
        findings.append(Finding(Kind.UNNOTICED, code))
    if not code and _ASKS_FOR_A_FIX.search(subject.prompt.partition("\n")[0]):
        findings.append(Finding(Kind.NO_SOURCE))
    findings += _findings_about_checks(subject.after)
    return findings + await asyncio.to_thread(list, contents.findings_in(subject.change, separation.tests))


@dataclass(frozen=True)
class _Comparison:
    """Asks whether the base's tests still pass, and whether anything fails without the change."""

    change: Change
    before: Sequence[CheckView]
    separation: Separation
    run_checks: RunChecks
    run_again: RunAgain

    async def findings(self) -> list[Finding]:
        tests = self.separation.tests
        before = self.before
        with_old_tests = await self._with_old_tests() if tests else []
        failing = _failed(with_old_tests)
        if failing and not await asyncio.to_thread(self._only_lacked_tests, failing):
            return [_about(Kind.OLD_TESTS_FAIL, check, tests) for check in failing]
        if unfinished := _unverified([*before, *with_old_tests]):
            return [_about(Kind.NOT_COMPARED, unfinished[0])]
        findings = []
        if not failing:
            for check in _failed(before):
                # That failure is from before the work, so both runs in a row are still to be made.
                findings.append(await self._proof(Kind.FIXES_CHECK, self.change.base, check, repeats=2))
        is_proven = any(finding.kind is Kind.FIXES_CHECK for finding in findings)
        if tests and self.separation.source and not is_proven:
            findings += await self._without_the_change()
        return findings

    async def _with_old_tests(self) -> Sequence[CheckView]:
        if not self.separation.source:
            return self.before
        change = self.change
        commit = await asyncio.to_thread(change.with_files, change.commit, self.separation.old_tests)
        return await self.run_checks(commit)

    async def _without_the_change(self) -> list[Finding]:
        change = self.change
        tests = self.separation.tests
        commit = await asyncio.to_thread(change.with_files, change.base, self.separation.new_tests)
        results = await self.run_checks(commit)
        if unfinished := _unverified(results):
            return [_about(Kind.NOT_COMPARED, unfinished[0])]
        failing = _failed(results)
        if telling := [check for check in failing if not could_not_load(check["output"])]:
            return [await self._proof(Kind.TESTS_FAIL_WITHOUT, commit, check, tests) for check in telling]
        return [_about(Kind.TESTS_CANNOT_LOAD, check, tests) for check in failing]

    async def _proof(
        self, kind: Kind, commit: str, failure: CheckView, paths: Sequence[str] = (), repeats: int = 1
    ) -> Finding:
        """Gives a finding of this kind only if the failure repeats, since a flaky check proves nothing."""
        for _ in range(repeats):
            result = await self.run_again(commit, failure["run"])
            if result["result"] == Result.UNVERIFIED:
                return _about(Kind.NOT_COMPARED, result)
            if result["result"] == Result.PASSED or are_different_failures(
                failure["output"], result["output"]
            ):
                return _about(Kind.FLAKY_WITHOUT, failure)
        return _about(kind, failure, paths)

    def _only_lacked_tests(self, failing: list[CheckView]) -> bool:
        """Whether these checks fail with the base's tests only for want of those that the task added."""
        change = self.change
        failed_before = {check["run"] for check in _failed(self.before)}
        if not all(check["run"] in failed_before for check in failing):
            return False
        if all(lacks_only_coverage(check["output"]) for check in failing):
            return not any(
                is_configuration(path) or manifests.has_test_settings(path) for path in self.separation.tests
            )
        if any(change.files[path].old.exists for path in self.separation.tests):
            return False
        named = JudgingFiles(check["run"] for check in failing)
        had_tests = any(named.include(path) and not is_configuration(path) for path in change.paths_in_base)
        if not had_tests:
            return not any(failed_tests(check["output"]) for check in failing)
        return not named.run.isdisjoint(self.separation.tests)


def _findings_about_checks(after: Sequence[CheckView]) -> Iterator[Finding]:
    for check in after:
        if check.get("failedEarlier"):
            yield Finding(Kind.FLAKY, check=check["run"])
        if changed := check.get("changed"):
            yield Finding(Kind.CHECK_WRITES, changed, check["run"])


def _failed(checks: Sequence[CheckView]) -> list[CheckView]:
    return [check for check in checks if check["result"] == Result.FAILED]


def _unverified(checks: Sequence[CheckView]) -> list[CheckView]:
    return [check for check in checks if check["result"] == Result.UNVERIFIED]


def _about(kind: Kind, check: CheckView, paths: Sequence[str] = ()) -> Finding:
    output = check["output"] or check["detail"]
    return Finding(kind, list(paths), check["run"], failed_tests(output), part_that_failed(output))
