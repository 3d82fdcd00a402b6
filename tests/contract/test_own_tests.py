"""A task that changes what judges it is flagged."""

import pytest

from nightshift_desktop.contract import acceptance
from nightshift_desktop.contract.terms import Contract

CHANGED = ["app.py", "README.md", "verify.py", "ci/verify.sh", "web/smoke.js", "my checks.py"]


def flagged(check, changed):
    return acceptance.tests_among(changed, Contract.model_validate({"acceptance": [{"run": check}]}))


@pytest.mark.parametrize(
    ("check", "judging"),
    [
        ("pytest verify.py", ["verify.py"]),
        ("uv run pytest -q -x ./verify.py::test_a 'my checks.py'", ["verify.py", "my checks.py"]),
        ("python3 -u verify.py app.py", ["verify.py"]),
        ("python -m unittest verify.Cases", ["verify.py"]),
        ("CI=1 ci/verify.sh", ["ci/verify.sh"]),
        (r"bash -e ci\verify.sh", ["ci/verify.sh"]),
        ("cd web && node --test smoke.js", ["web/smoke.js"]),
        ("sh -c 'npx mocha web/smoke.js'", ["web/smoke.js"]),
        ("mypy app.py && test -f README.md && grep -q x README.md", []),
    ],
)
def test_the_files_that_a_check_runs(check, judging):
    assert flagged(check, CHANGED) == judging


def test_files_named_like_tests():
    tests = ["test.py", "app/tests.py", "a_test.go", "src/ParserTest.java", "jest.config.js"]
    assert flagged("make check", [*tests, "latest.py", "contest.java"]) == tests
