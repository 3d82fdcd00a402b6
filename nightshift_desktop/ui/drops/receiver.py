"""Lets any widget take drops."""

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QWidget

from nightshift_desktop.errors import BadInput
from nightshift_desktop.ui.drops.reading import read_drop


class DropReceiver(QObject):
    """Takes drops for a widget.

    Lives as long as its widget. A child that takes drops itself, such as a text box, keeps its own.
    """

    dropped = Signal(object)  # DroppedText or DroppedFolder
    refused = Signal(str)  # Plain text: the cause and the remedy
    hovering = Signal(bool)

    def __init__(self, widget: QWidget) -> None:
        super().__init__(widget)
        widget.setAcceptDrops(True)
        widget.installEventFilter(self)

    def eventFilter(self, widget: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.DragLeave:
            self.hovering.emit(False)
        if not isinstance(event, QDropEvent) or not _is_welcome(event, widget):
            return False
        # Always a copy: after a move, the other program would delete the user's text or file.
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        if event.type() == QEvent.Type.DragEnter:
            self.hovering.emit(True)
        elif event.type() == QEvent.Type.Drop:
            self.hovering.emit(False)
            self._take(event)
        return True

    def _take(self, event: QDropEvent) -> None:
        # The other program is frozen until this event returns, so listeners are told just afterwards.
        try:
            drop = read_drop(event.mimeData())
        except BadInput as error:
            reason = str(error)
            QTimer.singleShot(0, self, lambda: self.refused.emit(reason))
        else:
            QTimer.singleShot(0, self, lambda: self.dropped.emit(drop))


def _is_welcome(event: QDropEvent, widget: QObject) -> bool:
    source = event.source()
    if isinstance(source, QWidget) and isinstance(widget, QWidget) and source.window() is widget.window():
        return False  # Such as a task being dragged to another place in the queue.
    return Qt.DropAction.CopyAction in event.possibleActions()
