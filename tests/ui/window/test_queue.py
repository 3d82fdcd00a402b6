import pytest
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QTextDocumentFragment
from PySide6.QtWidgets import QLabel

from nightshift_desktop.text import language
from nightshift_desktop.ui.window.parts.labels import tooltip

HTML = '<b>bold</b> &amp; <img src="x.png"> R&D'


@pytest.mark.slow
def test_a_task_is_composed_then_edited_without_losing_its_terms(peak_desk, qtbot, folder):
    desk, composer = peak_desk, peak_desk.page.composer
    (folder / "nightshift.toml").write_text('[[forbidden]]\npath = "data/**"\n')
    desk.window.compose("Tidy up", folder)
    desk.press("Options")
    desk.field("Checks that must pass").setPlainText("true")
    desk.field("If it fails").choose("rollback")
    desk.field("Budget").setText("lots")
    desk.press("Add to queue")
    desk.reads("is not a number")
    desk.field("Budget").setText("500")
    qtbot.keyClick(composer.prompt, Qt.Key.Key_Return, Qt.KeyboardModifier.ControlModifier)
    desk.reads("does not cover the budget")
    task_id = desk.link.state["queue"][0]["id"]
    before = desk.call(lambda service: service.task(task_id))["contract"]
    assert (before["policy"]["on_failure"], before["acceptance"][0]["run"]) == ("rollback", "true")

    composer.prompt.setPlainText("half typed")
    desk.window.edit_task(task_id)
    desk.reads("Editing task")
    composer.prompt.setPlainText("Tidy up well")
    desk.press("Save")
    desk.until(lambda: desk.task(task_id)["prompt"] == "Tidy up well")
    assert desk.call(lambda service: service.task(task_id))["contract"] == before
    assert composer.prompt.toPlainText() == "half typed"


@pytest.mark.slow
def test_reordering_by_pointer_and_keyboard_and_the_row_menu(peak_desk, qtbot):
    desk, tasks = peak_desk, peak_desk.page.list
    first, second, third = (desk.add(f"echo {number}") for number in range(3))
    height, left = tasks.sizeHintForRow(0), Qt.MouseButton.LeftButton

    def order_is(*ids):
        desk.until(lambda: tuple(task["id"] for task in desk.link.state["queue"]) == ids)

    qtbot.mousePress(tasks.viewport(), left, pos=QPoint(90, height * 5 // 2))
    qtbot.mouseMove(tasks.viewport(), QPoint(90, 5))
    qtbot.mouseRelease(tasks.viewport(), left, pos=QPoint(90, 5))
    order_is(third, first, second)
    qtbot.keyClick(tasks, Qt.Key.Key_Down, Qt.KeyboardModifier.AltModifier)
    order_is(first, third, second)
    for entry, status in (("Pause", "paused"), ("Cancel task", "cancelled"), ("Retry", "queued")):
        qtbot.keyClick(tasks, Qt.Key.Key_Space)
        desk.pick(entry)
        desk.reaches(third, status)
    qtbot.keyClick(tasks, Qt.Key.Key_Space)
    desk.pick("Run now…")
    desk.reads("costs the peak price")
    desk.answer("Run now")
    desk.reaches(third, "done")


def test_pausing_the_queue_and_showing_problems(desk, home):
    desk.reads("The queue is empty")
    desk.press("Pause the queue")
    desk.until(lambda: desk.link.state["paused"])
    desk.press("Resume the queue")
    desk.until(lambda: not desk.link.state["paused"])
    home.config.write_text("port = [")
    desk.reads("not valid TOML")


def test_html_stays_text(peak_desk):
    desk = peak_desk
    desk.window.show_task(desk.add(HTML))
    desk.reads(HTML)
    assert HTML in desk.page.view.summary.toPlainText()
    assert {label.textFormat() for label in desk.window.findChildren(QLabel)} == {Qt.TextFormat.PlainText}
    assert QTextDocumentFragment.fromHtml(tooltip(HTML)).toPlainText() == HTML
    desk.press("Duplicate")
    desk.until(lambda: desk.page.composer.prompt.toPlainText() == HTML)


def test_a_new_language_keeps_a_half_typed_prompt(desk, monkeypatch):
    monkeypatch.setattr(language, "catalog", lambda _: {"Tasks": "任务"})
    desk.page.composer.prompt.setPlainText("half typed")
    desk.call(lambda service: service.save_settings({("language",): "zh"}))
    desk.reads("任务")
    assert desk.page.composer.prompt.toPlainText() == "half typed"


def test_a_hidden_window_rests_and_then_catches_up(peak_desk, qtbot):
    desk = peak_desk
    with qtbot.waitSignal(desk.window.closed):
        desk.window.close()
    desk.add("echo later")
    assert not desk.page.list.tasks
    assert not any(timer.isActive() for timer in desk.window.findChildren(QTimer))
    desk.window.show_queue()
    assert len(desk.page.list.tasks) == 1


@pytest.mark.slow
def test_a_waiting_task_shows_its_checks_and_its_receipt_ends_with_it(peak_desk, folder):
    desk = peak_desk
    desk.window.compose("Tidy up", folder)
    desk.press("Options")
    desk.field("Checks that must pass").setPlainText("echo checked")
    desk.press("Add to queue")
    desk.reads("In the queue: Tidy up")
    task_id = desk.until(lambda: desk.link.state["queue"])[0]["id"]
    desk.window.show_task(task_id)
    desk.until(lambda: "echo checked" in desk.page.view.summary.toPlainText())
    desk.page.view.actions_bar.runner("cancel")()
    desk.reaches(task_id, "cancelled")
    desk.window.show_queue()
    assert not desk.page.receipt.isVisible()
