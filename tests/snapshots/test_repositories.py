import os

import pytest

from tests.snapshots.folders import attempt, changed, commit, contents, git, write


def refresh_index(folder):
    before = (folder / ".git/index").read_bytes()
    earlier = (folder / "a").stat().st_mtime - 100
    os.utime(folder / "a", (earlier, earlier))
    git(folder, "status")
    assert (folder / ".git/index").read_bytes() != before


def test_a_snapshot_touches_nothing_and_holds_what_git_would_not(history, folder):
    commit(folder, {".gitignore": ".env\n", ".gitattributes": "* text eol=lf\n"})
    write(folder, {".env": "secret\r\n"})
    before = contents(folder)
    with attempt(history):
        assert contents(folder) == before
        (folder / ".env").unlink()
    history.rollback()
    assert contents(folder) == before


def test_a_refreshed_index_is_no_change_but_a_staged_file_is(history, folder):
    commit(folder, {"a": "old"})
    write(folder, {"b": "untracked"})
    history.take("start")
    refresh_index(folder)
    assert changed(history) == {}
    git(folder, "add", "b")
    assert changed(history) == {".git": "modified"}


@pytest.mark.parametrize("place", ["", "nested/"])
def test_commits_are_undone_though_the_user_ran_git_status(history, folder, place):
    commit(folder / place, {"a": "old"})
    before = git(folder / place, "log", "--all")
    with attempt(history):
        commit(folder / place, {"a": "task"})
        git(folder / place, "gc")
    refresh_index(folder / place)
    assert changed(history) == {f"{place}.git": "modified", f"{place}a": "modified"}
    assert history.rollback().conflicts == []
    assert (git(folder / place, "log", "--all"), changed(history)) == (before, {})
    assert git(folder / place, "status", "--short") == ""


def test_a_branch_that_the_user_made_since_is_no_conflict(history, folder):
    commit(folder, {"a": "old"})
    with attempt(history):
        commit(folder, {"a": "task"})
    git(folder, "branch", "mine")
    assert history.rollback().conflicts == []
    assert (git(folder, "show", "HEAD:a"), git(folder, "show", "mine:a")) == ("old", "task")
