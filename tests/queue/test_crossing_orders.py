"""Orders that race an attempt, or one another. The test plays the attempts, except where an agent must."""

import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial

import pytest

from nightshift_desktop.attempts.messages import ROLLED_BACK
from nightshift_desktop.review import inspection
from nightshift_desktop.tasks.lifecycle import progress
from nightshift_desktop.tasks.outcomes import Outcome
from nightshift_desktop.tasks.store import StaleAttempt
from tests.support.checks import step, steps
from tests.support.waiting import eventually

OPENED = partial(progress.conversation_opened, session_id="talk")


def worked(bench, folder, outcome=Outcome.COMPLETED, **order):
    """A task whose agent heard its prompt and made a file."""
    task_id = bench.add("Mend the gate", folder, **order)
    attempt_id = bench.claim(task_id)
    workspace = bench.workspace(task_id)
    workspace.begin()
    bench.note(task_id, attempt_id, OPENED, progress.message_sent, progress.heard)
    (folder / "made").write_text("by the task\n")
    bench.end(task_id, attempt_id, outcome, workspace)
    return task_id


@pytest.mark.slow
def test_a_reply_is_heard_though_the_cancelled_turn_is_answered_after_it(app, provider, folder):
    task_id = app.add("@slow 3", step("cancelled"), "@say first")
    eventually(app.ledger)
    with ThreadPoolExecutor(1) as other_client:
        cancelling = other_client.submit(app.control, "cancel", task_id)
        eventually(lambda: app.task(task_id)["status"] == "cancelled")
        app.control("reply", task_id, text=f"{step('replied')}\n@say second")
        cancelling.result()
    assert (app.until(task_id, "done")["answer"], steps(folder)) == ("second", ["replied"])


def test_an_attempt_that_lost_its_task_cannot_mark_a_reply_as_heard(bench):
    task_id = bench.add("Mend the gate")
    attempt_id = bench.claim(task_id)
    bench.note(task_id, attempt_id, OPENED, progress.message_sent)
    bench.ask("cancel", task_id)
    bench.ask("reply", task_id, "Paint it instead")
    with pytest.raises(StaleAttempt):
        bench.note(task_id, attempt_id, progress.heard)
    assert bench.claim(task_id) is None
    assert bench.end(task_id, attempt_id).status == "queued"
    assert bench.next_words(task_id) == "Paint it instead"


def test_words_that_never_reached_the_model_are_kept(bench, folder):
    task_id = worked(bench, folder)
    for text in ("Use oak", "And paint it"):
        bench.ask("reply", task_id, text)
        bench.ask("cancel", task_id)
    assert bench.next_words(task_id) == "Use oak\n\nAnd paint it"


@pytest.mark.parametrize("order", [("reply", "rollback"), ("rollback", "reply")])
def test_a_reply_is_heard_after_the_note_on_a_rollback(bench, folder, order):
    task_id = worked(bench, folder)
    for name in order:
        options = {"text": "Use oak"} if name == "reply" else {"yes": True}
        bench.ask(name, task_id, **options)
    assert bench.next_words(task_id) == ROLLED_BACK + "Use oak"


def test_a_reply_that_looks_like_another_kind_of_message_is_still_a_reply(bench, folder):
    task_id = worked(bench, folder, check=["true"])
    bench.ask("reply", task_id, "Mend the gate, I said")
    assert bench.next_words(task_id) == "Mend the gate, I said"


def test_the_agent_is_told_new_terms_once(bench, folder):
    task_id = worked(bench, folder, Outcome.TIME_LIMIT)
    bench.ask("retry", task_id, max_cost=5)
    assert "terms" not in bench.next_words(task_id)
    bench.ask("cancel", task_id)
    bench.ask("retry", task_id, contract={"intent": {"objective": "A gate that shuts"}})
    assert "Objective: A gate that shuts" in bench.next_words(task_id)
    bench.note(task_id, bench.claim(task_id), progress.heard)
    assert "Objective" not in bench.next_words(task_id)


def test_run_now_carries_its_attempt_and_its_own_peak_but_no_later_start(bench, config, time_machine):
    def why_after_quit(task_id):
        bench.ask("run_now", task_id)
        bench.end(task_id, bench.claim(task_id), Outcome.INTERRUPTED)
        config.peak()
        bench.ask("follow_settings")
        return bench.ask("task", task_id)["reasonCode"]

    bench.parts.address.url = "http://127.0.0.1:1"
    assert why_after_quit(bench.add("given off-peak")) == "peak"
    at_peak = bench.add("given at peak")
    assert why_after_quit(at_peak) == "gap"
    time_machine.move_to(time.time() + 86_400)
    assert bench.ask("task", at_peak)["reasonCode"] == "peak"


def test_the_brief_has_the_tasks_own_status(bench, folder):
    task_id = worked(bench, folder, Outcome.BUDGET_SPENT)
    for order in ("cancel", "retry", "pause", "resume"):
        task = bench.ask(order, task_id)
        assert bench.ask("brief", task_id)["status"] == task["status"]
    bench.claim(task_id)
    assert bench.ask("brief", task_id)["status"] == "running"


def test_reading_a_task_writes_nothing_even_as_its_retry_starts(bench, home, folder):
    task_id = worked(bench, folder, Outcome.TIME_LIMIT)
    read_before_the_start = bench.store.get(task_id)
    bench.ask("retry", task_id)
    attempt_id = bench.claim(task_id)
    workspace = bench.workspace(task_id)
    workspace.begin()

    def stored():
        with closing(sqlite3.connect(home.database)) as database:
            return list(database.iterdump()), workspace.run.history.snapshots()

    before = stored()
    inspection.brief(bench.parts.workspaces, read_before_the_start)
    inspection.diff(bench.parts.workspaces, read_before_the_start)
    inspection.rollback(bench.parts.workspaces, read_before_the_start, None, confirmed=False, overwrite=False)
    assert stored() == before

    (folder / "made later").touch()
    bench.end(task_id, attempt_id, Outcome.COMPLETED, workspace)
    bench.ask("rollback", task_id, yes=True)
    assert list(folder.iterdir()) == []
