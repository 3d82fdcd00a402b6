"""In place, what changes while none of the task's tools runs is the user's."""

import json

import pytest

from nightshift_desktop.snapshots.history import History
from tests.support.app import cli
from tests.support.repositories import git, new_repository
from tests.support.waiting import eventually

pytestmark = pytest.mark.real_dsh


@pytest.mark.slow
def test_what_the_user_does_while_the_model_thinks_survives_a_discard(agent, app, folder):
    new_repository(folder, {"a.txt": "a\n"})
    script = ["@bash echo one > first.txt", "@slow 3", "@bash echo two >> a.txt", "@say done"]
    task_id = app.add(*script, delivery="in-place", check=["echo checked > report.txt"])
    eventually(lambda: (folder / "first.txt").exists(), within_s=120)
    history = History(app.home.snapshots, folder, task_id)
    eventually(history.is_paused, within_s=10)
    (folder / "notes.txt").write_text("mine")
    (folder / "b.txt").write_text("mine too")
    git(folder, "add", "b.txt")
    git(folder, "commit", "-m", "Mine")
    app.until(task_id, "done")

    changed = [change["path"] for change in app.get("diff", id=task_id)["changes"]]
    assert changed == ["a.txt", "first.txt", "report.txt"]
    cli("discard", task_id)
    assert git(folder, "log", "-1", "--format=%s").strip() == "Mine"
    assert git(folder, "status", "--short").strip() == "?? notes.txt"


@pytest.mark.slow
def test_what_a_background_job_writes_while_the_model_thinks_is_the_tasks(app, folder):
    job = {"command": "sleep 0.5; echo 42 > tally.txt", "description": "Count", "run_in_background": True}
    task = app.run(f"@tool bash {json.dumps(job)}", "@slow 2", "@say done")
    assert [change["path"] for change in app.get("diff", id=task["id"])["changes"]] == ["tally.txt"]
