"""A branch task as a user meets it: a real app, the commands, and shell tasks."""

import pytest

from nightshift_desktop.api import routes
from nightshift_desktop.cli import client
from tests.support.app import cli, cli_json
from tests.support.repositories import checkout_state, commit, git, subjects, write


@pytest.mark.slow
def test_from_add_to_accept(project, app):
    root = project.root
    write(root, {"other.txt": "half written"})
    before = checkout_state(root)
    added = cli("add", "echo new > new.txt", "--agent=shell", "--branch", "--check=test -f new.txt", cwd=root)
    assert "uncommitted edits are left out: other.txt" in added.stderr
    task = app.until(added.stdout.split()[0], "done")
    assert (task["verdict"], task["review"]) == ("passed", "pending")
    assert task["delivery"]["branch"] == "nightshift/echo-new-new-txt"
    assert checkout_state(root) == before
    assert app.get("diff", id=task["id"])["changes"] == [
        {"path": "new.txt", "kind": "added", "oldPath": None, "added": 1, "removed": 0}
    ]

    assert "was failing, now passes" in cli("brief", task["id"]).stdout

    assert cli_json("discard", task["id"])[0]["review"] == "discarded"
    assert git(root, "branch", "--list", "nightshift/*") == ""
    assert "Restored" in cli("restore", task["id"]).stdout
    accepted = cli("accept", "--all", cwd=root).stdout
    assert "Merged into main" in accepted
    assert f"To undo: nightshift undo {task['id']}" in accepted
    assert subjects(root, "main") == ["Start", "echo new > new.txt"]
    assert git(root, "status", "--porcelain") == " M other.txt"
    assert list(app.home.copies.iterdir()) == []

    assert "Would be undone on main" in cli("undo", task["id"], "--dry-run").stdout
    assert cli_json("undo", task["id"])[0]["files"] == ["new.txt"]
    assert subjects(root, "main") == ["Start"]


def test_accepting_all_waits_for_checks_that_take_longer_than_a_request_may(project, app, monkeypatch):
    check = "test ! -f moved || sleep 1"
    task = app.run("echo > new.txt", agent="shell", delivery="branch", check=[check])
    commit(project.root, {"moved": ""})
    monkeypatch.setattr(client, "TIME_LIMIT_S", 0.5)
    [landed] = client.call(routes.accept, all=True, cwd=str(project.root))
    assert (landed["id"], landed["ok"]) == (task["id"], True)


@pytest.mark.slow
def test_the_conversation_of_a_task_on_a_branch_is_not_offered_to_continue(project, app):
    task = cli_json("add", "@say ok", "--branch", cwd=project.root)
    assert app.until(task["id"], "done")["sessionId"]
    assert cli_json("sessions") == []
