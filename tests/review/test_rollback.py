"""Undoing as a user meets it: through the queue and the commands."""

import shlex
import sys
import time

import pytest

from tests.snapshots.folders import posix_only, texts, write
from tests.snapshots.repositories import Checkout
from tests.support.app import cli, cli_json
from tests.support.checks import begun, go
from tests.support.waiting import eventually

pytestmark = posix_only

WAIT = "until [ -e ../go ]; do sleep 0.05; done"
ASK = """
import os, urllib.request as web
url = os.environ["OPENAI_BASE_URL"] + "/chat/completions"
body = b'{"model": "deepseek-flash", "messages": [{"role": "user", "content": "@say hello"}]}'
web.urlopen(web.Request(url, body, {"Authorization": "Bearer " + os.environ["OPENAI_API_KEY"]}))
"""


@pytest.mark.slow
@pytest.mark.parametrize("ending", ["expires", "is released"])
def test_what_changes_during_a_hold_is_not_the_tasks(app, config, folder, ending):
    ask = shlex.join([sys.executable, "-c", ASK])
    script = f"touch begun; {WAIT}; {ask}; touch afterwards; exit 1"
    task_id = app.add(script, agent="shell", onFailure="rollback")
    begun(folder)
    config.peak()
    eventually(lambda: app.get("state")["window"] == "peak")
    go(folder.parent)
    app.held()
    write(folder, {"mine": "user"})
    if ending == "expires":
        config.set("gate.max_hold_s", 0.1)
    else:
        config.off_peak()

    task = app.until(task_id, "failed")

    assert (texts(folder), task["rolledBack"], task["partlyRolledBack"]) == ({"mine": "user"}, True, False)
    diff = app.get("diff", id=task_id)
    assert ([one["path"] for one in diff["changes"]], diff["uncertain"]) == (
        ["afterwards", "begun"],
        ["mine"],
    )


@pytest.mark.slow
def test_a_failed_tasks_commit_goes_and_a_linked_worktrees_stays(app, folder, tmp_path):
    repo = Checkout.new(folder)
    linked = repo.worktree(tmp_path / "linked")
    start = repo.tip
    commit = "git -c user.name=Task -c user.email=task@example.invalid commit -qam task"
    task_id = app.add(
        f"echo task > a; {commit}; touch begun; {WAIT}; false", agent="shell", onFailure="rollback"
    )
    begun(folder)
    mine = linked.commit({"b": "user\n"})
    stash = linked.stash({"c": "user\n"})
    go(tmp_path)
    assert app.until(task_id, "failed")["rolledBack"]
    assert (repo.tip, linked.tip, repo.stashes) == (start, mine, [stash])
    repo.assert_sound()

    shown = cli("diff", task_id).stdout
    assert "+task" in shown
    cli(*next(line for line in shown.splitlines() if line.startswith("nightshift rollback")).split()[1:])
    assert (repo.git("log", "-1", "--format=%an"), app.task(task_id)["rolledBack"]) == ("Task", False)


@pytest.mark.slow
def test_a_partial_rollback_is_called_partial_and_names_the_other_task(app, folder):
    write(folder, {"page": "old\n", "data/set": "the only copy"})
    contract = {"snapshot": {"exclude": ["data/"]}}
    first = app.run("echo first > page; tar czf data.tgz data; rm -r data", agent="shell", contract=contract)[
        "id"
    ]
    second = app.run("echo second > page", agent="shell")["id"]
    assert "Deleted, and not in any snapshot: data" in cli("brief", first).stdout

    shown = cli("rollback", first, "--yes", expect=1).stdout

    assert f"conflict: page, also changed by task {second} (echo second > page)" in shown
    assert "kept, since it may contain a deleted file: data.tgz" in shown
    assert "done, rolled back partially" in cli("list").stdout
    assert "Done, rolled back partially" in cli("brief", first).stdout
    assert app.get("brief", id=first)["rolledBack"]["partial"]


@pytest.mark.slow
def test_nothing_is_rolled_back_unasked_when_the_command_outlived_nightshift(app, folder):
    write(folder, {"precious": "old"})
    script = f"test ! -e begun || exit 1; touch begun; {WAIT}; echo late > precious"
    task_id = app.add(script, agent="shell", onFailure="rollback")
    begun(folder)
    app.kill()
    killed_at = time.time()
    eventually(lambda: time.time() > killed_at + 2.5)
    go(folder.parent)
    eventually(lambda: (folder / "precious").read_text() == "late\n")
    app.start()
    app.until(task_id, "blocked")
    app.control("retry", task_id)

    task = app.until(task_id, "failed")

    assert (task["rolledBack"], sorted(texts(folder))) == (False, ["begun", "precious"])
    assert "It was not rolled back" in cli("brief", task_id, expect=1).stdout
    assert "possibly not by the task: precious" in cli("diff", task_id).stdout
    plan = cli_json("rollback", task_id, "--yes", expect=1)
    assert (plan["partial"], plan["uncertain"]) == (True, ["precious"])
    app.post("rollback", id=task_id, yes=True, overwrite=True)
    assert (texts(folder), app.task(task_id)["partlyRolledBack"]) == ({"precious": "old"}, False)


def test_add_names_the_folder_and_the_checks_and_warns_of_a_wrong_place(config, folder, private_home):
    Checkout.new(folder)
    write(folder, {"nightshift.toml": '[[acceptance]]\nrun = "make test"', "package/code": ""})

    right = cli("add", "work", cwd=folder)
    assert f"Folder: {folder}" in right.stderr
    assert "Check: make test" in right.stderr
    assert "Folder" not in right.stdout

    below = cli("add", "work", cwd=folder / "package").stderr
    assert "Check: cd .. && make test" in below
    assert "contains your whole home folder" in cli("add", "work", cwd=private_home, expect=2).stderr
