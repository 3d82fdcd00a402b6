import os

import pytest

from nightshift_desktop.checker.missing_programs import missing_programs


@pytest.mark.parametrize(
    ("command", "missing"),
    [
        ("nosuch -q", ["nosuch"]),
        ("CI=1 nosuch . && git status | neither", ["nosuch", "neither"]),
        ("cd web && nosuch test", ["nosuch"]),
        ("git diff --check .; nosuch", ["nosuch"]),
        (".venv/bin/pytest", [".venv/bin/pytest"]),
        ("/opt/nosuch/tool", ["/opt/nosuch/tool"]),
        ("./yet-to-write.sh", []),
        ("sh scripts/yet-to-write.sh", []),
        ("test -f a && echo nosuch", []),
        ("nosuch || git status", []),
        (". .venv/bin/activate && nosuch", []),
        ("git status && git lfs install && nosuch", []),
        ("PATH=tools:$PATH nosuch", []),
        ("f() { true; }; f", []),
        ("$TOOL run", []),
        ("if then (", []),
    ],
)
def test_only_a_program_that_is_certainly_needed_is_missing(folder, command, missing):
    assert missing_programs([command], folder, os.environ) == missing
