"""`--review`. The agent is real, and the reviewer's script is keyed by the opening of its question."""

from dataclasses import asdict

import pytest

from nightshift_desktop.demo.provider import ScriptedProvider
from nightshift_desktop.tasks.labels import is_verified
from nightshift_desktop.tasks.second_opinion import (
    BRIEFING,
    opinion_in,
    opinion_in_words,
    opinion_view,
    question_about,
)
from tests.support.app import cli
from tests.support.checks import assert_ledger_equals_log
from tests.support.config import KEY

FINDING = "gate: it has no latch."


@pytest.fixture
def provider():
    with ScriptedProvider(KEY, {BRIEFING: f"@say {FINDING}"}) as scripted:
        yield scripted


@pytest.mark.slow
def test_findings_go_back_once_and_an_opinion_earns_no_tick(app, provider, folder):
    script = ["@bash touch gate", "@say Made it.", "@bash echo latch > gate", "@say Added a latch."]
    task = app.run(*script, review=True)

    assert task["secondOpinion"] == {"state": "findings", "text": FINDING, "model": "deepseek-flash"}
    assert (folder / "gate").read_text() == "latch\n"
    assert not is_verified(task)
    assert [(one["role"], one["text"]) for one in app.get("thread", id=task["id"])[1:]] == [
        ("answer", "Made it."),
        ("review", FINDING),
        ("answer", "Added a latch."),
    ]
    assert [seen.has_tools for seen in provider.log if FINDING in seen.step] == [False]
    assert "A model's opinion" in cli("show", task["id"]).stdout
    assert task["requests"] == len(provider.log)
    assert_ledger_equals_log(app, provider)


@pytest.mark.slow
def test_an_opinion_is_about_the_earlier_work_once_a_reply_has_changed_it(app, provider):
    provider.stand_ins[BRIEFING] = "@say NO FINDINGS"
    task_id = app.run("@bash touch gate", "@say Made it.", review=True)["id"]

    def opinion_after(reply):
        app.control("reply", task_id, text=reply)
        return opinion_in_words(app.until(task_id, "done")["secondOpinion"])

    assert opinion_after("@say It is oak.") == "A model's opinion: it found nothing wrong"
    assert "earlier work" in opinion_after("@bash echo latch > gate\n@say Added a latch.")
    assert [one["role"] for one in app.get("thread", id=task_id)].count("review") == 1


def test_a_spent_budget_buys_no_opinion_and_the_work_stands(app):
    task = app.run("@bash touch gate", "@say Made it.", review=True, maxCost=0.03)
    assert (task["result"], task["secondOpinion"]["state"]) == ("changed", "unavailable")
    assert "budget" in task["secondOpinion"]["text"]


@pytest.mark.parametrize(
    ("reply", "state"),
    [
        ("NO FINDINGS", "clear"),
        ("It does what was asked.\n\n**No findings.**\n", "clear"),
        ("**Verdict:** NO FINDINGS", "clear"),
        ("It looks right — _NO FINDINGS_", "clear"),
        ("- It has a latch.\n\n```\nNO FINDINGS\n```", "clear"),
        ("1. a.py drops the error.\n2. The tests. No findings.", "findings"),
        ("a.py drops the error.\nb.py: no findings", "findings"),
        ("No findings in a.py, but b.py drops the error.", "findings"),
    ],
)
def test_only_the_last_line_clears_the_work(reply, state):
    assert opinion_in(reply, "a model").state == state


def test_a_huge_diff_is_cut_and_the_reviewer_is_told():
    question = question_about("Mend it", ["In oak"], "+line\n" * 100_000)
    assert len(question) < 130_000
    assert question.endswith("not shown.]")
    assert "> In oak" in question


def test_an_opinion_of_part_of_a_diff_says_so():
    opinion = opinion_in("NO FINDINGS", "a model").about("+line\n" * 100_000)
    assert "only the start" in opinion_in_words(opinion_view(asdict(opinion)))
