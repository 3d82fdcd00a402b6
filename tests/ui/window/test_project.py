"""Notes, bases, commit messages, pull requests and ready copies, in the window."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QDialog

from nightshift_desktop.ui.window.actions import trying
from nightshift_desktop.ui.window.task_list.groups import more_area
from tests.support.repositories import git, new_repository, subjects


def with_remote(folder, tmp_path):
    new_repository(folder, {"a.txt": ""})
    git(tmp_path, "clone", "-q", "--bare", folder, "remote.git")
    git(folder, "remote", "add", "origin", tmp_path / "remote.git")
    git(folder, "fetch", "-q")
    return tmp_path / "remote.git"


@pytest.mark.slow
def test_a_reply_is_remembered_and_its_note_can_be_removed(desk, folder):
    def notes():
        return desk.call(lambda service: service.notes.of(str(folder)))["notes"]

    desk.window.show_task(desk.reaches(desk.add("@say done", agent="dsh"), "done"))
    desk.field("Reply to the agent").setPlainText("Use <b>tabs</b>")
    desk.shown(QCheckBox, "Remember for this project").click()
    desk.press("Reply")
    assert desk.until(notes) == ["Use <b>tabs</b>"]

    desk.page.view.actions_bar.runner("notes")()
    desk.field("New note").setText("Be brief")
    desk.answer("Add")
    desk.reads("Be brief")
    desk.answer("Remove")
    desk.until(lambda: notes() == ["Use <b>tabs</b>"])


def test_the_composer_starts_from_a_remote_branch(peak_desk, folder, tmp_path):
    with_remote(folder, tmp_path)
    peak_desk.page.hub.composer_wanted.emit()
    composer = peak_desk.page.composer
    composer.begin("Tidy up", folder)
    peak_desk.press("Options")
    base = peak_desk.field("Start from")
    peak_desk.until(lambda: base.findText("origin/main") > 0)
    base.setCurrentText("origin/main")
    composer.submit()
    [task] = peak_desk.until(lambda: peak_desk.link.state["queue"])
    assert (task["delivery"]["remoteBase"], task["delivery"]["base"]) == ("origin/main", "main")


@pytest.mark.slow
def test_a_night_is_reworded_tried_and_published(desk, folder, tmp_path, monkeypatch):
    def choose(text):
        tasks = desk.page.list
        group = desk.until(lambda: (found := tasks.group_of(first)) and found.more and found)
        place = more_area(group, tasks.visualRect(tasks.model().index(0, 0))).center()
        desk.qtbot.mouseClick(tasks.viewport(), Qt.MouseButton.LeftButton, pos=place)
        desk.pick(text)

    remote = with_remote(folder, tmp_path)
    opened = []
    monkeypatch.setattr(trying, "open_in_editor", lambda place, *_: opened.append(place))
    first, _ = (desk.reaches(desk.add(f"echo 1 > {name}", delivery="branch"), "done") for name in "bc")
    desk.page.hub.page_wanted.emit("morning")
    desk.until(lambda: desk.page.view.task)
    desk.page.view.actions_bar.runner("message")()
    desk.field("Commit message").setPlainText("Add b")
    desk.answer("Save")
    desk.until(lambda: desk.call(lambda service: service.branches.commit_message(first))["edited"])

    choose("Open them all in the editor")
    desk.reads("your full permissions")
    assert {"b", "c"} <= {path.name for path in opened[0].iterdir()}

    desk.window.resize(1240, 500)
    choose("One pull request for all…")
    assert desk.field("Title").cursorPosition() == 0
    sheet = desk.shown(QDialog)
    assert sheet.height() <= max(500, sheet.layout().minimumHeightForWidth(sheet.width()))
    desk.field("Title").setText("")
    desk.answer("Push")
    desk.reads("needs a title")
    desk.field("Title").setText("The night")
    desk.answer("Push")
    desk.reads("is pushed")
    assert subjects(remote, "--branches=nightshift/*") == ["Start", "Add b", "echo 1 > c"]
