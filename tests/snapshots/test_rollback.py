import os
import shutil

import pytest

from nightshift_desktop.errors import NotFound
from nightshift_desktop.snapshots import coverage
from nightshift_desktop.snapshots.history import History
from nightshift_desktop.snapshots.restore import Restorer
from tests.snapshots.folders import attempt, changed, contents, posix_only, texts, write


def test_a_plan_changes_nothing_and_failed_work_stays_reachable(history, folder):
    write(folder, {"edited": "old", "gone": "old"})
    with attempt(history) as start:
        write(folder, {"edited": "task", "new": "task"})
        (folder / "gone").unlink()
    failed = contents(folder)
    assert history.plan_rollback(start.id[:6]).to_json() == {
        "to": start.id,
        "steps": [
            {"path": "edited", "action": "restore"},
            {"path": "gone", "action": "restore"},
            {"path": "new", "action": "delete"},
        ],
        "conflicts": [],
        "undo": None,
    }
    assert contents(folder) == failed
    _, end = history.snapshots()

    history.rollback()
    assert (texts(folder), changed(history)) == ({"edited": "old", "gone": "old"}, {})
    history.rollback(end.id)
    assert contents(folder) == failed
    assert changed(history) == {"edited": "modified", "gone": "deleted", "new": "added"}


def test_what_both_changed_is_overwritten_only_when_asked(history, folder):
    write(folder, {"both": "old", "mine": "old"})
    with attempt(history):
        write(folder, {"both": "task", "new/task": "task"})
    write(folder, {"both": "user", "mine": "user", "new/user": "user"})

    assert history.rollback().conflicts == ["both"]
    assert texts(folder) == {"both": "user", "mine": "user", "new/user": "user"}
    assert changed(history) == {"both": "modified"}
    undo = history.rollback(overwrite_conflicts=True).undo
    assert texts(folder) == {"both": "old", "mine": "user", "new/user": "user"}
    history.rollback(undo)
    assert texts(folder)["both"] == "user"
    assert history.plan_rollback().conflicts == ["both"]


def test_edits_between_attempts_are_the_users(history, folder):
    write(folder, dict.fromkeys(["mine", "then task", "sandwich"], "old"))
    with attempt(history):
        write(folder, {"sandwich": "task"})
    write(folder, dict.fromkeys(["mine", "then task", "sandwich"], "user"))
    with attempt(history):
        write(folder, {"then task": "task", "sandwich": "user, task"})

    assert set(changed(history)) == {"then task", "sandwich"}
    assert history.rollback().conflicts == ["sandwich"]
    assert texts(folder) == {"mine": "user", "then task": "user", "sandwich": "user, task"}


def test_a_change_that_the_user_undid_is_no_conflict(history, folder):
    with attempt(history):
        write(folder, {"new": "task"})
    (folder / "new").unlink()
    plan = history.rollback()
    assert (plan.steps, plan.conflicts, changed(history)) == ([], [], {})


def test_an_open_attempt_goes_on_after_rolling_back_one_step(history, folder):
    history.take("start")
    write(folder, {"good": "1"})
    step = history.take("step", "risky")
    write(folder, {"good": "2", "bad": "1"})
    history.rollback(step.id)
    write(folder, {"later": "1"})
    assert texts(folder) == {"good": "1", "later": "1"}
    assert changed(history) == {"good": "added", "later": "added"}
    history.rollback()
    assert (contents(folder), changed(history)) == ({}, {})


@posix_only
@pytest.mark.parametrize("by_user", [False, True])
def test_nothing_is_written_through_a_link(history, folder, tmp_path, by_user):
    outside = tmp_path / "outside"
    write(outside, {"a": "outside", "soft": "outside", "hard": "outside"})
    write(folder, {"src/a": "old", "soft": "old", "hard": "old"})
    (folder / "src").chmod(0o700)
    before, untouched = contents(folder), contents(outside)
    history.take("start")
    for name in ("src/a", "soft", "hard"):
        (folder / name).unlink()
    if by_user:
        history.take("end")
    (folder / "src").rmdir()
    (folder / "src").symlink_to(outside)
    (folder / "soft").symlink_to(outside / "soft")
    (folder / "hard").hardlink_to(outside / "hard")

    assert history.rollback().conflicts == (["hard", "soft", "src/a"] if by_user else [])
    history.rollback(overwrite_conflicts=True)
    assert (contents(folder), contents(outside)) == (before, untouched)


@posix_only
def test_what_changes_while_the_rollback_runs_is_left_alone(history, folder, tmp_path, monkeypatch):
    write(folder, {"a": "old", "src/b": "old"})
    with attempt(history):
        write(folder, {"a": "task", "src/b": "task"})
    apply = Restorer.apply

    def user_is_quicker(*arguments):
        write(folder, {"a": "user"})
        (folder / "src").rename(tmp_path / "moved")
        (folder / "src").symlink_to(tmp_path / "moved")
        return apply(*arguments)

    monkeypatch.setattr(Restorer, "apply", user_is_quicker)
    assert history.rollback().conflicts == ["a", "src/b"]
    assert (texts(folder), texts(tmp_path / "moved")) == ({"a": "user"}, {"b": "task"})


@posix_only
def test_read_only_folders_are_restored(history, folder):
    write(folder, {"locked/a": "old"})
    (folder / "locked").chmod(0o555)
    before = contents(folder)
    with attempt(history):
        (folder / "locked").chmod(0o755)
        shutil.rmtree(folder / "locked")
    history.rollback()
    assert contents(folder) == before


def test_what_was_left_out_is_never_deleted(root, folder, monkeypatch):
    monkeypatch.setattr(coverage, "MAX_FILE_BYTES", 10)
    history = History(root, folder, "run", ["data/"])
    write(folder, {"Cargo.toml": "", "target/app": "built", "shrinks": "x" * 20, "grows": "x"})
    kept = {"data/set": "1", "new/node_modules/m": "1", "big": "x" * 20, "shrinks": "x", "grows": "x" * 20}
    with attempt(history):
        # Without Cargo.toml, target/ is captured and would look like the task's work.
        (folder / "Cargo.toml").unlink()
        write(folder, {**kept, "new/code": "task"})

    assert history.rollback(overwrite_conflicts=True).conflicts == ["grows"]
    assert texts(folder) == {**kept, "Cargo.toml": "", "target/app": "built"}
    assert changed(history) == {"grows": "modified"}
    assert "No longer in the snapshots" in history.patch()


def test_a_folder_that_came_to_look_rebuildable_is_still_restored(history, folder):
    write(folder, {"build/script": "old"})
    with attempt(history):
        write(folder, {"build/CMakeCache.txt": ""})
        history.take("step")
        shutil.rmtree(folder / "build")
    history.rollback()
    assert texts(folder) == {"build/script": "old"}


def test_the_folder_itself_comes_back(history, folder):
    large = os.urandom(2 * 1024**2 + 1)
    write(folder, {"large": large, "one chunk": large[: 1024**2], "empty": "", "crlf": "a\r\n"})
    before = contents(folder)
    with attempt(history):
        shutil.rmtree(folder)
    history.rollback()
    assert contents(folder) == before


def test_an_unknown_snapshot_is_refused(history):
    with pytest.raises(NotFound, match="no snapshots"):
        history.rollback()
    history.take("start")
    for wrong in ("", "xyz"):
        with pytest.raises(NotFound):
            history.rollback(wrong)
    assert len(history.snapshots()) == 1
