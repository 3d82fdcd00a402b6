"""Replies, cancels and the user's own git commands, where they meet a branch at an awkward moment."""

from nightshift_desktop.copies.private_copy import PrivateCopy
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.tasks.outcomes import Outcome
from tests.support.repositories import commit, git


def test_accepting_a_child_does_not_land_later_work_of_its_accepted_parent(bench):
    parent = bench.run("Parent", {"one": "1\n"})
    child = bench.run("Child", {"two": "2\n"}, after=[parent])
    bench.decide("accept", parent)
    bench.ask("reply", parent, "One more thing")
    bench.play(parent, {"unreviewed": "3\n"})

    assert [one["id"] for one in bench.decide("accept", child)] == [child]
    assert (bench.folder / "two").exists()
    assert not (bench.folder / "unreviewed").exists()
    assert bench.task(parent)["review"] == "pending"


def test_cancelling_a_reply_to_landed_work_leaves_it_accepted(bench):
    task_id = bench.run("Work", {"one": "1\n"})
    bench.decide("accept", task_id)
    bench.ask("reply", task_id, "One more thing")
    bench.ask("cancel", task_id)

    assert bench.task(task_id)["review"] == "accepted"


def test_a_cancelled_reply_keeps_its_work_when_the_branch_was_merged_meanwhile(bench):
    task_id = bench.run("Work", {"one": "1\n"})
    name = bench.store.get(task_id).branch.name
    bench.ask("reply", task_id, "One more thing")
    bench.play(task_id, {"two": "2\n"}, Outcome.PAUSED_FOR_PEAK)
    git(bench.folder, "merge", "--quiet", "--ff-only", name)
    bench.ask("cancel", task_id)
    bench.decide("notice")
    bench.decide("tidy")

    assert bench.task(task_id)["review"] == "pending"
    assert git(bench.folder, "show", f"{name}:two") == "2"


def test_the_user_decides_whether_one_side_of_a_binary_conflict_may_win(bench, monkeypatch):
    commit(bench.folder, {"logo": b"\0first"})
    task_id = bench.run("Draw", {"logo": b"\0the task's"})
    commit(bench.folder, {"logo": b"\0the user's"})
    bench.decide("update", task_id)

    def keep_it(folder, _):
        git(folder, "add", "logo")

    monkeypatch.setattr("tests.support.branch_bench.write", keep_it)
    bench.play(task_id, {})
    _, offered_command, _ = bench.task(task_id)["warnings"][-1].split("`")
    git(bench.folder, *offered_command.split()[1:])
    bench.decide("accept", task_id)

    assert (bench.folder / "logo").read_bytes() == b"\0the task's"


def test_accept_all_tries_again_after_passing_trouble(bench, monkeypatch):
    bench.run("Work", {"one": "1\n"}, check=["git status"])
    commit(bench.folder, {"other": "2\n"})

    def full_disk(*_):
        raise NightshiftError("The disk is full.")

    with monkeypatch.context() as patch:
        patch.setattr(PrivateCopy, "_require_space", full_disk)
        assert [one["ok"] for one in bench.decide("accept_all", str(bench.folder))] == [False]

    assert [one["ok"] for one in bench.decide("accept_all", str(bench.folder))] == [True]


def test_an_edit_keeps_a_reply_that_is_still_unheard(bench):
    task_id = bench.queue("Work")
    bench.ask("cancel", task_id)
    bench.ask("reply", task_id, "Use tabs")
    bench.ask("amend", task_id, {"prompt": "Other work"})

    assert bench.next_words(task_id).startswith("Other work\n\nUse tabs")
