"""The reply box at the foot of a task's page."""

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox, QWidget

from nightshift_desktop.text.language import tr
from nightshift_desktop.ui.window.actions.bar import key_name
from nightshift_desktop.ui.window.parts.controls import TextBox, button
from nightshift_desktop.ui.window.parts.panels import column, row

_MOST_LINES = 6


class ReplyBox(TextBox):
    """The box for a reply, which grows with its text. Esc leaves it, and keeps the text."""

    left = Signal()

    def __init__(self) -> None:
        super().__init__(tr("Reply to the agent"), 1)
        self.document().documentLayout().documentSizeChanged.connect(self._fit)
        self._fit()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape:
            if event.type() == QEvent.Type.KeyPress:
                self.left.emit()
            event.accept()
            return True
        return super().event(event)

    def _fit(self) -> None:
        # A plain document measures its height in lines.
        lines = min(max(1, int(self.document().size().height())), _MOST_LINES)
        self.setFixedHeight(self.fontMetrics().lineSpacing() * lines + 18)


class ReplyBar(QWidget):
    """The box and its button, which counts the comments that go with the reply."""

    submitted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.box = ReplyBox()
        self.send = button(tr("Reply"), self.submitted.emit)
        self.send.setToolTip(key_name("Ctrl+Return"))
        layout = row(self.box, self.send, grow=self.box)
        self.send.setMinimumHeight(self.box.height())
        layout.setAlignment(self.send, Qt.AlignmentFlag.AlignBottom)
        self.remember = QCheckBox(tr("Remember for this project"))
        self.remember.setToolTip(tr("Later tasks in this project get this reply as a note."))
        self.setLayout(column(layout, self.remember, gap=4))
        self.box.textChanged.connect(self._offer_to_remember)
        self._offer_to_remember()
        self.box.submitted.connect(self.submitted)

    def show_comment_count(self, count: int) -> None:
        with_comments = tr("Reply with 1 comment") if count == 1 else tr("Reply with {count} comments")
        self.send.setText(with_comments.format(count=count) if count else tr("Reply"))

    def _offer_to_remember(self) -> None:
        has_text = not self.box.document().isEmpty()
        self.remember.setVisible(has_text)
        if not has_text:
            self.remember.setChecked(False)
