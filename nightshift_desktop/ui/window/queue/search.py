"""The box that narrows the queue to the tasks that match."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QLineEdit, QWidget

from nightshift_desktop.api_types import TaskView
from nightshift_desktop.text.language import tr
from nightshift_desktop.ui.window.actions.bar import key_name
from nightshift_desktop.ui.window.parts.controls import is_enter
from nightshift_desktop.ui.window.task_status import label_of


class SearchBox(QLineEdit):
    """Ctrl+F comes here from anywhere on `page`. Enter or ↓ goes on to `results`, and Esc clears it."""

    def __init__(self, page: QWidget, results: QWidget) -> None:
        super().__init__()
        self._results = results
        self.setAccessibleName(tr("Search"))
        self.setPlaceholderText(f"{tr('Search')}  {key_name('Ctrl+F')}")
        self.setClearButtonEnabled(True)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setFixedWidth(self.fontMetrics().horizontalAdvance("x") * 24)
        QShortcut(QKeySequence("Ctrl+F"), page, self._begin)

    def is_in_use(self) -> bool:
        return self.hasFocus() or bool(self.text())

    def among(self, tasks: Sequence[TaskView]) -> Sequence[TaskView]:
        """The tasks that have every word of the search, in any case."""
        words = self.text().casefold().split()
        return [task for task in tasks if _has_all(task, words)] if words else tasks

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.clear()
            self._results.setFocus()
        elif is_enter(event) or event.key() == Qt.Key.Key_Down:
            self._results.setFocus()
        else:
            super().keyPressEvent(event)

    def _begin(self) -> None:
        self.show()
        self.setFocus()
        self.selectAll()


def _has_all(task: TaskView, words: list[str]) -> bool:
    parts = (task["prompt"], task["answer"] or "", task["target"]["cwd"], label_of(task), task["id"])
    text = "\n".join(parts).casefold()
    return all(word in text for word in words)
