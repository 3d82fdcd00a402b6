"""Morning as an inbox."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QPushButton, QTextEdit

from tests.support.repositories import new_repository, subjects

DECIDE = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier


@pytest.fixture
def repository(folder):
    return new_repository(folder, {"a.txt": "one\n"})


def reading(desk, task_id):
    return desk.until(lambda: desk.page.view.task.get("id") == task_id and desk.page.view)


def sections(desk):
    return {one.title: [task["id"] for task in one.tasks] for one in desk.page.list.rows.headings.values()}


@pytest.mark.slow
def test_a_night_is_reviewed_with_the_keyboard_until_nothing_is_left(desk, qtbot, repository):
    commands = ("echo two> a.txt", "echo b> b.txt", "echo c> c.txt", "echo clash> a.txt", "echo d> d.txt")
    ids = [desk.reaches(desk.add(one, delivery="branch", check=["exit 0"]), "done") for one in commands]
    first, second, third, clash, last = ids
    desk.window.show_morning()
    desk.until(lambda: desk.page.list.tasks and "4 merge cleanly" in desk.page.list.group_of(first).note)
    assert sections(desk) == {repository.name: ids}
    assert desk.window.body.sidebar.buttons["morning"].badge == "5"

    assert desk.page.list.tasks[3]["reason"] == "Conflicts with other work"
    reading(desk, first)
    desk.key(Qt.Key.Key_J)
    reading(desk, second)
    desk.shown(QPushButton, "Accept and next")
    qtbot.keyClick(desk.focus(), Qt.Key.Key_A, DECIDE)
    reading(desk, third)
    desk.key(Qt.Key.Key_J)
    reading(desk, clash)
    desk.reads('conflicts with "echo two> a.txt" in a.txt')
    qtbot.keyClick(desk.focus(), Qt.Key.Key_D, DECIDE)
    reading(desk, last)

    desk.until(lambda: desk.page.list.group_of(last).note == "3 merge cleanly and pass together.")
    qtbot.keyClick(desk.focus(), Qt.Key.Key_L, DECIDE)
    assert "echo d> d.txt" in desk.shown(QDialog).findChild(QTextEdit).toPlainText()
    desk.answer("Accept all")
    desk.reads("Nothing is left to review")
    assert subjects(repository, "main")[1:] == [commands[at] for at in (1, 0, 2, 4)]


@pytest.mark.slow
def test_a_question_comes_first_and_keeps_its_place_when_it_is_answered(desk, qtbot, repository):
    done = desk.reaches(desk.add("echo two> a.txt", delivery="branch"), "done")
    script = "@bash echo b > b.txt\n@say NEEDS ANSWER: Which one do you want?"
    asking = desk.reaches(desk.add(script, agent="dsh", delivery="branch"), "done")
    desk.call(lambda service: service.pause())
    waiting = desk.add("echo later")
    desk.window.show_morning()
    view = reading(desk, asking)
    desk.reads("It needs your answer: Which one do you want?")
    listed = {"Needs you": [asking], repository.name: [done], "Not run yet": [waiting]}
    desk.until(lambda: sections(desk) == listed)

    desk.until(lambda: view.diff.text.files)
    for key in (Qt.Key.Key_N, Qt.Key.Key_Down, Qt.Key.Key_Down, Qt.Key.Key_C):
        desk.key(key)
    qtbot.keyClicks(desk.focus(), "Just keep it")
    desk.press("Accept and next")
    desk.reads("The agent will not get them")
    desk.answer("Not now")
    view.reply.setPlainText("@bash echo c > c.txt\n@say Both.")
    desk.press("Reply with 1 comment")
    desk.until(lambda: desk.page.list.tasks[0]["status"] == "queued")
    answered = [("Answered", [asking]), (repository.name, [done]), ("Not run yet", [waiting])]
    assert (list(sections(desk).items()), view.task_id) == (answered, asking)
    assert desk.window.focusWidget() is view.sections

    desk.call(lambda service: service.cancel(waiting))
    desk.call(lambda service: service.resume())
    desk.until(lambda: [turn.role for turn in view.conversation.turns][1:] == ["answer", "reply", "answer"])
    assert view.conversation.turns[2].text.endswith("b.txt, line 1:\n> b\nJust keep it")
    desk.until(lambda: len(view.diff.text.files) == 2)
    desk.press("Only the latest changes")
    desk.until(lambda: [file.path for file in view.diff.text.files] == ["c.txt"])


def test_a_narrow_window_shows_the_inbox_or_the_task(desk):
    task_id = desk.reaches(desk.add("echo new> a.txt"), "done")
    desk.window.resize(720, 600)
    desk.window.show_morning()
    view = reading(desk, task_id)
    assert (desk.page.list.isVisible(), view.isVisible()) == (True, False)
    desk.key(Qt.Key.Key_Return)
    assert (desk.page.list.isVisible(), view.isVisible()) == (False, True)
    desk.key(Qt.Key.Key_Escape)
    assert desk.focus() is desk.page.list


def test_rows_grow_to_hold_their_whole_titles_when_the_list_narrows(desk):
    task_id = desk.reaches(
        desk.add("echo a title of many words, which one line of a list cannot hold"), "done"
    )
    desk.window.resize(720, 600)
    desk.window.show_morning()
    reading(desk, task_id)
    tasks = desk.page.list
    one_line = tasks.visualRect(tasks.currentIndex()).height()
    desk.window.resize(800, 600)
    desk.until(lambda: tasks.visualRect(tasks.currentIndex()).height() > one_line)
