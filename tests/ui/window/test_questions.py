import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QTextEdit


@pytest.mark.slow
def test_resuming_at_peak_asks_first_and_enter_takes_the_focused_answer(peak_desk):
    desk = peak_desk
    task_id = desk.add("echo hi")
    desk.window.show_task(task_id)
    desk.press("Pause")
    desk.press("Resume")
    desk.reads("Resume at the peak price?")
    sheet = desk.shown(QDialog)
    with desk.qtbot.waitSignal(sheet.rejected):
        desk.qtbot.keyClick(sheet.focusWidget(), Qt.Key.Key_Return)
    assert desk.call(lambda service: service.task(task_id))["status"] == "paused"
    desk.press("Resume")
    desk.answer("Resume")
    desk.reaches(task_id, "done")
    assert desk.link.state["window"] == "peak"


def test_a_rollback_overwrites_a_conflict_when_told_to(desk, folder):
    (folder / "a.txt").write_text("first")
    desk.window.show_task(desk.reaches(desk.add("echo agent> a.txt"), "done"))
    (folder / "a.txt").write_text("my own edit")
    desk.press("Roll back…")
    assert "conflict: a.txt" in desk.shown(QDialog).findChild(QTextEdit).toPlainText()
    desk.field("Overwrite my changes to the files in conflict").click()
    desk.answer("Roll back")
    desk.reads("Paths changed: 1. Conflicts left alone: 0.")
    assert (folder / "a.txt").read_text() == "first"
