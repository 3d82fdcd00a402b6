"""A question over the window. It never runs an event loop of its own."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLineEdit, QWidget

from nightshift_desktop.text.language import tr
from nightshift_desktop.ui.window.parts.controls import button
from nightshift_desktop.ui.window.parts.labels import Label
from nightshift_desktop.ui.window.parts.panels import Notice, column, row


class Sheet(QDialog):
    def __init__(self, parent: QWidget, title: str, text: str, *body: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Nightshift")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(480)
        self.problem = Notice()
        self._decline = button(tr("Not now"), self.reject)
        self._buttons = row(None, self._decline)
        heading, explanation = Label(title, scale=1.2, bold=True), Label(text, wrap=True)
        self._window = parent.window()
        self._parts = column(heading, explanation, *body, self.problem, self._buttons, gap=12, margin=20)
        self.setLayout(self._parts)

    def ask(self, answer: str, action: Callable[[], object], enter_confirms: bool = True) -> None:
        """Shows the sheet. It stays open until `action` closes it, so that it can show a problem."""
        confirm = button(answer, action, "primary")
        self._buttons.addWidget(confirm)
        confirm.setDefault(enter_confirms)
        self._fit_window()
        # A stray Enter must not spend money, undo work or open the sandbox.
        (self.findChild(QLineEdit) or self._decline).setFocus()
        self.open()

    def _fit_window(self) -> None:
        """Takes the height that it wants, or the window's if that is less and its parts can shrink to it."""
        width = self.minimumWidth()
        height = min(self.heightForWidth(width), self._window.height())
        self.resize(width, max(height, self._parts.minimumHeightForWidth(width)))


def confirm(parent: QWidget, title: str, text: str, answer: str, action: Callable[[], object]) -> None:
    sheet = Sheet(parent, title, text)
    sheet.accepted.connect(action)
    sheet.ask(answer, sheet.accept)
