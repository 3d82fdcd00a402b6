"""Comments on lines: the box that holds one, and the reply that they gather into."""

from collections.abc import Mapping
from typing import NamedTuple

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from nightshift_desktop.git.patch import FileDiff, Line
from nightshift_desktop.text.language import tr
from nightshift_desktop.ui.window.parts.controls import is_enter

_LONGEST_QUOTE = 200


class Place(NamedTuple):
    """The line that a comment is about."""

    path: str
    number: int
    is_removed: bool
    code: str


def place_of(file: FileDiff, line: Line) -> Place | None:
    """Where a line is, or None if it is in neither version of the file."""
    number = line.new or line.old
    return Place(file.path, number, line.kind == "removed", line.text) if number else None


def gathered(reply: str, comments: Mapping[Place, str]) -> str:
    """What the agent is told. Each comment quotes its line, which may have moved by the time it is read."""
    parts = [reply.strip()] if reply.strip() else []
    if comments:
        parts.append("Comments on lines of your changes:")
    for place, comment in sorted(comments.items()):
        line = f"removed line {place.number}" if place.is_removed else f"line {place.number}"
        parts.append(f"{place.path}, {line}:\n> {place.code.strip()[:_LONGEST_QUOTE]}\n{comment.strip()}")
    return "\n\n".join(parts)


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
