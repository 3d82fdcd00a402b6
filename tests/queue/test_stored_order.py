"""Editing a task: what was given stays, and what its folder supplied follows the folder."""

import pytest

from nightshift_desktop.store.tables import Task
from nightshift_desktop.tasks.outcomes import Outcome
from tests.support.app import cli, cli_json
from tests.support.repositories import new_repository, write


def terms_of(task):
    contract = task["contract"]
    return [one["run"] for one in contract["acceptance"]], [one["path"] for one in contract["forbidden"]]


def contract(name):
    return {"nightshift.toml": f'acceptance = {{run = "echo {name}"}}\nforbidden = {{path = "{name}.txt"}}'}


@pytest.mark.parametrize("has_order", [True, False])
def test_another_folder_brings_its_own_contract_and_the_flags_stay(bench, folder, tmp_path, has_order):
    other = tmp_path / "other"
    other.mkdir()
    write(folder, contract("a"))
    new_repository(other, contract("b"))
    task_id = bench.add("Mend it", folder, check=["echo mine"], maxCost=3)
    if not has_order:
        with bench.parts.database.writing() as session:
            session.get(Task, task_id).order = None

    assert terms_of(bench.ask("amend", task_id, {"priority": 2})) == (["echo a", "echo mine"], ["a.txt"])
    moved = bench.ask("amend", task_id, {"target": {"cwd": str(other)}})
    assert terms_of(moved) == (["echo b", "echo mine"], ["b.txt"])
    assert (moved["maxCost"], moved["priority"], moved["delivery"]["mode"]) == (3, 2, "branch")


def test_an_edit_keeps_the_contract_and_the_variables_that_the_task_was_added_with(bench, folder):
    write(folder, contract("a"))
    task = bench.ask("task", bench.add("Mend it", folder, env={"COLOUR": "red"}))
    write(folder, contract("b"))

    whole = bench.ask("edit", task["id"], task["order"] | {"prompt": "Mend it well"})
    assert (terms_of(whole), whole["environment"]) == ((["echo a"], ["a.txt"]), ["COLOUR"])
    assert "red" not in str(whole["order"].get("env"))
    assert terms_of(bench.ask("amend", task["id"], {"check": []})) == ([], ["a.txt"])


def test_an_edit_keeps_what_a_retry_changed(bench, folder):
    task_id = bench.add("Mend it", folder, maxCost=3)
    bench.ask("cancel", task_id)
    bench.ask("retry", task_id, max_cost=9)
    assert bench.ask("amend", task_id, {"prompt": "Mend it well"})["maxCost"] == 9


def test_several_tasks_are_edited_at_once_and_an_id_is_never_a_prompt(bench, folder):
    first, second = (bench.add(prompt, folder) for prompt in ("First", "Second"))
    tasks = cli_json("edit", first, second, "--check", "echo new")
    assert [(task["prompt"], terms_of(task)[0]) for task in tasks] == [
        ("First", ["echo new"]),
        ("Second", ["echo new"]),
    ]

    assert "no task" in cli("edit", first, "e000", "--priority", "5", expect=2).stderr
    assert bench.ask("task", first)["priority"] == 0
    assert cli_json("edit", first, "fade")["prompt"] == "fade"

    bench.end(first, bench.claim(first), Outcome.COMPLETED)
    assert "a reply goes to one task" in cli("reply", first, second, expect=2).stderr
