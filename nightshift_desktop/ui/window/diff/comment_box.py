"""The box under a line of the diff, which holds the comment on it."""

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from nightshift_desktop.text.language import tr
from nightshift_desktop.ui.window.parts.controls import is_enter


class CommentBox(QPlainTextEdit):
    """A box for one comment. Esc or Ctrl+Enter goes back to the diff, and keeps the text."""

    abandoned = Signal()
    """It was left empty."""

    def __init__(self, diff: QWidget) -> None:
        super().__init__(diff)
        self._diff = diff
        self.setAccessibleName(tr("Comment on this line"))
        self.setPlaceholderText(tr("Comment on this line. It is sent with your reply."))
        self.setTabChangesFocus(True)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.document().setDocumentMargin(2)

    def event(self, event: QEvent) -> bool:
        # Or the page's own Esc would leave the task.
        is_shortcut = event.type() == QEvent.Type.ShortcutOverride
        if is_shortcut and isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape:
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        with_control = event.modifiers() & Qt.KeyboardModifier.ControlModifier
        if event.key() == Qt.Key.Key_Escape or (is_enter(event) and with_control):
            self._diff.setFocus()
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        comes_back = (Qt.FocusReason.ActiveWindowFocusReason, Qt.FocusReason.PopupFocusReason)
        if event.reason() not in comes_back and not self.toPlainText().strip():
            self.abandoned.emit()
