"""Each way in which a running task can end, on the real agent unless the fault is the agent's own."""

import json
import socket
import sys
import time
from pathlib import Path

import pytest

from nightshift_desktop.demo.provider import ScriptedProvider
from tests.support.app import cli
from tests.support.checks import WAIT_FOR_GO, assert_ledger_equals_log, begun, go, step, steps, task_processes
from tests.support.config import KEY
from tests.support.waiting import eventually


@pytest.fixture
def faulty(config):
    config.set(
        "agents.faulty.command", [sys.executable, str(Path(__file__).parents[1] / "support/fake_agent.py")]
    )
    config.set("queue.agent", "faulty")
    config.set("queue.max_retries", 1)


def test_continuations_are_counted_apart_and_limited(app, config):
    config.set("queue.continuation_limit", 2)
    task = app.run("@cut a", "@cut b", "@say c")
    assert (task["answer"], task["continuations"], task["attempts"]) == ("abc", 2, 0)
    assert app.run("@cut a", "@cut b", "@cut c", "@say d", ends="failed")["reasonCode"] == "cut_short"


@pytest.mark.slow
def test_a_broken_stream_is_retried_in_the_same_conversation_and_its_cost_is_unknown(app, provider, folder):
    task = app.run(step("one"), "@drop 3", step("two"), "@say done")
    assert steps(folder) == ["one", "two"]
    assert (task["attempts"], task["unpricedRequests"], task["cost"], task["knownCost"]) == (
        1,
        3,
        None,
        0.0594,
    )
    assert_ledger_equals_log(app, provider)


def test_retry_after_is_honoured_and_an_error_the_agent_overcame_fails_nothing(app):
    assert app.run("@fail 503 1", "@say done")["attempts"] == 0
    began = time.time()
    task = app.until(app.add("@fail 429 1 900", "@say done"), lambda task: task["nextRetryAt"])
    assert (task["status"], task["attempts"]) == ("queued", 0)
    assert app.get("state")["providers"][0]["nextTryAt"] / 1000 >= began + 900


def test_a_rejected_request_fails_in_the_providers_words_and_a_reply_goes_on(app, folder):
    task = app.run("@fail 400 9", "@say never", ends="failed")
    assert (task["lastError"], task["attempts"]) == ("HTTP 400: Invalid request", 0)
    app.control("reply", task["id"], text=f"{step('replied')}\n@say better")
    replied = app.until(task["id"], "done")
    assert (replied["sessionId"], replied["answer"], steps(folder)) == (
        task["sessionId"],
        "better",
        ["replied"],
    )


@pytest.mark.slow
def test_a_network_that_is_not_up_yet_spends_no_retry(app, config, folder):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        port = unused.getsockname()[1]
    config.set("providers.deepseek.anthropic_url", f"http://127.0.0.1:{port}")
    task_id = app.add(step("one"), "@say done")
    assert "cannot be reached" in app.until(task_id, lambda task: task["nextRetryAt"])["reason"]
    with ScriptedProvider(KEY, port=port):
        task = app.until(task_id, "done")
    assert (task["attempts"], task["cost"], steps(folder)) == (0, 0.0396, ["one"])


@pytest.mark.slow
def test_a_refused_key_blocks_one_task_and_spares_the_rest(app, provider, tmp_path):
    provider.key = "another"
    first, second = app.add("@say one"), app.add("@say two", cwd=tmp_path)
    assert app.until(first, "blocked")["reasonCode"] == "key_refused"
    assert app.task(second)["reasonCode"] == "provider_blocked"
    assert cli("wait", expect=1).stdout.count("blocked") >= 1
    assert len(provider.log) == 1

    provider.key = KEY
    app.control("retry", first)
    assert [app.until(one, "done")["answer"] for one in (first, second)] == ["one", "two"]


@pytest.mark.slow
def test_a_new_key_frees_the_tasks_that_waited(stopped_app, provider, monkeypatch, tmp_path):
    monkeypatch.delenv("DEEPSEEK_API_KEY")
    app = stopped_app.start()
    blocked = app.run("@say one", ends="blocked")
    assert blocked["reasonCode"] == "no_key"
    assert "DEEPSEEK_API_KEY" in blocked["reason"]
    waiting = app.add("@say two")
    assert app.task(waiting)["waitsFor"] == blocked["id"]
    app.stop()
    monkeypatch.setenv("DEEPSEEK_API_KEY", f" {KEY}\n")
    assert app.start().until(waiting, "done")["answer"] == "two"


@pytest.mark.slow
def test_cancel_and_the_time_limit_leave_no_process(app, folder):
    task_id = app.add(WAIT_FOR_GO)
    begun(folder)
    assert app.control("cancel", task_id)["status"] == "cancelled"
    assert not task_processes(app.home)
    assert app.run("@slow 600", "@say never", timeLimit=8, ends="failed")["reasonCode"] == "time_limit"
    assert not task_processes(app.home)


@pytest.mark.slow
def test_quitting_and_an_agent_crash_both_resume_but_only_the_crash_spends_a_retry(app, folder):
    task_id = app.add(step("one"), WAIT_FOR_GO, WAIT_FOR_GO, step("two"), "@say done")
    begun(folder)
    assert app.stop() == 0
    assert not task_processes(app.home)
    (folder / "begun").unlink()
    app.start()
    begun(folder)
    next(one for one in task_processes(app.home) if one.ppid() == app.process.pid).kill()

    task = app.until(task_id, "done")

    assert [run["outcome"] for run in task["runs"]] == ["interrupted", "agent_crashed", "completed"]
    assert (task["attempts"], steps(folder)) == (1, ["one", "two"])


@pytest.mark.slow
def test_a_pause_by_hand_waits_for_the_command_and_survives_a_restart(app, config, provider, folder):
    task_id = app.add(WAIT_FOR_GO, step("two"), "@say done")
    begun(folder)
    assert app.control("pause", task_id)["status"] == "running"
    go(folder)
    app.until(task_id, "paused")
    behind = app.add("true", agent="shell")
    app.stop()
    app.start()
    assert (app.task(task_id)["status"], app.task(behind)["reasonCode"]) == ("paused", "folder_kept")
    assert (steps(folder), len(provider.log)) == (["waited"], 1)

    config.peak()
    app.control("resume", task_id)

    task = app.until(task_id, "done")
    assert (steps(folder), task["cost"], task["attempts"]) == (["waited", "two"], 0.099, 0)
    assert app.task(behind)["reasonCode"] == "peak"


@pytest.mark.slow
def test_a_held_task_can_be_paused_or_cancelled_and_held_time_is_free(app, config, provider, folder):
    config.set("gate.step_hold_s", 7200)
    task_id = app.add(WAIT_FOR_GO, "@say done")
    begun(folder)
    config.peak()
    go(folder)
    [held] = app.held()
    eventually(lambda: time.time() - held["since"] / 1000 > 5)
    app.control("pause", held["id"])
    [run] = app.until(task_id, "paused")["runs"]
    [stored] = app.rows("SELECT run_s FROM task")
    assert stored["run_s"] < (run["endedAt"] - run["startedAt"]) / 1000 - 3
    assert app.control("cancel", task_id)["status"] == "cancelled"
    assert len(provider.log) == 1


@pytest.mark.real_dsh
@pytest.mark.slow
def test_a_subagent_is_held_too_and_finish_goes_on_at_peak_price(app, config, provider, folder):
    config.set("gate.step_hold_s", 7200)
    delegate = {"description": "help", "prompt": f"{WAIT_FOR_GO}\n@say helped"}
    task_id = app.add("@tool subagent " + json.dumps(delegate), "@say done")
    begun(folder)
    config.peak()
    go(folder)
    app.held()
    assert "say helped" not in [seen.step for seen in provider.log]
    config.set("queue.at_peak", "finish")
    app.until(task_id, "done")
    assert app.get("report")["atPeak"]["requests"] >= 1
    assert_ledger_equals_log(app, provider)


@pytest.mark.slow
def test_a_looping_task_stops_at_its_budget_and_goes_on_with_a_larger_one(app, provider, folder):
    task = app.run(*map(step, range(5)), "@say done", maxCost=0.05, ends="blocked")
    assert (task["reasonCode"], task["cost"], len(provider.log)) == ("budget_spent", 0.0594, 3)
    app.control("retry", task["id"], maxCost=1)
    app.until(task["id"], "done")
    assert steps(folder) == list("01234")


@pytest.mark.slow
def test_the_daily_budget_pauses_the_work(app, config, folder, tmp_path):
    config.set("queue.daily_budget", 0.03)
    task_id = app.add(*map(step, range(3)), "@say done")
    assert app.until(task_id, "paused")["reasonCode"] == "paused_for_daily_budget"
    unpriced = app.task(app.add("@say done", cwd=tmp_path, model="mystery"))
    assert unpriced["reasonCode"] == "daily_budget"
    assert "cannot be enforced" in unpriced["warnings"][0]
    config.set("queue.daily_budget", 5)
    app.until(task_id, "done")
    assert steps(folder) == list("012")


@pytest.mark.slow
def test_an_agent_that_aborts_crashes_or_hangs(faulty, app):
    assert app.run("abort", ends="cancelled")["reasonCode"] == "aborted"
    crashed = app.run("crash", ends="failed")
    assert (crashed["attempts"], crashed["lastError"]) == (1, "out of memory")
    assert app.run("hang", timeLimit=2, ends="failed")["reasonCode"] == "time_limit"
    assert not task_processes(app.home)


@pytest.mark.slow
def test_an_agent_that_prints_garbage_and_goes_around_the_gate(faulty, app):
    task = app.run("garbage")
    assert (task["cost"], task["savedVsPeak"]) == (None, None)
    shown = cli("show", task["id"]).stdout
    assert "answered" in shown
    assert "the gate saw no request" in shown
    assert "\x1b" not in shown
    report = app.get("report")
    assert (report["cost"], report["unpricedRequests"]) == (None, 1)


@pytest.mark.slow
def test_a_continued_conversation_keeps_its_provider_and_hears_of_a_rollback(app, config, provider):
    config.set("providers.own", {"anthropic_url": provider.url, "model": "m", "key_env": "DEEPSEEK_API_KEY"})
    first = app.run(step("one"), provider="own", model="private")
    app.control("pause")
    later = app.task(app.add("more", target={"mode": "continue", "sessionId": first["sessionId"]}))
    assert (later["provider"], later["model"]) == ("own", "private")

    def will_be_told():
        message = app.rows("SELECT message FROM task WHERE id = ?", first["id"])[0]["message"]
        return json.loads(message)["rollback_untold"]

    undo = app.post("rollback", id=first["id"], yes=True)["undo"]
    app.control("retry", first["id"])
    assert will_be_told()
    app.post("rollback", id=first["id"], to=undo, yes=True)
    assert not will_be_told()
