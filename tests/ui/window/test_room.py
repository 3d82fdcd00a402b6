"""The queue's sections, search and selection, the narrow window, and what is shown first."""

import sys

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QPushButton

from nightshift_desktop.ui.window.body import ProblemsBanner
from nightshift_desktop.ui.window.queue.page import QueuePage

CONTROL = Qt.KeyboardModifier.ControlModifier


@pytest.mark.slow
def test_the_queue_has_sections_and_is_searched_and_several_tasks_are_ordered_at_once(peak_desk, qtbot):
    desk, tasks = peak_desk, peak_desk.page.list
    apple, pear, pie, plum = (desk.add(f"echo {name}") for name in ("Apple", "pear", "apple pie", "plum"))
    desk.call(lambda service: service.cancel(plum))
    desk.reaches(plum, "cancelled")
    assert [group.title for group in tasks.rows.headings.values()] == ["Waiting", "Finished"]

    qtbot.keyClick(desk.focus(), Qt.Key.Key_F, CONTROL)
    qtbot.keyClicks(desk.focus(), "APPLE echo")
    assert [task["id"] for task in tasks.tasks] == [apple, pie]
    desk.key(Qt.Key.Key_Down)
    qtbot.keyClick(tasks, Qt.Key.Key_A, CONTROL)
    desk.press("Pause 2")
    desk.reaches(apple, "paused")
    assert [desk.task(one)["status"] for one in (pear, pie)] == ["queued", "paused"]

    desk.press("Resume 2")
    desk.reads("Resume at the peak price?")
    desk.answer("Not now")
    desk.page.search.setText("quince")
    desk.reads("No task matches")
    desk.press("Show all")
    for row in (0, 1):
        place = tasks.visualRect(tasks.model().index(row)).center()
        qtbot.mouseClick(tasks.viewport(), Qt.MouseButton.LeftButton, CONTROL, place)
    qtbot.keyClick(tasks, Qt.Key.Key_Delete)
    desk.reaches(apple, "cancelled")
    assert [task["id"] for task in desk.link.state["queue"]] == [pie]


@pytest.mark.slow
def test_every_page_fits_720_pixels_and_the_diff_gets_most_of_the_height(desk):
    task_id = desk.reaches(desk.add("echo new> a.txt"), "done")
    desk.window.resize(720, 700)
    for button in desk.window.body.sidebar.buttons.values():
        button.click()
        assert desk.page.minimumSizeHint().width() <= 720 - 60 - 32, button.text()
    desk.window.show_task(task_id)
    desk.until(lambda: desk.page.view.diff.text.files)
    assert desk.window.width() == 720
    assert desk.page.view.sections.height() > 0.7 * desk.window.height()
    shown = [one for one in desk.page.view.findChildren(QPushButton) if one.isVisible()]
    assert all(one.width() >= one.sizeHint().width() for one in shown)


def test_the_queue_is_never_in_sight_before_the_welcome(stored_keys, closed_desk, monkeypatch):
    seen = []
    monkeypatch.setattr(QueuePage, "showEvent", lambda *_: seen.append("queue"))
    closed_desk.open().reads("Welcome to Nightshift")
    assert seen == []


def test_a_problem_that_was_dismissed_stays_away(desk, home):
    home.config.write_text("port = [")
    desk.reads("not valid TOML")
    dismiss = desk.shown(QAbstractButton, "Dismiss")
    dismiss.click()
    desk.press("Pause the queue")
    desk.until(lambda: desk.link.state["paused"])
    assert desk.link.state["problems"]
    assert not dismiss.isVisible()


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="The editor is a shell script")
def test_a_task_is_opened_in_the_editor_that_the_settings_name(desk, config, folder, tmp_path):
    editor = tmp_path / "my editor"
    editor.write_text(f'#!/bin/sh\ncd "{tmp_path}"; printf %s "$1" > part; mv part opened')
    editor.chmod(0o755)
    config.set("desktop.editor", str(editor))
    desk.until(lambda: desk.link.settings.desktop.editor)
    desk.window.show_task(desk.reaches(desk.add("echo hi"), "done"))
    desk.until(lambda: desk.page.view.task)
    desk.key(Qt.Key.Key_E)
    desk.until((tmp_path / "opened").exists)
    assert (tmp_path / "opened").read_text(encoding="utf-8") == str(folder)


def test_advice_that_was_dismissed_is_not_given_by_a_later_window(desk, home):
    def advised():
        desk.link.state = desk.link.state | {"problems": ["It may sleep."], "advice": ["It may sleep."]}
        banner = desk.window.findChild(ProblemsBanner)
        banner.follow_state(desk.link.state)
        return banner

    desk.until(lambda: advised().isVisible())
    advised().findChild(QPushButton).click()
    desk.until(lambda: "sleep" in "".join(one.read_text() for one in home.root.glob("advice-dismissed")))
    desk.open()
    desk.until(lambda: advised()._dismissed_advice is not None)
    assert advised().isHidden()


@pytest.mark.slow
def test_a_report_names_the_repository_and_leads_with_the_cost_where_there_is_no_peak(desk, config, folder):
    config.set("tariffs.test.peak", [])
    desk.reads("No peak ahead")
    desk.reaches(desk.add("@say Hello.", agent="dsh"), "done")
    desk.until(lambda: desk.link.state["lastReport"])
    desk.window.show_report()
    desk.until(lambda: desk.page.report)
    assert desk.page.saving.text() == "Cost: ¥0.0198"
    assert desk.page.table.cells.rows[1][1:3] == ["Done, changed nothing", folder.name]
