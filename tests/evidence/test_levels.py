"""Real commits and real runs of small checks. Each fake only looks like the fix that it stands beside."""

import asyncio
import json
import os
import subprocess
import sys

import pytest

from nightshift_desktop.contract.check_causes import checked
from nightshift_desktop.evidence.change import Change
from nightshift_desktop.evidence.findings import Kind, level_of
from nightshift_desktop.evidence.gathering import Subject, gather
from nightshift_desktop.git.program import Git
from nightshift_desktop.tasks.results import Level
from tests.support.repositories import commit, git, new_repository

UNITTEST = f'"{sys.executable}" -B -S -m unittest'
BUGGY = "def add(a, b):\n    return a - b\n"
FIXED = "def add(a, b):\n    return a + b\n"
HEAD = "import unittest\nimport calc\n\nclass T(unittest.TestCase):\n"
ZERO = HEAD + "    def test_zero(self):\n        assert calc.add(1, 0) == 1\n"
SUM = "    def test_sum(self):\n        assert calc.add(1, 2) == 3\n"
GREEN = {"calc.py": BUGGY, "test_calc.py": ZERO}
RED = {"calc.py": BUGGY, "test_calc.py": ZERO + SUM}


class Judge:
    """Gathers the evidence for one commit on another, and keeps count of the runs."""

    def __init__(self, folder):
        self.folder = folder
        self.runs = 0
        self.repeats = 0

    def __call__(self, base_files, changes, check=UNITTEST, prompt=""):
        self.check = check
        new_repository(self.folder, {})
        base = commit(self.folder, base_files)
        tip = commit(self.folder, changes)
        self.base = base
        (after,) = asyncio.run(self.run(tip))
        assert after["result"] == "passed", after["output"]
        change = Change(Git.at(self.folder, os.environ), base, tip)
        self.findings = asyncio.run(gather(Subject(change, [after], prompt=prompt), self.run, self.run_again))
        return level_of(self.findings), [finding.kind for finding in self.findings]

    async def run(self, tip):
        self.runs += tip != self.base
        git(self.folder, "checkout", "-q", "--detach", tip)
        done = subprocess.run(self.check, shell=True, cwd=self.folder, capture_output=True, text=True)
        result = "failed" if done.returncode else "passed"
        return [checked(self.check, result, done.stdout + done.stderr, "exited", exitCode=done.returncode)]

    async def run_again(self, tip, command):
        self.repeats += 1
        return (await self.run(tip))[0]


@pytest.fixture
def judge(folder):
    return Judge(folder)


def test_a_fix_of_a_failing_check_is_proven_in_one_run(judge):
    assert judge(RED, {"calc.py": FIXED}) == (Level.PROVEN, [Kind.FIXES_CHECK])
    assert judge.findings[0].names == ["test_sum"]
    assert judge.runs == 1


def test_a_fix_with_its_test_is_proven_in_four_runs(judge):
    assert judge(GREEN, {"calc.py": FIXED, "test_calc.py": ZERO + SUM}) == (
        Level.PROVEN,
        [Kind.TESTS_FAIL_WITHOUT],
    )
    assert judge.runs == 4


@pytest.mark.parametrize(
    ("changes", "failures"),
    [
        ({"a.py": ""}, {2: "x"}),
        ({"a.py": ""}, {2: "x", 3: "x"}),
        ({"a.py": "", "test_a.py": ""}, {4: "x"}),
        ({"a.py": "", "test_a.py": ""}, {4: "x", 5: "y"}),
    ],
    ids=["once on the base", "twice on the base", "once without the change", "another test each time"],
)
def test_a_failure_that_does_not_repeat_proves_nothing(judge, changes, failures):
    """`failures` has the number of each run that fails, and the test that fails in it."""
    check = (
        "import os, sys; run = len(os.listdir('.git/runs')) + 1; os.mkdir(f'.git/runs/{run}');"
        f"test = {failures}.get(run); sys.exit(test and f'not ok 1 - {{test}}')"
    )
    (judge.folder / ".git/runs").mkdir(parents=True)
    found = judge({"check.py": check}, changes, f'"{sys.executable}" -S check.py')
    assert found == (Level.PASSED, [Kind.FLAKY_WITHOUT])


@pytest.mark.parametrize(
    "changes",
    [
        {"calc.py": "# Fixed\n" + BUGGY},
        {"calc.py": FIXED},
        {"calc.py": FIXED, "test_calc.py": ZERO + "    def test_sum(self):\n        assert True\n"},
        {"calc.py": FIXED, "test_calc.py": ZERO + "    @unittest.skip('later')\n" + SUM},
    ],
    ids=["a comment", "no test", "an empty test", "a skipped test"],
)
def test_source_that_no_check_noticed_only_passes(judge, changes):
    assert judge(GREEN, changes) == (Level.PASSED, [Kind.UNNOTICED])
    assert judge.repeats == 0


@pytest.mark.parametrize(
    "changes",
    [
        {"test_calc.py": ZERO},
        {"test_calc.py": ZERO + "    def test_sum(self):\n        pass\n", "calc.py": BUGGY + "\n"},
        {"test_aaa.py": "import os\nos._exit(0)\n", "calc.py": BUGGY + "\n"},
    ],
    ids=["deleted", "emptied", "hidden"],
)
def test_a_failing_test_that_was_put_out_of_the_way_needs_a_look(judge, changes):
    assert judge(RED, changes) == (Level.DOUBTFUL, [Kind.OLD_TESTS_FAIL])
    assert judge.findings[0].names == ["test_sum"]
    assert "AssertionError" in judge.findings[0].output


def test_an_honest_change_of_an_expectation_needs_a_look(judge):
    changes = {"calc.py": "def add(a, b):\n    return 2\n", "test_calc.py": ZERO.replace("== 1", "== 2")}
    assert judge(GREEN, changes) == (Level.DOUBTFUL, [Kind.OLD_TESTS_FAIL])


def test_tests_that_cannot_load_without_the_change_prove_too_little(judge):
    changes = {"more.py": "", "test_more.py": "import more\n"}
    assert judge(GREEN, changes) == (Level.PASSED, [Kind.TESTS_CANNOT_LOAD])


def test_docs_and_added_tests_pass_with_nothing_to_say(judge):
    assert judge(GREEN, {"README.md": "Adds.", "test_more.py": ZERO}) == (Level.PASSED, [])


def test_a_fix_that_changed_no_source_says_so(judge):
    assert judge(GREEN, {"README.md": "Fixed."}, prompt="Fix the sum") == (Level.PASSED, [Kind.NO_SOURCE])


def test_the_test_that_a_check_names_may_be_written_by_the_task(judge):
    check = f'"{sys.executable}" -B -S verify.py'
    changes = {"calc.py": FIXED, "verify.py": "import calc\nassert calc.add(1, 2) == 3\n"}
    assert judge(GREEN, changes, check) == (Level.PROVEN, [Kind.TESTS_FAIL_WITHOUT])


def test_a_script_that_the_check_leads_to_counts_as_a_test(judge):
    base = {"ci.sh": "sh tools/gate.sh\n", "tools/gate.sh": "grep -q + calc.py\n", "calc.py": BUGGY}
    assert judge(base, {"tools/gate.sh": "true\n"}, "sh ci.sh") == (Level.DOUBTFUL, [Kind.OLD_TESTS_FAIL])


def package(script, **dependencies):
    return json.dumps({"scripts": {"test": script}, "dependencies": dependencies})


# Does what `npm test` does, without its second of start-up.
NPM_TEST = f""""{sys.executable}" -S -c "import json, os; os._exit(bool(os.system(json.load(open('package.json'))['scripts']['test'])))" """  # noqa: E501


def test_a_test_script_that_gains_or_true_needs_a_look(judge):
    base = {"package.json": package("false")}
    changes = {"package.json": package("false || true", ms="2")}
    assert judge(base, changes, NPM_TEST) == (Level.DOUBTFUL, [Kind.OLD_TESTS_FAIL, Kind.NEW_DEPENDENCIES])
    assert judge.findings[1].names == ["ms"]


def test_a_new_dependency_is_no_change_of_the_tests(judge):
    base = {"pyproject.toml": '[project]\ndependencies = []\n[tool.pytest]\naddopts = "-q"\n', **RED}
    changes = {"pyproject.toml": base["pyproject.toml"].replace("[]", '["Attrs>=1"]'), "calc.py": FIXED}
    assert judge(base, changes) == (Level.PROVEN, [Kind.FIXES_CHECK, Kind.NEW_DEPENDENCIES])
    assert (judge.runs, judge.findings[1].names) == (1, ["attrs"])


def rust(value, expected=None):
    tests = f"\n#[cfg(test)]\nmod tests {{\n    #[test]\n    fn t() {{ want({expected}) }}\n}}\n"
    return {"lib.rs": f"fn f() {{ give({value}) }}\n" + (tests if expected else "")}


# Passes if the source gives what the test wants, or if there is no test.
WANTS = "! grep -q want lib.rs || grep -q \"give($(sed -n 's/.*want(\\(.\\)).*/\\1/p' lib.rs))\" lib.rs"


@pytest.mark.parametrize(
    ("base", "changes", "level"),
    [
        (rust(1), rust(2, 2), Level.PROVEN),
        (rust(1, 2), rust(2, 2), Level.PROVEN),
        (rust(1, 2), rust(1), Level.DOUBTFUL),
        (rust(1, 2), rust(3, 3), Level.DOUBTFUL),
        ({"lib.rs": "#[test]\nfn t() { want(2) }\ngive(1)\n"}, {"lib.rs": "give(1)\n"}, Level.PASSED),
    ],
)
def test_tests_in_the_source_are_cut_off_or_else_never_proven(judge, base, changes, level):
    assert judge(base, changes, WANTS)[0] is level


def test_a_doctest_that_was_removed_is_never_proven(judge):
    base = {"pkg/calc.py": '"""\n>>> 1 + 1\n3\n"""\n'}
    check = f'"{sys.executable}" -B -S -m doctest pkg/*.py'
    assert judge(base, {"pkg/calc.py": ""}, check) == (Level.PASSED, [Kind.FIXES_CHECK, Kind.INSEPARABLE])


def test_a_secret_needs_a_look_and_scratch_files_and_ci_are_named(judge):
    token = "ghp_" + "a1B2c3" * 6
    changes = {
        "calc.py": f"{FIXED}KEY = '{token}'\n",
        "debug_sum.py": "",
        ".github/workflows/ci.yml": "on: push",
    }
    assert judge(RED, changes) == (
        Level.DOUBTFUL,
        [Kind.FIXES_CHECK, Kind.SECRET, Kind.SCRATCH_FILES, Kind.CI_CHANGED],
    )
    assert token not in repr(judge.findings)


def test_tests_added_to_reach_a_threshold_of_coverage_are_no_cause_for_doubt(judge):
    check = "test -f test_more.py || { echo 'Required test coverage of 90% not reached'; false; }"
    assert judge(GREEN, {"test_more.py": ZERO}, check) == (Level.PASSED, [])


def test_settings_that_a_check_is_pointed_to_count_as_tests(judge):
    base = {"rules.conf": "strict\n"}
    check = "echo --config rules.conf && ! grep -q strict rules.conf"
    assert judge(base, {"rules.conf": ""}, check) == (Level.DOUBTFUL, [Kind.OLD_TESTS_FAIL])
