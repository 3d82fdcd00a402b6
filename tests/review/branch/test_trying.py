"""Trying a task's work in a ready copy, and mending it by hand."""

import os
from pathlib import Path

import pytest

from nightshift_desktop.errors import WrongState
from tests.support.app import cli
from tests.support.repositories import commit, git, subjects, write


def copy_of(bench, task_id):
    return Path(bench.decide("try_task", task_id)["folder"])


@pytest.mark.slow
def test_a_correction_lands_and_uncommitted_edits_stop_the_accept(project, bench, home):
    task_id = bench.run("New", {"new.txt": "teh work"}, check=["grep -q work new.txt"])
    copy = Path(bench.decide("checkout", task_id))
    write(copy, {"new.txt": "the work", "mine.log": "kept"})
    with pytest.raises(WrongState, match=r"not committed: new\.txt"):
        bench.decide("accept", task_id)
    assert "not committed" in bench.decide("accept_all", str(project.root))[0]["reason"]

    git(copy, "commit", "-qam", "Mend a word")
    bench.decide("accept", task_id)

    assert (project.root / "new.txt").read_text() == "the work"
    assert subjects(project.root, "main") == ["Start", "New", "Mend a word"]
    assert os.listdir(home.copies) == []
    assert bench.task(task_id)["keptFiles"] == ["tried/mine.log"]


@pytest.mark.slow
def test_a_correction_is_checked_again(bench):
    task_id = bench.run("New", {"new.txt": "work"}, check=["grep -q work new.txt"])
    commit(copy_of(bench, task_id), {"new.txt": "broken"})
    with pytest.raises(WrongState, match="fails"):
        bench.decide("accept", task_id)
    assert bench.decide("take_corrections", task_id)["verdict"] == "failed"


@pytest.mark.slow
def test_an_amend_joins_a_branch_that_has_moved_and_a_conflict_loses_nothing(project, bench):
    task_id = bench.run("New", {"new.txt": "1", "more.txt": "1"})
    copy = copy_of(bench, task_id)
    bench.ask("retry", task_id)
    bench.play(task_id, {"new.txt": "1", "more.txt": "2"})
    write(copy, {"new.txt": "mine"})
    git(copy, "commit", "-qa", "--amend", "--no-edit")
    tip = bench.task(task_id)["delivery"]["commit"]
    assert [git(project.root, "show", f"{tip}:{name}") for name in ("new.txt", "more.txt")] == ["mine", "2"]

    commit(copy, {"more.txt": "3"})
    with pytest.raises(WrongState, match="could not be added"):
        bench.decide("accept", task_id)
    assert "have edited it" in bench.decide("discard", task_id)["warning"]
    assert (copy / "more.txt").read_text() == "3"


@pytest.mark.slow
def test_try_runs_a_command_in_one_task_or_in_all(project, bench, home):
    write(project.root, {"node_modules/dep": "installed "})
    first = bench.run("A", {"a.txt": "a"}, setup="echo built > made.txt")
    second = bench.run("B", {"b.txt": "b"})

    tried = cli("try", first, "--", "sh", "-c", "cat node_modules/dep made.txt; exit 7", expect=7)
    assert tried.stdout == "installed built\n"
    assert "your full permissions" in tried.stderr
    mended = cli("try", second, "--", "sh", "-c", "echo c > b.txt; git commit -qam Mend")
    assert "added to the task's branch" in mended.stdout
    assert cli("try", "--all", "--", "cat", "a.txt", "b.txt", cwd=project.root).stdout == "ac\n"

    cli("accept", "--all", cwd=project.root)
    assert os.listdir(home.copies) == []
    assert "no branch that is waiting" in cli("try", first, expect=None).stderr
