"""A model that goes round in a loop."""

import pytest

from nightshift_desktop.agents.interface import ToolCall
from nightshift_desktop.attempts.loops import ROUNDS_ALLOWED, LoopDetector
from tests.support.checks import step, steps


def test_it_is_told_once_and_then_blocked(app, folder):
    task = app.run(*[step("again")] * 30, ends="blocked")
    assert (task["reasonCode"], task["requests"]) == ("repeating", ROUNDS_ALLOWED + 2)
    assert len(steps(folder)) == ROUNDS_ALLOWED


def test_a_model_that_heeds_the_warning_finishes(app, folder):
    app.run(*[step("again")] * (ROUNDS_ALLOWED + 1), step("other"), "@say done")
    assert steps(folder) == ["again"] * ROUNDS_ALLOWED + ["other"]


@pytest.mark.parametrize(
    ("commands", "output", "took_s", "has_job", "is_loop"),
    [
        (["git status", "git diff"], lambda n: "", 0, False, True),
        (["pytest"], lambda n: f"3 passed in {n}s", 30, False, True),
        (["sleep 0; ls"], lambda n: "", 0, False, True),
        (["./mend-next"], lambda n: "x" * n, 0, False, False),
        (["sleep 30; gh run view"], lambda n: "", 30, False, False),
        (["cat job.log"], lambda n: "", 0, True, False),
    ],
)
def test_what_counts_as_a_loop(commands, output, took_s, has_job, is_loop):
    calls = [ToolCall("id", "bash", {"command": command}) for command in commands]
    loops = LoopDetector()
    for number in range(20):
        for call in calls:
            loops.ended(call, False, output(number), took_s)
    assert loops.would_repeat(calls[0], has_job) is is_loop
