"""The tray's parts on the real engine, with a window that only records what it is asked to show."""

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QLabel, QPushButton, QSystemTrayIcon

from nightshift_desktop.ui.link import EngineLink
from nightshift_desktop.ui.tray.wiring import TrayParts
from nightshift_desktop.ui.window import MainWindow

PATIENCE_MS = 60_000
PAGES = ("show_queue", "compose", "edit_task", "show_task", "show_morning", "show_report", "show_settings")


class Tray:
    def __init__(self, qtbot, link, icon, tray_parts):
        self._qtbot, self.link, self.icon, self.tray_parts = qtbot, link, icon, tray_parts
        self.opened, self.balloons = [], []

    def until(self, condition):
        self._qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)
        return condition()

    def call(self, work):
        results = []
        self.link.call(work, results.append, results.append)
        [result] = self.until(lambda: results)
        assert not isinstance(result, Exception), result
        return result

    def add(self, prompt, folder, **options):
        order = {"prompt": prompt, "target": {"cwd": str(folder)}, "agent": "shell", **options}
        return self.call(lambda service: service.enqueue(order))["id"]

    def change(self, dotted_key, value):
        self.call(lambda service: service.save_settings({tuple(dotted_key.split(".")): value}))

    def state(self):
        return self.call(lambda service: service.state())

    def menu(self):
        return {action.text(): action for action in self.tray_parts.menu.actions()}

    def choose(self, text):
        self.until(lambda: self.menu().get(text)).trigger()

    def drop(self, text=None, urls=(), on=None):
        data = QMimeData()
        data.setText(text) if text is not None else data.setUrls(urls)
        rest = (Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
        for event in (QDragEnterEvent(QPointF(9, 9), *rest), QDropEvent(QPointF(9, 9), *rest)):
            QApplication.sendEvent(on or self.tray_parts.drops.pad, event)

    def toast(self):
        return self.until(lambda: self.tray_parts.toasts.showing)[-1]

    @staticmethod
    def words_of(widget):
        labels = [label for label in widget.findChildren(QLabel) if label.text()]
        assert all(label.textFormat() == Qt.TextFormat.PlainText for label in labels)
        return "\n".join(label.text() for label in labels)

    @staticmethod
    def click(widget, text):
        next(button for button in widget.findChildren(QPushButton) if button.text() == text).click()


@pytest.fixture
def tray(qtbot, home, config, monkeypatch):
    link, icon = EngineLink(home), QSystemTrayIcon()
    with qtbot.waitSignal(link.started, timeout=PATIENCE_MS):
        link.start()
    tray = Tray(qtbot, link, icon, TrayParts(link, icon))
    # With no session bus, notifications fall back on the icon's balloon.
    icon.showMessage = lambda *message: tray.balloons.append(message)
    for page in PAGES:

        def record(_, *arguments, page=page, **named):
            tray.opened.append((page, *arguments, *named.values()))

        monkeypatch.setattr(MainWindow, page, record)
    yield tray
    tray.tray_parts.close()
    with qtbot.waitSignal(link.stopped, timeout=PATIENCE_MS):
        link.stop()
    link.join()
    # Here, and not whenever a later test's engine thread happens to collect garbage.
    for widget in filter(None, (tray.tray_parts.windows.main, tray.tray_parts.menu, icon)):
        widget.deleteLater()
