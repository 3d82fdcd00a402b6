import itertools
import os
import shutil
import time

import pytest

from nightshift_desktop.snapshots import authorship, restore
from nightshift_desktop.snapshots.history import History
from tests.snapshots.folders import attempt, changed, contents, texts, write


class Killed(BaseException):
    pass


def killed_at(count, monkeypatch, action):
    """Stop before the count-th rename or removal. False if the action has fewer."""
    calls = itertools.count()

    def dying(function):
        def call(*arguments):
            if next(calls) == count:
                raise Killed
            return function(*arguments)

        return call

    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", dying(os.replace))
        patch.setattr(restore, "_remove", dying(restore._remove))
        try:
            action()
        except Killed:
            return True
    return False


@pytest.mark.parametrize("ending", ["finish", "undo"])
def test_a_rollback_killed_at_any_point(root, tmp_path, monkeypatch, ending):
    for count in itertools.count():
        folder = tmp_path / str(count)
        write(folder, {"both": "old", "swap/a": "old", ".git/HEAD": "old", ".git/refs/x": "old"})
        before, history = contents(folder), History(root, folder, "run")
        with attempt(history):
            shutil.rmtree(folder / "swap")
            shutil.rmtree(folder / ".git/refs")
            write(folder, dict.fromkeys(["both", "swap", ".git/HEAD", ".git/new"], "task"))
        write(folder, {"both": "user"})
        morning = contents(folder)
        if not killed_at(count, monkeypatch, lambda h=history: h.rollback(overwrite_conflicts=True)):
            break

        assert history.interrupted_rollback()
        undo = history.snapshots()[-1].id
        if ending == "finish":
            plan = history.rollback()
            assert (plan.conflicts, plan.undo, contents(folder), changed(history)) == ([], undo, before, {})
        assert history.rollback(undo).conflicts == []
        assert contents(folder) == morning
        assert not history.interrupted_rollback()
    assert count > 10


def test_finishing_keeps_its_goal_and_what_the_user_did_meanwhile(history, folder, monkeypatch):
    history.take("start")
    write(folder, dict.fromkeys("abc", "step"))
    step = history.take("step")
    write(folder, dict.fromkeys("abc", "end"))
    history.take("end")
    assert killed_at(2, monkeypatch, lambda: history.rollback(step.id, overwrite_conflicts=True))
    write(folder, {"c": "user"})
    assert history.rollback().conflicts == ["c"]
    assert texts(folder) == {"a": "step", "b": "step", "c": "user"}


def test_edits_after_the_run_died_are_the_users(history, folder, monkeypatch):
    monkeypatch.setattr(authorship, "CLEARLY_LATER_S", 0.02)
    write(folder, dict.fromkeys(["task", "user", "both", "gone", ".git/a", ".git/b"], "old"))
    write(folder.parent, {"moved in": "user"})
    history.take("start")
    write(folder, {"both": "task"})
    history.take("step")
    write(folder, {"task": "task", ".git/a": "task"})
    (folder / "gone").unlink()
    last_alive = time.time()
    time.sleep(0.1)
    write(folder, dict.fromkeys(["user", "both", ".git/b"], "user"))
    if os.name == "posix":
        (folder.parent / "moved in").rename(folder / "moved in")
    history.take("end", last_alive=last_alive)

    assert set(changed(history)) == {"task", "both", "gone", ".git"}
    plan = history.rollback()
    assert ([step.path for step in plan.steps], plan.conflicts) == (["gone", "task"], [".git", "both"])
