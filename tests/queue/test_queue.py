"""Order, waiting and the controls. Shell tasks keep these quick."""

import os
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil
import pytest

from tests.support.app import NIGHTSHIFT, cli, cli_json
from tests.support.checks import begun, go, steps, task_processes
from tests.support.config import KEY
from tests.support.waiting import eventually

WAITS = "touch begun; until [ -e go ]; do sleep 0.05; done"
ASKS = (
    f'{sys.executable} -c "import openai; '
    "print(openai.OpenAI(max_retries=0).chat.completions.create(model='deepseek-flash', "
    "messages=[{'role': 'user', 'content': '@say hello'}]).choices[0].message.content)\""
)


@pytest.fixture(autouse=True)
def shell_tasks(config):
    config.set("queue.agent", "shell")


@pytest.mark.slow
def test_order_is_priority_then_position_and_not_before_waits(app, folder):
    app.control("pause")
    ids = {name: app.add(f"echo {name} >> steps") for name in "abc"}
    app.add("echo urgent >> steps", priority=5)
    later = app.add("echo later >> steps", priority=9, notBefore="in 1h")
    app.control("move", ids["c"], beforeId=ids["a"])
    app.stop()
    assert app.start().task(ids["a"])["reasonCode"] == "queue_paused"

    app.control("resume")

    app.until(ids["b"], "done")
    assert steps(folder) == ["urgent", "c", "a", "b"]
    assert app.task(later)["reasonCode"] == "not_before"


@pytest.mark.slow
def test_run_now_racing_the_drain_starts_a_task_once(app, config, folder):
    for round_number in range(5):
        config.peak()
        task_id = app.add(f"echo {round_number} >> steps")
        config.off_peak()
        with ThreadPoolExecutor(8) as pool:
            answers = list(pool.map(app.request, ["task/run-now"] * 8, [{"taskId": task_id}] * 8))
        assert sorted(status for status, _ in answers)[1:] == [409] * 7
        assert len(app.until(task_id, "done")["runs"]) == 1
    assert steps(folder) == list("01234")


def test_parallel_tasks_never_share_a_folder_and_run_now_needs_a_slot(app, config, folder, tmp_path):
    config.set("queue.max_parallel", 2)
    (nested := folder / "nested").mkdir()
    (apart := tmp_path / "apart").mkdir()
    first, inside, beside = app.add(WAITS), app.add("true", cwd=nested), app.add(WAITS, cwd=apart)
    begun(folder)
    begun(apart)
    assert app.task(inside)["reasonCode"] == "folder_busy"
    assert app.request("task/run-now", {"taskId": inside})[0] == 409
    config.set("queue.allow_run_now", False)
    assert app.request("task/run-now", {"taskId": inside})[0] == 403
    go(folder)
    assert app.until(inside, "done")["startedAt"] >= app.task(first)["endedAt"]
    assert app.task(beside)["status"] == "running"


def test_the_gap_separates_tasks(app, config):
    config.set("queue.gap_s", 1.5)
    first, second = app.add("true"), app.add("true")
    assert app.until(second, "done")["startedAt"] - app.task(first)["endedAt"] >= 1500


@pytest.mark.slow
def test_a_failure_keeps_its_folder_until_the_user_deals_with_it(app, config):
    harmless = app.run("exit 3", ends="failed")
    assert (harmless["lastError"], harmless["keepsFolder"]) == ("exit code 3", False)
    failed = app.run("touch half; exit 1", ends="failed")
    behind = app.add("true")
    assert app.task(behind)["waitsFor"] == failed["id"]
    assert not app.control("keep", failed["id"])["needsAttention"]
    app.until(behind, "done")

    app.run("touch more; exit 1", ends="failed")
    overriding, waiting = app.add("true"), app.add("true")
    app.control("run-now", overriding)
    app.until(overriding, "done")
    assert app.task(waiting)["reasonCode"] == "folder_kept"
    config.set("queue.after_failure", "continue")
    app.until(waiting, "done")


@pytest.mark.slow
def test_a_task_waits_for_quiet_but_not_for_its_predecessors_edits(app, config, folder):
    config.set("queue.quiet_s", 600)
    app.run("touch made-by-a-task")
    app.run("true")
    (folder / "by-the-user").touch()
    task_id = app.add("true")
    waiting = app.until(task_id, lambda task: task["reasonCode"] == "folder_edited")
    assert waiting["startsAt"] / 1000 == pytest.approx(time.time() + 600, abs=60)
    app.control("run-now", task_id)
    app.until(task_id, "done")


def test_a_folder_that_has_gone_blocks_the_task(app, folder):
    app.control("pause")
    task_id = app.add("true")
    shutil.rmtree(folder)
    app.control("resume")
    assert "does not exist" in app.until(task_id, "blocked")["reason"]


def test_a_task_with_no_folder_gets_a_new_one(app):
    task = app.run("ls -A; pwd", target={"mode": "fresh"})
    assert task["answer"].strip() == task["target"]["cwd"]


@pytest.mark.parametrize("end", ["stop", "kill"])
def test_an_interrupted_command_is_never_started_again_unasked(app, folder, end):
    task_id = app.add(f"echo once >> steps; env -i sleep 600 & echo $! > pid; {WAITS}")
    begun(folder)
    getattr(app, end)()
    assert app.start().until(task_id, "blocked")["reasonCode"] == "command_interrupted"
    assert not task_processes(app.home)
    assert not running(int((folder / "pid").read_text()))
    assert steps(folder) == ["once"]


@pytest.mark.slow
def test_a_commands_requests_are_held_but_it_is_never_ended_for_a_peak(app, config, provider, folder):
    config.set("gate.step_hold_s", 0)
    task_id = app.add(f"env; {WAITS}; {ASKS}")
    begun(folder)
    config.peak()
    go(folder)
    [held] = app.held()
    eventually(lambda: time.time() - held["since"] / 1000 > 1.5)
    assert (app.task(task_id)["status"], provider.log) == ("running", [])
    config.off_peak()

    followed = cli("show", task_id, "--follow").stdout

    assert "hello\n" in followed
    assert KEY not in followed
    assert app.task(task_id)["cost"] == 0.0198


@pytest.mark.slow
def test_pruning_removes_tasks_and_snapshots_but_not_reports(app, config, folder):
    (folder / "big").write_bytes(os.urandom(3_000_000))
    task = app.run(ASKS)
    app.get("report")
    config.set("queue.history_days", 0)
    eventually(lambda: cli_json("list") == [] and not app.home.activity(task["id"]).exists())
    assert sum(file.stat().st_size for file in app.home.snapshots.iterdir()) < 1_000_000
    assert [one["cost"] for one in app.get("report")["perTask"]] == [0.0198]
    assert (folder / "big").exists()


def running(pid):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    return False


@pytest.mark.slow
def test_after_a_crash_a_command_ends_the_leftovers_and_spares_the_users_edits(app, folder):
    task_id = app.add(f"trap 'echo last words; exit' TERM; touch by-the-task; {WAITS}")
    begun(folder)
    app.kill()
    died_at = time.time()
    # Within two seconds of its last sign of life, a change may still be the task's.
    eventually(lambda: time.time() > died_at + 2.5)
    (folder / "mine").touch()

    cli("rollback", task_id, "--yes")

    assert not task_processes(app.home)
    assert os.listdir(folder) == ["mine"]


@pytest.mark.slow
def test_a_task_waits_for_a_step_in_a_folder_below_its_own(app, folder):
    (nested := folder / "nested").mkdir()
    with subprocess.Popen([*NIGHTSHIFT, "step", "--", WAITS], cwd=nested) as stepping:
        begun(nested)
        task_id = app.add("ls nested")
        app.until(task_id, "running")
        go(nested)
    assert (stepping.returncode, app.until(task_id, "done")["answer"]) == (0, "begun\ngo\n")
    assert app.get("diff", id=task_id)["changes"] == []


@pytest.mark.slow
def test_wait_does_not_pass_over_a_task_that_has_already_failed(app):
    app.control("keep", app.run("exit 1", ends="failed")["id"])
    cli("wait")
    app.run("exit 2", ends="failed")
    assert "exit 2" in cli("wait", expect=1).stdout


@pytest.mark.slow
def test_resuming_off_peak_does_not_carry_a_request_through_a_later_peak(app, config, provider):
    config.set("queue.daily_budget", 0.01)
    app.add(f"{ASKS}; {ASKS}")
    app.held()
    app.control("resume")
    eventually(lambda: time.time() - app.held()[0]["since"] / 1000 > 1)
    config.peak()
    config.set("queue.daily_budget", 5)
    eventually(lambda: app.held()[0]["reasonCode"] == "paused_for_peak")
    assert len(provider.log) == 1
