"""What the commands say of a decision, and above all how to take it back."""

import pytest

from nightshift_desktop.review.decision_words import undo_commands
from tests.support.app import cli, cli_json


@pytest.mark.slow
def test_every_decision_keeps_its_way_back(project, app):
    tries = cli_json("add", "echo new > new.txt", "--agent=shell", "--tries=2", cwd=project.root)
    first, second = (app.until(task["id"], "done")["id"] for task in tries)
    assert "was not discarded" in cli("restore", first).stdout

    accepted = cli("accept", first).stdout
    assert f"nightshift undo {first}" in accepted
    assert f"nightshift restore {second}" in accepted


def test_one_command_undoes_all_that_landed():
    decisions = [
        {"id": "aa", "review": "discarded", "undo": "nightshift restore aa"},
        {"id": "bb", "review": "accepted", "undo": "nightshift undo bb"},
        {"id": "cc", "review": "accepted", "undo": "nightshift undo cc"},
    ]
    assert undo_commands(decisions) == ["nightshift undo bb cc", "nightshift restore aa"]
