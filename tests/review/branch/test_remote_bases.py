"""Tasks that start from a remote branch, and bases that are behind theirs."""

import pytest

from nightshift_desktop.errors import BadInput
from tests.support.repositories import commit, git, subjects


@pytest.fixture
def push_from_elsewhere(remote, tmp_path):
    git(tmp_path, "clone", "-q", "--branch=main", remote, "elsewhere")
    git(tmp_path / "elsewhere", "config", "user.name", "Another")
    git(tmp_path / "elsewhere", "config", "user.email", "another@example.org")

    def push(branch="main"):
        commit(tmp_path / "elsewhere", {"theirs.txt": branch}, "Theirs")
        git(tmp_path / "elsewhere", "push", "-q", "origin", f"HEAD:{branch}")

    return push


@pytest.mark.slow
def test_it_is_fetched_and_lands_on_the_tracking_branch(project, bench, push_from_elsewhere):
    local = bench.run("Local", {"local.txt": ""})
    task_id = bench.queue("New", base="origin/main", check=["test -f theirs.txt"])
    child = bench.queue("Child", after=[task_id])
    push_from_elsewhere()
    bench.play(task_id, {"new.txt": ""})
    bench.play(child, {"child.txt": ""})
    assert subjects(project.root, "main") == ["Start"]

    decisions = bench.decide("accept_all", str(project.root))

    assert [one["files"] for one in decisions] == [["local.txt"], ["new.txt"], ["child.txt"]]
    assert subjects(project.root, "main") == ["Start", "Theirs", "Local", "New", "Child"]
    bench.decide("undo", [local, task_id])
    assert subjects(project.root, "main") == ["Start", "Theirs"]


def test_a_failed_fetch_uses_the_last_known_tip_and_says_so(project, bench, remote, tmp_path):
    remote.rename(tmp_path / "away")
    task = bench.task(bench.run("New", {"new.txt": ""}, base="origin/main"))
    assert task["delivery"]["start"] == git(project.root, "rev-parse", "origin/main")
    assert "origin/main could not be fetched" in task["warnings"][0]


def test_a_branch_that_is_only_on_the_remote(project, bench, push_from_elsewhere):
    push_from_elsewhere("next")
    with pytest.raises(BadInput, match="git fetch"):
        bench.queue("New", base="origin/next")
    git(project.root, "fetch", "-q")
    task_id = bench.queue("New", base="origin/next")
    assert bench.ask("amend", task_id, {"priority": 1})["delivery"]["remoteBase"] == "origin/next"
    bench.decide("accept", bench.play(task_id, {"new.txt": ""}))
    assert subjects(project.root, "next") == ["Start", "Theirs", "New"]


def test_a_base_that_is_behind_is_warned_of(project, bench, push_from_elsewhere):
    push_from_elsewhere()
    git(project.root, "fetch", "-q")
    stale = bench.queue("Stale")
    assert "main is behind origin/main" in bench.task(stale)["warnings"][0]
    assert bench.task(bench.queue("Fresh", base="origin/main"))["warnings"] == []
    assert [one["taskIds"] for one in bench.ask("tonight")["findings"] if one["check"] == "base"] == [[stale]]


def test_a_pull_request_takes_no_local_commit_along(project, bench, push_from_elsewhere):
    push_from_elsewhere()
    commit(project.root, {"private.txt": ""}, "Not pushed")
    assert bench.decide("pr", bench.run("New", {"new.txt": ""}, base="origin/main"))["commits"] == ["New"]
