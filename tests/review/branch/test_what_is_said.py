"""What the commands say of a decision, and above all how to take it back."""

from nightshift_desktop.cli.review import _undo_commands
from tests.support.app import cli, cli_json


def test_every_decision_keeps_its_way_back(project, app):
    tries = cli_json("add", "echo new > new.txt", "--agent=shell", "--tries=2", cwd=project.root)
    first, second = (app.until(task["id"], "done")["id"] for task in tries)
    assert "was not discarded" in cli("restore", first).stdout

    accepted = cli("accept", first).stdout
    assert "reset --keep" in accepted
    assert f"nightshift restore {second}" in accepted


def test_each_discarded_task_and_each_repository_has_its_own_undo():
    commands = [
        ("discarded", "nightshift restore aaaa"),
        ("discarded", "nightshift restore bbbb"),
        ("accepted", "git -C /shop reset --keep 1111"),
        ("accepted", "git -C /blog reset --keep 2222"),
        ("accepted", "git -C /shop reset --keep 3333"),
    ]
    decisions = [{"review": review, "base": "main", "undo": undo} for review, undo in commands]
    assert _undo_commands(decisions) == [undo for _, undo in commands[:4]]
