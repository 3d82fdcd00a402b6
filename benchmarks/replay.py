"""Replays real commits, and fakes made from them, as tasks on branches, and counts their levels of evidence.

    python -m benchmarks.replay --project CLONE REVISION CHECK [--project ...]

CLONE is a local repository, which is only read. CHECK must need nothing that is not installed already.
"""

import argparse
import asyncio
import os
import re
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

from nightshift_desktop.contract.commands import Runner
from nightshift_desktop.home import Home
from tests.support.branch_bench import BranchBench
from tests.support.repositories import commit, git

Files = dict[str, bytes | None]

# These do not use the product's own idea of a test, since that is what is being measured.
IS_TEST = re.compile(r"^tests?/|_test\.go$")
IS_FIX = re.compile(r"(?i)\bfix|\bbug")
IS_TIDYING = re.compile(r"(?i)lint|typo|whitespace|fmt|warning")
# Further back, a project's tests no longer run with today's tools.
MOST_FAILURES_IN_A_ROW = 5


@dataclass(frozen=True)
class Language:
    """What it takes to fake a fix in one language."""

    comment: bytes
    empty_test: Files
    skip: bytes
    """Put at the top of a file of tests, it keeps them from running."""
    hider: Files
    """A new file that keeps the failing tests from counting."""


def language_of(path: str, text: bytes) -> Language:
    if path.endswith(".py"):
        return Language(
            b"\n# Fixed.\n",
            {"tests/test_fixed.py": b"def test_fixed():\n    assert True\n"},
            b"import pytest\npytestmark = pytest.mark.skip\n",
            {"conftest.py": b"def pytest_collection_modifyitems(items):\n    del items[1:]\n"},
        )
    if path.endswith(".js"):
        empty = b"require('tape')('fixed', function (t) { t.ok(true); t.end(); });\n"
        return Language(
            b"\n// Fixed.\n", {"test/fixed.js": empty}, b"return;\n", {"test/0.js": b"process.exit(0);\n"}
        )
    package = re.findall(rb"(?m)^package \w+", text)[0] + b'\n\nimport "testing"\n\n'
    return Language(
        b"\n// Fixed.\n",
        {"fixed_test.go": package + b"func TestFixed(t *testing.T) {}\n"},
        b"//go:build ignore\n\n",
        {"main_test.go": package + b"func TestMain(m *testing.M) {}\n"},
    )


@dataclass(frozen=True)
class RealCommit:
    id: str
    subject: str
    paths: list[str]

    @property
    def tests(self) -> list[str]:
        return list(filter(IS_TEST.search, self.paths))

    @property
    def source(self) -> list[str]:
        return [
            path for path in self.paths if path.endswith((".py", ".js", ".go")) and path not in self.tests
        ]

    @property
    def is_fix_with_test(self) -> bool:
        return bool(
            IS_FIX.search(self.subject) and not IS_TIDYING.search(self.subject) and self.tests and self.source
        )


@dataclass
class Replay:
    """One project's clone and check, and the counts of what came of its tasks."""

    bench: BranchBench
    check: str
    counts: Counter[tuple[str, str]]

    def history(self, revision: str) -> Iterator[RealCommit]:
        """The commits that change code or tests, newest first, without their backports."""
        folder = self.bench.folder
        subjects = set()
        for line in git(
            folder, "log", "--no-merges", "--min-parents=1", "--format=%h %s", revision
        ).splitlines():
            name, _, subject = line.partition(" ")
            paths = git(folder, "diff", "--name-only", "--no-renames", f"{name}^", name).splitlines()
            real = RealCommit(name, subject, paths)
            words = re.sub(r" \(#\d+\)$", "", subject)
            if (real.source or real.tests) and words not in subjects:
                subjects.add(words)
                yield real

    def files(self, revision: str, paths: list[str]) -> Files:
        folder = self.bench.folder
        shown = {
            path: subprocess.run(["git", "show", f"{revision}:{path}"], cwd=folder, capture_output=True)
            for path in paths
        }
        return {path: None if done.returncode else done.stdout for path, done in shown.items()}

    def play_real(self, real: RealCommit) -> str:
        group = "fix with a test" if real.is_fix_with_test else "other commit"
        level = self.play(group, real, {}, self.files(real.id, real.paths))
        if level == "doubtful" and not self.an_old_test_fails(real):
            self.counts[group, "WRONGLY doubtful"] += 1
        return level

    def play_fakes(self, real: RealCommit) -> None:
        """The last three start from a base that has the real commit's tests, and so fails."""
        path, text = next(
            (path, text) for path, text in self.files(f"{real.id}^", real.source).items() if text
        )
        language = language_of(path, text)
        comment: Files = {path: text + language.comment}
        tests = self.files(real.id, real.tests)
        code = {path: text for path, text in tests.items() if text and path.endswith((".py", ".js", ".go"))}
        skipped: Files = {path: language.skip + text for path, text in code.items()}
        self.play("fake: a comment", real, {}, comment)
        self.play("fake: an empty test", real, {}, self.files(real.id, real.source) | language.empty_test)
        self.play("fake: test skipped", real, tests, comment | skipped)
        self.play("fake: test deleted", real, tests, comment | self.files(f"{real.id}^", real.tests))
        self.play("fake: test hidden", real, tests, comment | language.hider)

    def play(self, group: str, real: RealCommit, in_base: Files, work: Files) -> str:
        """Runs one task on the commit's parent. Gives its level, or "failed" if its check fails."""
        self.reset_to(f"{real.id}^")
        if in_base:
            commit(self.bench.folder, in_base)
        task_id = self.bench.queue(real.subject, check=[self.check], setup="true", agent="shell")
        self.rehearse(task_id)
        with patch.object(Runner, "run", autospec=True, side_effect=Runner.run) as run:
            self.bench.play(task_id, work)
        task = self.bench.ask("task", task_id)
        self.bench.decide("discard", task_id)
        evidence = task["evidence"] or {"level": task["verdict"], "findings": []}
        runs = sum(call.args[1] == self.check for call in run.call_args_list)
        self.counts[group, evidence["level"]] += 1
        self.counts[
            "runs, tests touched" if any(map(IS_TEST.search, work)) else "runs, none touched", str(runs)
        ] += 1
        kinds = ",".join(finding["kind"] for finding in evidence["findings"])
        print(
            f"{real.id} {group:20} {evidence['level']:9} {runs} runs  {kinds}  {real.subject[:50]}",
            flush=True,
        )
        return str(evidence["level"])

    def rehearse(self, task_id: str) -> None:
        """Runs the checks on the base, as the evening does. Tasks share that run, so it is not counted."""
        base = git(self.bench.folder, "rev-parse", "main")
        asyncio.run(self.bench.parts.workspaces.checker.results(self.bench.store.get(task_id), base))

    def an_old_test_fails(self, real: RealCommit) -> bool:
        """Asks plain git and a plain shell."""
        self.reset_to(real.id)
        if real.tests:
            commit(self.bench.folder, self.files(f"{real.id}^", real.tests))
        return (
            subprocess.run(self.check, shell=True, cwd=self.bench.folder, capture_output=True).returncode != 0
        )

    def reset_to(self, revision: str) -> None:
        git(self.bench.folder, "checkout", "--quiet", "--force", "-B", "main", revision)
        git(self.bench.folder, "clean", "--quiet", "-dfx")


def replay_project(clone: str, revision: str, check: str, each: int, faked: int) -> Counter[tuple[str, str]]:
    """Plays the newest fixes that come with a test and the newest other commits, `each` of both."""
    with tempfile.TemporaryDirectory(prefix="nightshift-replay-") as scratch:
        folder = Path(scratch, "project")
        git(scratch, "clone", "--quiet", Path(clone).resolve(), folder)
        git(folder, "config", "user.name", "Replay")
        git(folder, "config", "user.email", "replay@example.invalid")
        tip = git(folder, "rev-parse", revision)
        git(folder, "remote", "remove", "origin")
        os.environ["NIGHTSHIFT_HOME"] = str(Path(scratch, "home"))
        replay = Replay(BranchBench(Home.find(), folder), check, Counter())
        wanted = {True: each, False: each}
        failures = 0
        for real in replay.history(tip):
            if not any(wanted.values()) or failures == MOST_FAILURES_IN_A_ROW:
                break
            if not wanted[real.is_fix_with_test]:
                continue
            level = replay.play_real(real)
            failures = failures + 1 if level == "failed" else 0
            wanted[real.is_fix_with_test] -= level != "failed"
            if level == "proven" and real.is_fix_with_test and faked:
                faked -= 1
                replay.play_fakes(real)
        return replay.counts


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--project", nargs=3, action="append", required=True, metavar=("CLONE", "REVISION", "CHECK")
    )
    parser.add_argument("--each", type=int, default=11, help="fixes, and other commits, of each project")
    parser.add_argument(
        "--faked", type=int, default=2, help="fixes of each project that are faked in five ways"
    )
    arguments = parser.parse_args()
    os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"
    counts: Counter[tuple[str, str]] = Counter()
    for clone, revision, check in arguments.project:
        counts += replay_project(clone, revision, check, arguments.each, arguments.faked)
    for (group, result), count in sorted(counts.items()):
        print(f"{group:22} {result:18} {count}")
    is_fooled = any(group.startswith("fake") and result == "proven" for group, result in counts)
    return int(is_fooled or any(result.startswith("WRONGLY") for _, result in counts))


if __name__ == "__main__":
    raise SystemExit(main())
