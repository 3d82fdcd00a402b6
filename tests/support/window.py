"""The window on the real engine, worked as a user works it."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QLabel, QMenu, QWidget

from nightshift_desktop.ui.window import MainWindow


class Desk:
    def __init__(self, qtbot, link, folder):
        self.qtbot, self.link, self.folder = qtbot, link, folder

    def open(self, **options):
        self.window = MainWindow(self.link, **options)
        self.qtbot.addWidget(self.window)
        self.window.show()
        return self

    @property
    def page(self):
        return self.window.body.current

    def until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=60_000)
        return condition()

    def call(self, work):
        results = []
        self.link.call(work, results.append, results.append)
        assert not isinstance(self.until(lambda: results)[0], Exception), results
        return results[0]

    def add(self, prompt, **options):
        order = {"prompt": prompt, "agent": "shell", "target": {"cwd": str(self.folder)}} | options
        task_id = self.call(lambda service: service.enqueue(order))["id"]
        return self.until(lambda: self.task(task_id))["id"]

    def task(self, task_id):
        tasks = (task for part in ("running", "queue", "history") for task in self.link.state[part])
        return next((task for task in tasks if task["id"] == task_id), None)

    def reaches(self, task_id, status):
        self.until(lambda: self.task(task_id)["status"] == status)
        return task_id

    def shown(self, kind, text=None, name=None, within=None):
        def found():
            for widget in reversed((within or self.window).findChildren(kind)):
                named = name is None or widget.accessibleName() == name
                if (
                    widget.isVisible()
                    and widget.isEnabled()
                    and named
                    and (not text or widget.text() == text)
                ):
                    return widget
            return None

        return self.until(found)

    def press(self, text, within=None):
        self.qtbot.mouseClick(self.shown(QAbstractButton, text, within=within), Qt.MouseButton.LeftButton)

    def answer(self, text):
        self.press(text, within=self.shown(QDialog))

    def pick(self, text):
        menu = self.shown(QMenu)
        next(action for action in menu.actions() if action.text() == text).trigger()
        menu.close()

    def focus(self):
        return self.until(QApplication.focusWidget)

    def key(self, key):
        """Sent to whatever has the focus."""
        self.qtbot.keyClick(self.focus(), key)

    def field(self, name):
        return self.shown(QWidget, name=name)

    def reads(self, text):
        self.until(
            lambda: any(text in one.text() and one.isVisible() for one in self.window.findChildren(QLabel))
        )
