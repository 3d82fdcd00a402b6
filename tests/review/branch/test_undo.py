"""`undo`: taking accepted work out of its base again."""

import pytest

from nightshift_desktop.errors import WrongState
from nightshift_desktop.git.repository import Repository
from nightshift_desktop.review import landing
from nightshift_desktop.store.database import Database
from tests.support.kills import Killed, dying_after
from tests.support.repositories import commit, files_changed, git, subjects, write


def accepted(bench, title, files, **order):
    task_id = bench.run(title, files, **order)
    bench.decide("accept", task_id)
    return task_id


@pytest.mark.slow
@pytest.mark.parametrize("checked_out", [True, False])
def test_the_last_landing_leaves_no_trace(project, bench, checked_out):
    before = git(project.root, "rev-parse", "main")
    task_id = bench.run("New", {"new.txt": ""}, check=["true"])
    if not checked_out:
        git(project.root, "switch", "-qc", "side")
    write(project.root, {"other.txt": "edited", "staged.txt": ""})
    git(project.root, "add", "staged.txt")
    assert bench.decide("accept", task_id)[0]["undo"] == f"nightshift undo {task_id}"

    [undone] = bench.decide("undo", [task_id])

    assert (undone["review"], undone["files"]) == ("pending", ["new.txt"])
    assert git(project.root, "rev-parse", "main") == before
    assert git(project.root, "status", "--porcelain") == " M other.txt\nA  staged.txt"
    assert (bench.task(task_id)["review"], bench.task(task_id)["verdict"]) == ("pending", "passed")


@pytest.mark.slow
@pytest.mark.parametrize("squash", [False, True])
def test_a_later_commit_stays_and_the_work_can_land_again(project, bench, squash):
    task_id = bench.run("New", {"new.txt": "", "junk.txt": ""})
    bench.decide("leave_out", task_id, ["junk.txt"])
    bench.decide("accept", task_id, squash)
    mine = commit(project.root, {"mine.txt": ""}, "Mine")

    bench.decide("undo", [task_id])

    assert git(project.root, "rev-parse", "main~") == mine
    assert not (project.root / "new.txt").exists()
    assert bench.task(task_id)["review"] == "pending"
    assert len(bench.ask("diff", task_id)["changes"]) == 2
    assert bench.decide("accept", task_id)[0]["files"] == ["new.txt"]


def test_accepting_all_does_not_bring_back_what_was_undone(project, bench):
    task_id = accepted(bench, "New", {"new.txt": ""})
    bench.decide("undo", [task_id])

    [skipped] = bench.decide("accept_all", str(project.root))

    assert "undid" in skipped["reason"]
    assert subjects(project.root, "main") == ["Start"]


def test_what_was_pushed_is_reverted(project, bench, remote):
    task_id = accepted(bench, "New", {"new.txt": ""})
    git(project.root, "push", "-q")
    bench.decide("undo", [task_id])
    assert subjects(project.root, "main") == ["Start", "New", 'Revert "New"']
    assert bench.task(task_id)["review"] == "pending"


@pytest.mark.slow
def test_tasks_that_build_on_it_come_out_too(project, bench):
    parent = bench.run("Parent", {"a": "1\n"})
    child = accepted(bench, "Child", {"a": "2\n"}, after=[parent])
    other = accepted(bench, "Other", {"b": ""})

    assert [one["id"] for one in bench.decide("undo", [parent])] == [parent, child]

    assert bench.task(other)["review"] == "accepted"
    assert not (project.root / "a").exists()
    assert [one["id"] for one in bench.decide("accept", child)] == [parent, child]
    assert (project.root / "a").read_text() == "2\n"


@pytest.mark.parametrize("is_committed", [True, False])
def test_nothing_is_undone_under_a_later_edit_of_the_same_lines(project, bench, is_committed):
    task_id = accepted(bench, "Edit", project.edited(n1="task"))
    (commit if is_committed else write)(project.root, project.edited(n1="mine"))
    [refused] = bench.decide("undo", [task_id])
    assert not refused["ok"]
    assert "notes.txt" in refused["reason"]
    assert (project.root / "notes.txt").read_text().startswith("mine")
    assert bench.task(task_id)["review"] == "accepted"


def test_work_that_was_merged_by_hand(project, bench):
    task_id = bench.run("New", {"new.txt": ""})
    commit(project.root, {"mine.txt": ""})
    git(project.root, "merge", "-q", "--no-edit", "nightshift/new")
    bench.decide("notice")
    bench.decide("undo", [task_id])
    assert files_changed(project.root, "main~", "main") == ["new.txt"]
    assert bench.task(task_id)["review"] == "pending"


def test_work_in_place_goes_back_into_review(project, bench):
    task_id = accepted(bench, "New", {"new.txt": ""}, delivery="in-place")
    assert bench.decide("undo", [task_id])[0]["review"] == "pending"
    assert (project.root / "new.txt").exists()
    assert "is not accepted" in bench.decide("undo", [task_id])[0]["reason"]


@pytest.mark.slow
@pytest.mark.parametrize("command", [("reset", "-q", "--hard", "HEAD~"), ("revert", "--no-edit", "HEAD")])
def test_a_child_does_not_land_without_a_parent_that_git_took_out(project, bench, command):
    parent = bench.run("Parent", {"a": ""})
    child = bench.run("Child", {"b": ""}, after=[parent])
    bench.decide("accept", parent)
    git(project.root, *command)

    assert bench.decide("accept_all", str(project.root)) == []
    with pytest.raises(WrongState, match=f"nightshift restore {parent}"):
        bench.decide("accept", child)
    bench.decide("restore", parent)
    assert [one["files"] for one in bench.decide("accept", child)] == [["a"], ["b"]]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("last_step", "is_last_landing"),
    [
        ((landing, "carry_out"), True),
        ((Repository, "move_branch"), True),
        ((Repository, "move_branch"), False),
    ],
)
def test_an_undo_that_is_killed_after_the_base_moved_is_finished(
    project, bench, monkeypatch, last_step, is_last_landing
):
    task_id = accepted(bench, "New", {"new.txt": ""})
    if not is_last_landing:
        commit(project.root, {"mine.txt": ""}, "Mine")
    with monkeypatch.context() as patch, pytest.raises(Killed):
        dying_after(patch, *last_step)
        bench.decide("undo", [task_id])
    monkeypatch.setenv("GIT_COMMITTER_NAME", "So that no commit is made twice by chance")

    assert bench.task(task_id)["review"] == "pending"
    assert subjects(project.root, "main")[-1] == ("Start" if is_last_landing else 'Revert "New"')
    assert list(project.repository.branches()) == ["main", "nightshift/new"]
    assert bench.decide("accept", task_id)[0]["files"] == ["new.txt"]


@pytest.mark.slow
def test_a_power_cut_in_an_undo_puts_the_files_back_and_leaves_no_lock(project, bench, monkeypatch):
    task_id = accepted(bench, "New", {"new.txt": "", "newer.txt": ""})
    with monkeypatch.context() as patch, pytest.raises(Killed):
        dying_after(patch, Database, "set_mark")
        bench.decide("undo", [task_id])
    write(project.root, {"new.txt": None, ".git/index.lock": ""})

    assert bench.task(task_id)["review"] == "accepted"
    assert git(project.root, "status", "--porcelain") == ""
    assert bench.decide("undo", [task_id])[0]["ok"]

    write(project.root, {".git/packed-refs.lock": "", ".git/refs/heads/nightshift/new.lock": ""})
    assert bench.decide("accept", task_id)[0]["ok"]
    assert list(project.repository.branches()) == ["main"]
