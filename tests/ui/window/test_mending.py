import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from nightshift_desktop.ui.drops import DroppedText
from tests.support.config import KEY


@pytest.mark.slow
def test_a_missing_key_is_mended_from_its_row_and_the_conversation_continued(stored_keys, desk, qtbot):
    desk.press("Skip for now")
    task_id = desk.reaches(desk.add("@say hello", agent="dsh"), "blocked")
    tasks = desk.page.list
    _, place = tasks.rows.button(desk.task(task_id), tasks.visualRect(tasks.model().index(0)))
    qtbot.mouseClick(tasks.viewport(), Qt.MouseButton.LeftButton, pos=place.center())
    desk.field("API key").setText(KEY)
    desk.answer("Test and store")
    session_id = desk.task(desk.reaches(task_id, "done"))["sessionId"]

    desk.press("Pause the queue")
    conversation = desk.field("Conversation")
    qtbot.keyClick(conversation, Qt.Key.Key_Down)
    desk.until(lambda: conversation.findData(session_id) > 0)
    conversation.hidePopup()
    conversation.choose(session_id)
    desk.page.composer.prompt.setPlainText("Go on")
    desk.press("Add to queue")
    assert desk.until(lambda: desk.link.state["queue"])[0]["target"]["sessionId"] == session_id


@pytest.mark.slow
def test_keeping_failed_work_lets_the_next_task_in(desk):
    failed = desk.reaches(desk.add("echo half> a.txt && exit 1"), "failed")
    waiting = desk.add("echo next")
    desk.window.show_task(waiting)
    desk.press("See that task")
    desk.press("Keep changes")
    desk.reaches(waiting, "done")
    assert not desk.task(failed)["needsAttention"]


def test_a_drop_is_passed_on(desk, qtbot):
    data = QMimeData()
    data.setText("Fix the build")
    rest = (Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
    with qtbot.waitSignal(desk.window.dropped) as signal:
        QApplication.sendEvent(desk.window, QDragEnterEvent(QPointF(5, 5), *rest))
        QApplication.sendEvent(desk.window, QDropEvent(QPointF(5, 5), *rest))
    assert signal.args == [DroppedText("Fix the build")]
