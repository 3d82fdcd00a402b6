"""A model that goes round in a loop."""

import pytest

from nightshift_desktop.agents.interface import ToolCall
from nightshift_desktop.attempts.loops import ROUNDS_ALLOWED, LoopDetector
from tests.support.checks import step, steps


@pytest.mark.slow
def test_it_is_told_once_and_then_blocked(app, folder):
    task = app.run(*[step("again")] * 30, ends="blocked")
    assert (task["reasonCode"], task["requests"]) == ("repeating", ROUNDS_ALLOWED + 2)
    assert len(steps(folder)) == ROUNDS_ALLOWED


@pytest.mark.slow
def test_a_model_that_heeds_the_warning_finishes(app, folder):
    app.run(*[step("again")] * (ROUNDS_ALLOWED + 1), step("other"), "@say done")
    assert steps(folder) == ["again"] * ROUNDS_ALLOWED + ["other"]


@pytest.mark.slow
def test_looking_at_a_running_job_is_no_loop(app, folder):
    looks = [step("look")] * (ROUNDS_ALLOWED + 3)
    app.run("@bash until [ -e go ]; do sleep 0.05; done &", *looks, "@bash touch go", "@say done")
    assert len(steps(folder)) == len(looks)


@pytest.mark.parametrize(
    ("commands", "output", "took_s", "is_loop"),
    [
        (["git status", "git diff"], lambda n: "", 0, True),
        (["pytest"], lambda n: f"3 passed in {n}s", 30, True),
        (["sleep 0; ls"], lambda n: "", 0, True),
        (["./mend-next"], lambda n: "x" * n, 0, False),
        (["sleep 30; gh run view"], lambda n: "", 30, False),
    ],
)
def test_what_counts_as_a_loop(commands, output, took_s, is_loop):
    calls = [ToolCall("id", "bash", {"command": command}) for command in commands]
    loops = LoopDetector()
    for number in range(20):
        for call in calls:
            loops.ended(call, False, output(number), took_s)
    assert loops.would_repeat(calls[0], ROUNDS_ALLOWED) is is_loop
