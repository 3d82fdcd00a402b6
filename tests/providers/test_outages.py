"""ErrorReply that is not a task's own costs it nothing."""

import json
import sqlite3
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

from nightshift_desktop.demo.provider import ErrorReply, ScriptedProvider
from tests.gate.test_outside_clients import everything_from, raw_request
from tests.support.app import cli
from tests.support.checks import assert_ledger_equals_log, step, steps
from tests.support.config import KEY
from tests.support.waiting import eventually

CLIENT = f'"{sys.executable}" "{Path(__file__).parents[1] / "support" / "model_client.py"}"'


def quota(status=429, **more):
    return ErrorReply(status, json.dumps({"error": {"message": "You have reached your usage limit", **more}}))


def standing(app):
    return next(one for one in app.get("state")["providers"] if one["provider"] == "deepseek")


def until_it_stands(app, wanted):
    return eventually(lambda: (now := standing(app))["standing"] == wanted and now)


def outage_probes(provider):
    return [seen for seen in provider.log if seen.step == "say done" and not seen.has_tools]


@pytest.mark.slow
def test_in_an_outage_tasks_wait_and_others_go_on_and_the_user_is_told(
    app, config, provider, tmp_path_factory
):
    config.set("queue.max_retries", 0)
    config.set("queue.retry_max_s", 0.5)
    provider.error_reply = ErrorReply(503)
    first = app.add(step("one"), "@say done")
    second = app.add("@say done", cwd=tmp_path_factory.mktemp("second"))
    until_it_stands(app, "busy")
    with ScriptedProvider() as other:
        config.set("providers.other.openai_url", other.url)
        app.run(f"{CLIENT} @say hi", agent="shell", provider="other", cwd=tmp_path_factory.mktemp("other"))
    (problem,) = eventually(lambda: app.get("state")["problems"])
    assert "deepseek has been busy or down since" in problem
    assert "HTTP 503" in app.task(second)["reason"]
    assert "Its tasks have waited for" in cli("status").stdout
    assert (len(app.task(first)["runs"]), app.task(second)["runs"]) == (1, [])

    provider.error_reply = None

    assert [app.until(one, "done")["attempts"] for one in (first, second)] == [0, 0]
    assert steps(app.folder) == ["one"]
    assert (standing(app)["standing"], app.get("state")["problems"]) == ("up", [])
    assert "deepseek was busy or down for" in cli("report").stdout


@pytest.mark.parametrize(
    "trouble",
    [quota(), quota(403), ErrorReply(200, "\n\n"), ErrorReply(200, "<html>Sign in</html>")],
    ids=["429", "403", "blank", "portal"],
)
def test_a_scripts_request_waits_out_the_trouble(app, config, provider, trouble):
    provider.error_reply = trouble
    task_id = app.add(f"{CLIENT} @say served", agent="shell", maxCost=5)
    eventually(lambda: len(provider.log) >= 3)
    assert app.task(task_id)["reasonCode"] == "held"
    provider.error_reply = None
    assert "served" in app.until(task_id, "done")["answer"]


def test_a_script_that_alone_gets_errors_hears_of_them(app, provider):
    assert "503" in app.run(f"{CLIENT} @fail 503 9", agent="shell", ends="failed")["answer"]
    assert (len(outage_probes(provider)), standing(app)["standing"]) == (2, "up")
    assert_ledger_equals_log(app, provider)


@pytest.mark.slow
def test_a_reset_time_is_kept_across_a_restart_and_a_new_key_is_tried_at_once(app, provider, monkeypatch):
    provider.error_reply = quota(resets_in_seconds=7200)
    task_id = app.add(f"{CLIENT} @say served", agent="shell")
    waits = until_it_stands(app, "out_of_quota")
    assert waits["nextTryAt"] == pytest.approx((time.time() + 7200) * 1000, abs=120_000)
    assert "It asks to wait until" in app.get("state")["problems"][0]
    app.stop()
    app.start().control("retry", task_id)
    app.held()
    assert (standing(app), len(provider.log)) == (waits, 1)

    app.stop()
    provider.error_reply = None
    provider.key = "another-" + KEY
    monkeypatch.setenv("DEEPSEEK_API_KEY", provider.key)
    app.start().control("retry", task_id)
    app.until(task_id, "done")


@pytest.mark.slow
def test_no_probe_is_made_at_peak(app, config, provider):
    provider.error_reply = quota(resets_in_seconds=2)
    task_id = app.add(f"{CLIENT} @say served", agent="shell")
    until_it_stands(app, "out_of_quota")
    peak_end = config.peak(ends_in_s=4)
    provider.error_reply = None
    app.until(task_id, "done")
    assert min(seen.at for seen in provider.log[1:]) >= peak_end


def test_progress_restores_the_retries(app, config, folder):
    config.set("queue.max_retries", 1)
    app.run(step("one"), "@garble 1", step("two"), "@garble 1", step("three"), "@say done")
    assert steps(folder) == ["one", "two", "three"]


def test_a_model_that_only_thinks_is_nudged_once(app):
    assert app.run("@think hm", "@say here")["answer"] == "here"
    task = app.run("@think hm", "@think hmm", "@say never", ends="blocked")
    assert (task["reasonCode"], task["needsAttention"]) == ("no_answer", True)


def test_the_last_good_key_serves_when_the_keyring_locks(stopped_app, config, monkeypatch, tmp_path):
    monkeypatch.delenv("DEEPSEEK_API_KEY")
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[1] / "support"))
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "evening_keyring.OpenInTheEvening")
    monkeypatch.setenv("KEYRING_FOLDER", str(tmp_path))
    config.peak()
    app = stopped_app.start()
    task_id = app.add("@say served")
    # Once for the night, and once for the preflight that is made when a task is added.
    eventually(lambda: len(list(tmp_path.glob("read-*"))) >= 2)
    (tmp_path / "locked").touch()
    config.off_peak()
    assert app.until(task_id, "done")["answer"] == "served"


def test_a_request_is_held_if_the_peak_begins_while_its_row_is_being_written(app, config, provider):
    with closing(sqlite3.connect(app.home.database, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        connection = raw_request(app, stream=False)
        eventually(lambda: app.get("diag")["decisions"])
        config.peak()
        eventually(lambda: app.get("state")["window"] == "peak")
    app.held()
    assert app.ledger() == provider.log == []
    config.off_peak()
    assert "200 OK" in everything_from(connection)
