"""Results, labels, the inbox and the thread. The test plays the attempts, except where an agent must."""

import asyncio
from functools import partial

import pytest

from nightshift_desktop.demo import provider as scripted
from nightshift_desktop.demo.script import Step
from nightshift_desktop.review.morning_words import morning_headline
from nightshift_desktop.runtime.events import Topic
from nightshift_desktop.tasks.labels import is_verified, standing
from nightshift_desktop.tasks.lifecycle import progress
from nightshift_desktop.tasks.outcomes import Outcome
from nightshift_desktop.tasks.results import UNATTENDED
from tests.support.app import cli, cli_json


def work(bench, task_id, answer="Done.", writes=None, outcome=Outcome.COMPLETED, refused=False):
    """One attempt whose checks pass."""
    attempt_id = bench.claim(task_id)
    workspace = bench.workspace(task_id)
    workspace.begin()
    for name, text in (writes or {}).items():
        (workspace.folder / name).write_text(text)
    events = [partial(progress.answered, answer=answer), partial(progress.judged, verdict="passed")]
    bench.note(task_id, attempt_id, *events, *([progress.refused] if refused else []))
    bench.end(task_id, attempt_id, outcome, workspace)
    return bench.ask("task", task_id)


@pytest.mark.parametrize(
    ("how", "result", "label", "needs_attention"),
    [
        ({"writes": {"a": "1\n"}}, "changed", "done, checks pass", False),
        ({"writes": {"a": "1\n"}, "refused": True}, "changed", "done, checks pass", False),
        ({}, "no_change", "done, changed nothing", False),
        ({"refused": True}, "no_change", "done, changed nothing", True),
        ({"answer": "Which one do you want?"}, "question", "asks a question", True),
        ({"answer": "COULD NOT FINISH: no network", "writes": {"a": ""}}, "gave_up", "gave up", True),
    ],
)
def test_only_a_change_that_passed_earns_a_tick(bench, folder, how, result, label, needs_attention):
    task = work(bench, bench.add(folder=folder), **how)
    assert (task["result"], task["needsAttention"], task["verdict"]) == (result, needs_attention, "passed")
    assert (standing(task), is_verified(task)) == (label, result == "changed")


def test_a_task_has_one_label_in_the_list_the_brief_and_the_report(bench, folder):
    def labels(task_id):
        line = asyncio.run(bench.service.reports.report())["perTask"][-1]
        return {standing(one) for one in (bench.ask("task", task_id), bench.ask("brief", task_id), line)}

    undone = work(bench, bench.add(folder=folder), writes={"a": "1\n"})["id"]
    asyncio.run(bench.service.reports.publish())
    bench.ask("rollback", undone, yes=True)
    assert len(labels(undone)) == 1
    kept = work(bench, bench.add(folder=folder), writes={"b": "1\n"}, outcome=Outcome.TIME_LIMIT)["id"]
    assert labels(kept) == {"failed"}
    bench.ask("keep", kept)
    assert labels(kept) == {"failed, kept"}


def test_the_inbox_puts_questions_first_and_empties(bench, folder):
    changed = work(bench, bench.add("Change", folder), writes={"a": "1\n2\n"})
    failed = work(bench, bench.add("Fail", folder), writes={"b": ""}, outcome=Outcome.TIME_LIMIT)
    question = work(bench, bench.add("Ask", folder), answer="Oak or ash?")
    behind = bench.add("Wait", folder)
    bench.ask("cancel", bench.add("Never mind", folder))

    morning = bench.ask("morning")

    assert [task["id"] for task in morning["tasks"]] == [question["id"], failed["id"], changed["id"]]
    assert changed["changes"] == {"files": 1, "added": 2, "removed": 0}
    assert [(task["id"], task["waitsFor"]) for task in morning["notRun"]] == [(behind, failed["id"])]
    assert "“Fail”" in morning["notRun"][0]["reason"]
    assert morning_headline(morning) == "1 to review, 1 question, 1 failed, 1 not run yet"
    assert bench.ask("state")["toReview"] == 3
    assert "Oak or ash?" in cli("morning").stdout

    bench.ask("reply", question["id"], "Oak")
    for task in (changed, failed):
        asyncio.run(bench.service.branches.accept(task["id"]))
    assert [(task["id"], task["status"]) for task in cli_json("morning")["tasks"]] == [
        (question["id"], "queued")
    ]


def test_the_thread_and_what_changed_since_the_last_look(bench, folder):
    task_id = work(bench, bench.add("Mend the gate", folder), "Mended.", {"gate": "pine\n"})["id"]
    bench.ask("reply", task_id, "Paint it too")
    assert bench.ask("diff", task_id, since="look")["changes"] == []
    work(bench, task_id, "Painted.", {"paint": "green\n"})
    assert [(one["role"], one["text"]) for one in bench.ask("thread", task_id)] == [
        ("prompt", "Mend the gate"),
        ("answer", "Mended."),
        ("reply", "Paint it too"),
        ("answer", "Painted."),
    ]
    assert [one["path"] for one in bench.ask("diff", task_id)["changes"]] == ["gate", "paint"]
    assert [one["path"] for one in bench.ask("diff", task_id, since="look")["changes"]] == ["paint"]


@pytest.mark.parametrize("status", ["queued", "paused"])
def test_a_second_reply_is_added_to_the_one_that_waits(bench, folder, status):
    task_id = work(bench, bench.add("Mend the gate", folder), "Mended.", {"gate": "pine\n"})["id"]
    bench.ask("reply", task_id, "Use oak")
    if status == "paused":
        bench.ask("pause", task_id)
    assert cli_json("reply", task_id, "And paint it")["status"] == status
    assert bench.next_words(task_id) == "Use oak\n\nAnd paint it"
    assert [one["text"] for one in bench.ask("thread", task_id)[2:]] == ["Use oak", "And paint it"]
    assert bench.ask("diff", task_id, since="look")["changes"] == []


def test_a_task_that_waits_for_review_is_not_pruned(bench, folder):
    task_id = work(bench, bench.add(folder=folder), writes={"a": ""})["id"]
    asyncio.run(bench.service.reports.publish())
    bench.ask("save_settings", {("queue", "history_days"): 0})
    assert not bench.parts.retention.prune()
    asyncio.run(bench.service.branches.accept(task_id))
    assert bench.parts.retention.prune()


def test_cancelling_a_queued_task_is_no_news(bench):
    heard = []
    bench.service.subscribe(lambda event: heard.append(event.topic))
    bench.ask("cancel", bench.add())
    report = asyncio.run(bench.service.reports.report())
    assert (report["tasks"]["cancelled"], report["unread"], Topic.REPORT in heard) == (1, False, False)


def test_a_retry_keeps_true_figures(bench, folder):
    task_id = bench.add(folder=folder)
    for seconds in (60, 30):
        attempt_id = bench.claim(task_id)
        task = bench.ask("task", task_id)
        assert task["runningSince"] == task["runs"][-1]["startedAt"]
        bench.end(task_id, attempt_id, Outcome.TIME_LIMIT, run_s=seconds)
        bench.ask("retry", task_id)
    bench.ask("cancel", task_id)
    assert bench.ask("brief", task_id)["budget"]["minutes"]["spent"] == 1.5
    assert asyncio.run(bench.service.reports.report())["tasks"]["retried"] == 1


def test_a_rollback_is_no_edit_to_wait_out(bench, folder):
    (folder / "a").write_text("mine\n")
    task_id = work(bench, bench.add(folder=folder), writes={"a": "its\n"})["id"]
    bench.ask("rollback", task_id, yes=True)
    assert bench.parts.quiet._last_edit_by_user(str(folder), since=0) is None


def test_advice_is_given_once_and_a_problem_every_time(home, capsys):
    from nightshift_desktop.cli.output import warn_of_problems

    home.create()
    for _ in range(2):
        warn_of_problems(
            {"problems": ["No sleep.", "Disk full."], "advice": ["No sleep."], "appRunning": True}
        )
    assert capsys.readouterr().err.splitlines() == ["No sleep.", "Disk full.", "Disk full."]


@pytest.mark.slow
def test_a_question_is_not_sent_back_for_a_check_that_fails_and_a_reply_answers_it(app, provider, folder):
    task = app.run("@say Which one do you want?", check=["test -e chosen"])
    assert (task["result"], task["needsAttention"], task["verdict"]) == ("question", True, "failed")
    app.control("reply", task["id"], text="@bash touch chosen\n@say That one.")
    assert standing(app.until(task["id"], "done")) == "done, checks pass"


def test_the_agent_is_told_that_nobody_is_there(app, monkeypatch):
    heard = []
    monkeypatch.setattr(scripted, "step_due", lambda messages, _: heard.append(str(messages)) or Step())
    app.run("Mend the gate")
    assert any("Mend the gate" in said and UNATTENDED[:50] in said for said in heard)
