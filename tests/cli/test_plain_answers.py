"""What the commands say where their first answer would mislead."""

import asyncio

import pytest

from nightshift_desktop.api.server import running
from nightshift_desktop.cli import client
from nightshift_desktop.cli.doctor_live import _exit_code
from nightshift_desktop.errors import BadInput
from nightshift_desktop.tasks.outcomes import Outcome
from nightshift_desktop.text.language import set_language
from tests.review.test_inbox import work
from tests.support.branch_bench import BranchBench
from tests.support.repositories import new_repository


@pytest.fixture
def bench(home, config, folder):
    made = BranchBench(home, folder)
    yield made
    made.service.close()


@pytest.mark.parametrize(
    ("order", "message"),
    [
        ({"tries": 9}, "--tries: The number is too large. Give at most 5."),
        ({"tries": 0}, "--tries: The number is too small. Give at least 1."),
        ({"timeLimit": -1}, "--time-limit: The number is too small. Give more than 0."),
        ({"priority": 10**12}, "--priority: The number is too large. Give at most 1000000000."),
        ({"maxCost": 0}, "--max-cost: The number is too small. Give more than 0."),
        ({"maxCost": float("nan")}, "--max-cost: This value is not valid here. Give a number, such as 2.5."),
        (
            {"onFailure": "x"},
            "--on-failure: This value is not valid here. Give one of these: 'keep', 'rollback'.",
        ),
    ],
)
def test_a_bad_option_is_named_with_its_cause_and_remedy(bench, folder, order, message):
    with pytest.raises(BadInput) as refusal:
        bench.add(folder=folder, **order)
    assert str(refusal.value) == message


def test_a_bad_option_is_explained_in_the_users_language(bench, folder):
    set_language("zh")
    with pytest.raises(BadInput, match="--tries: 数值太大"):
        bench.add(folder=folder, tries=9)


def test_show_gives_a_question_without_its_marker_and_a_script_without_a_model(run, bench, home, folder):
    asking = work(bench, bench.add(folder=folder), answer="NEEDS ANSWER: Oak or ash?")
    log = "I looked.\n23:00:01 ▸ ls\nNEEDS ANSWER: Oak or ash?\n\n23:00:02 ■ done\n"
    home.activity(asking["id"]).write_text(log, encoding="utf-8")
    shown = run("show", asking["id"])
    assert "NEEDS ANSWER" not in shown
    assert shown.startswith("I looked.\n23:00:01 ▸ ls\n23:00:02 ■ done\n")
    assert shown.count("Oak or ash?") == 1
    assert asking["model"] in shown
    assert asking["model"] not in run("show", bench.add("ls", folder, agent="shell"))


def test_the_morning_says_why_an_agent_gave_up_on_a_check(run, bench, folder):
    answer = "COULD NOT FINISH: The test pins the old value."
    bench.play(bench.add(folder=folder), {}, Outcome.ACCEPTANCE_FAILED, answer)
    assert "The test pins the old value." in run("morning")


def test_diff_tells_a_task_that_has_not_run_from_one_that_changed_nothing(run, bench, folder):
    task_id = bench.add(folder=folder)
    assert "It has not run" in run("diff", task_id)
    work(bench, task_id)
    assert "Nothing was changed" in run("diff", task_id)


@pytest.mark.slow
def test_leave_out_says_what_is_left_out(run, bench, folder):
    new_repository(folder, {"readme": ""})
    task_id = bench.run("Write two", {"a.txt": "a\n", "b.txt": "b\n"})
    assert "Left out: b.txt" in run("leave-out", task_id, "b.txt")
    assert "No file is left out" in run("leave-out", task_id)


@pytest.mark.parametrize(
    ("results", "code"), [(["ok"], 0), (["unverifiable"], 3), (["unverifiable", "error"], 1)]
)
def test_a_live_test_that_left_a_part_unchecked_is_degraded(results, code):
    assert _exit_code({"result": result} for result in results) == code


def test_doctor_judges_the_key_of_the_running_app(run, home, monkeypatch):
    async def in_a_terminal_with_no_key(folder):
        return [{"check": "key deepseek", "result": "error", "detail": "No key"}]

    async def scene():
        async with running(home):
            return await asyncio.to_thread(run, "doctor")

    monkeypatch.setattr(client.own_service(), "doctor", in_a_terminal_with_no_key)
    assert "Balance: ¥110.00" in asyncio.run(scene())
