"""The agent's commit message, the user's edit of it, and a pull request's words."""

import pytest

from nightshift_desktop.errors import BadInput
from nightshift_desktop.tasks.commit_message import split_answer
from tests.guidance.conftest import heard as heard
from tests.support.app import cli, cli_json
from tests.support.repositories import git, subjects, write


@pytest.mark.parametrize(
    ("said", "answer", "message"),
    [
        ("Done.\n\n<commit-message>\nfix: a\n\nWhy.\n</commit-message>", "Done.", "fix: a\n\nWhy."),
        ("Done.\n```\n<commit-message>a</commit-message>\n```\nMore?", "Done.\n\nMore?", "a"),
        (
            "Half.\n<commit-message>a\nNEEDS ANSWER: Which?</commit-message>",
            "Half.\n\nNEEDS ANSWER: Which?",
            "a",
        ),
        ("Half.\n<commit-message>\na\n\nCOULD NOT FINISH: no", "Half.\n\nCOULD NOT FINISH: no", "a"),
        ("<commit-message>a\x1b[31m</commit-message>", "a", "a"),
        ("Done.<commit-message> </commit-message>", "Done.", None),
        ("I read `<commit-message>` now.", "I read `<commit-message>` now.", None),
    ],
)
def test_the_message_leaves_the_answer_and_hides_no_question(said, answer, message):
    assert split_answer(said) == (answer, message)


@pytest.mark.slow
def test_the_agents_message_is_committed_with_no_extra_turn(heard, project, app):
    task = app.run("@bash touch a", "@say Made it. <commit-message>feat: add a</commit-message>")
    assert (task["answer"], len(heard)) == ("Made it.", 2)
    assert "The subjects of its latest commits are:\\n- Start" in heard[0]
    app.control("reply", task["id"], text="And b\n@bash touch b\n@say Made it too.")
    app.until(task["id"], "done")
    assert subjects(project.root, task["delivery"]["branch"]) == ["Start", "feat: add a", "And b"]
    app.post("accept", taskId=task["id"], squash=True)
    assert git(project.root, "log", "-1", "--format=%B") == "feat: add a\n\n* And b"


@pytest.mark.slow
def test_the_users_message_is_what_lands(project, bench):
    task_id = bench.run("New", {"new.txt": ""}, check=["true"])
    child = bench.run("Child", {"child.txt": ""}, after=[task_id])
    with pytest.raises(BadInput, match="empty"):
        bench.decide("edit_commit_message", task_id, " ")
    cli("message", task_id, "Wrong")
    assert cli_json("message", task_id, "--reset")["message"] == "New"
    cli("message", task_id, "-", stdin="Add new\n\n#1 needs it.\n")
    assert bench.task(task_id)["verdict"] == "passed"
    bench.decide("accept", child)
    assert subjects(project.root, "main") == ["Start", "Add new", "Child"]
    assert git(project.root, "log", "-1", "--format=%b", "main~") == "#1 needs it."


@pytest.mark.slow
def test_one_pull_request_for_all_that_passes(project, bench, remote, tmp_path):
    write(
        tmp_path, {"bin/gh": f'#!/bin/sh\n{{ echo "$@"; /bin/cat; }} > "{tmp_path}/asked"\n', "body": "Mine"}
    )
    (tmp_path / "bin/gh").chmod(0o755)
    terminal = {"PATH": str(tmp_path / "bin")}
    tasks = [bench.run(name, {name: ""}, terminal=terminal) for name in "AB"]
    bench.run("Fails", {"c": ""}, check=["test ! -f c"])
    shown = bench.decide("pr_all", str(project.root))
    assert (shown["tasks"], shown["title"], shown["pushed"]) == (tasks, "2 changes: A; B", False)

    cli("pr", "--all", "--title", "The night", "--body-file", tmp_path / "body", "--yes", cwd=project.root)

    assert subjects(remote, shown["branch"]) == ["Start", "A", "B"]
    asked = (tmp_path / "asked").read_text()
    assert "--title=The night" in asked
    assert asked.endswith("Mine")
    bench.run("D", {"D": ""})
    assert bench.decide("pr_all", str(project.root), yes=True)["branch"] == shown["branch"]
    assert git(remote, "ls-tree", "--name-only", shown["branch"], "A", "B", "c", "D").split() == [
        "A",
        "B",
        "D",
    ]
