"""Where things stand on a task's page."""

import pytest
from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtWidgets import QPushButton

from nightshift_desktop.ui.window.task.commits import Commits
from nightshift_desktop.ui.window.task.conversation import Message, Turn, opening
from tests.support.repositories import new_repository

SUMMARY = "I changed the parser. " * 80


@pytest.fixture
def repository(folder):
    return new_repository(folder, {"a.txt": "one\n"})


def reading(desk, task_id):
    desk.page.list.choose(task_id)
    return desk.until(lambda: desk.page.view.task.get("id") == task_id and desk.page.view)


def place_of(desk, text):
    button = desk.shown(QPushButton, text, within=desk.page.view.actions_bar)
    button.parentWidget().layout().activate()
    return QRect(button.mapTo(desk.window, QPoint()), button.size())


@pytest.mark.slow
def test_discarding_and_accepting_keep_their_places_on_every_kind_of_task(desk, repository):
    done = desk.reaches(desk.add("echo b> b.txt", delivery="branch"), "done")
    failed = desk.reaches(desk.add("echo c> c.txt && exit 1", delivery="branch"), "failed")
    script = "@bash echo d > d.txt\n@say NEEDS ANSWER: Which?"
    asking = desk.reaches(desk.add(script, agent="dsh", delivery="branch"), "done")
    in_place = desk.reaches(desk.add("echo e> e.txt"), "done")
    desk.window.resize(1280, 800)
    desk.window.show_morning()
    desk.until(lambda: len(desk.page.list.tasks) == 4)
    places = []
    for task_id in (done, failed, asking, in_place):
        reading(desk, task_id)
        refusal = "Roll back…" if task_id == in_place else "Discard"
        places.append((place_of(desk, refusal), place_of(desk, "Accept and next")))
    assert places == [places[0]] * 4
    assert places[0][0].right() < places[0][1].left()


@pytest.mark.slow
def test_the_summary_and_the_files_are_on_the_first_screen(desk, repository):
    rules = "Keep to the house style.\n" * 30
    script = f"Mend the parser\n{rules}@bash for n in 1 2 3 4; do echo x > $n.txt; done\n@say {SUMMARY}"
    task_id = desk.reaches(desk.add(script, agent="dsh", delivery="branch", check=["exit 0"]), "done")
    desk.window.resize(1280, 800)
    desk.window.show_morning()
    view = reading(desk, task_id)
    lines = view.diff.text
    desk.until(lambda: lines.files and view.conversation.turns)
    last_entry = lines.area_of(3)
    desk.until(lambda: lines.visibleRegion().boundingRect().contains(last_entry))

    answer = desk.shown(Message).text
    assert answer.toPlainText().startswith("I changed the parser.")
    desk.press("Show all")
    assert answer.toPlainText().strip() == SUMMARY.strip()


@pytest.mark.slow
def test_the_first_summary_stays_in_sight_however_long_the_conversation(desk):
    desk.window.show_task(desk.reaches(desk.add("echo hi"), "done"))
    conversation = desk.until(lambda: desk.page.view.task and desk.page.view.conversation)
    roles = ["prompt", *["answer", "reply"] * 3, "answer"]
    conversation.show_turns([Turn(role, str(at), None) for at, role in enumerate(roles)], is_whole=False)
    messages = [one for one in conversation.findChildren(Message) if one.isVisibleTo(conversation)]
    assert [one.text.toPlainText().strip() for one in messages] == ["1", "6", "7"]


def test_an_opening_is_measured_in_lines_of_the_screen():
    assert opening("one\ntwo\nthree", 2) == "one\ntwo …"
    assert opening("one\ntwo\n", 2) == "one\ntwo\n"
    assert opening("one\n\n## Notes\nthree", 2) == "one …"
    assert opening("字" * 100, 1) == "字" * 45 + " …"


@pytest.mark.slow
def test_a_second_reply_is_written_while_the_first_waits(desk, repository):
    task_id = desk.reaches(desk.add("@say Hello.", agent="dsh"), "done")
    desk.call(lambda service: service.pause())
    desk.window.show_task(task_id)
    view = desk.page.view
    for text in ("Use oak", "And paint it"):
        desk.until(view.reply.isVisible)
        view.reply.setPlainText(text)
        desk.press("Reply")
        desk.until(lambda: view.task["status"] == "queued" and not view.reply.toPlainText())
    desk.until(lambda: [turn.text for turn in view.conversation.turns[-2:]] == ["Use oak", "And paint it"])


@pytest.mark.slow
def test_a_file_stays_viewed_in_a_new_window_and_its_context_and_commits_are_read(desk, folder):
    new_repository(folder, {"a.txt": "".join(f"line {number}\n" for number in range(1, 31))})
    task_id = desk.reaches(desk.add("echo end>> a.txt && echo b> b.txt", delivery="branch"), "done")
    desk.window.show_task(task_id)
    lines = desk.until(lambda: desk.page.view.diff.text.files and desk.page.view.diff.text)
    for key in (Qt.Key.Key_N, Qt.Key.Key_Down, Qt.Key.Key_Return):
        desk.key(key)
    desk.until(lambda: " line 1\n" in lines.toPlainText())
    desk.key(Qt.Key.Key_V)
    desk.press("Commits")
    assert "echo end>> a.txt" in desk.shown(Commits).text.toPlainText()

    desk.open().window.show_task(task_id)
    desk.reads("1 of 2 viewed")
    assert desk.page.view.diff.text.folded == {"a.txt"}
