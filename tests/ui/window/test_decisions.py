"""Deciding about a branch from its page, on a real repository."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QPushButton, QTextEdit

from tests.support.repositories import git, new_repository


@pytest.fixture
def repository(folder):
    return new_repository(folder, {"a.txt": "one\n"})


def opened(desk, command, ends="done", **options):
    task_id = desk.reaches(desk.add(command, delivery="branch", **options), ends)
    desk.window.show_task(task_id)
    desk.until(lambda: desk.page.view.diff.text.files)
    return task_id


@pytest.mark.slow
def test_a_file_is_left_out_and_the_rest_is_discarded_brought_back_and_accepted(desk, repository):
    task_id = opened(desk, "echo two> a.txt && echo junk> b.txt", check=["git grep -q two"])
    desk.reads("Done, proven")
    for key in (Qt.Key.Key_N, Qt.Key.Key_N, Qt.Key.Key_X):
        desk.key(key)
    desk.until(lambda: desk.task(task_id)["delivery"]["leftOut"] == ["b.txt"])
    desk.press("Discard")
    desk.reads("Discarded: echo two")
    assert git(repository, "branch", "--list", "nightshift/*") == ""
    desk.shown(QPushButton, "Restore")
    desk.press("Undo")
    desk.press("Accept")
    desk.reads("Merged into main")
    assert (repository / "a.txt").read_text().strip() == "two"
    assert not (repository / "b.txt").exists()


def test_failed_work_lands_only_after_a_question_and_a_refusal_says_why(desk, repository):
    opened(desk, "echo two> a.txt && exit 1", ends="failed")
    (repository / "a.txt").write_text("my own edit")
    desk.press("Accept")
    desk.reads("uncommitted edits in a.txt")
    assert (repository / "a.txt").read_text() == "my own edit"
    git(repository, "restore", "a.txt")
    desk.press("Accept")
    desk.reads("Accept it anyway?")
    desk.answer("Accept")
    desk.reads("Merged into main")


@pytest.mark.slow
def test_work_that_breaks_the_base_lands_only_when_the_user_insists_and_can_be_undone(desk, repository):
    opened(desk, "echo two> a.txt", ends="failed", check=["git grep -q one"])
    desk.press("Accept")
    desk.reads("`git grep -q one` fails")
    desk.answer("Accept")
    desk.reads("Merged into main")
    desk.press("Undo the accept…")
    assert "a.txt" in desk.shown(QDialog).findChild(QTextEdit).toPlainText()
    desk.answer("Undo")
    desk.reads("Undone on main")
    assert (repository / "a.txt").read_text() == "one\n"


@pytest.mark.slow
def test_nothing_is_pushed_until_what_will_be_published_has_been_shown(desk, repository, tmp_path):
    remote = tmp_path / "remote.git"
    git(tmp_path, "clone", "-q", "--bare", repository, remote)
    git(repository, "remote", "add", "origin", remote)
    opened(desk, "echo two> a.txt")
    desk.key(Qt.Key.Key_P)
    assert "a.txt" in desk.shown(QDialog).findChild(QTextEdit).toPlainText()
    assert git(remote, "branch", "--list", "nightshift/*") == ""
    desk.answer("Push")
    desk.reads("is pushed")
    assert git(remote, "branch", "--list", "nightshift/*")
