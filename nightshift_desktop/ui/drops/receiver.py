"""Reads what a drop or the clipboard holds, and lets a widget take drops."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from PySide6.QtCore import QEvent, QMimeData, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QWidget

from nightshift_desktop.errors import BadInput
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import MAX_PROMPT_BYTES, checked_prompt, read_text_file


@dataclass(frozen=True)
class DroppedText:
    prompt: str
    unstripped: str = field(default="", compare=False)
    """With the first line's indentation, by which a list is read."""


@dataclass(frozen=True)
class DroppedFolder:
    path: Path


def read_drop(data: QMimeData) -> DroppedText | DroppedFolder:
    """Reads the text or the folder that was dropped.

    Raises BadInput with the reason. Opens only regular files, and reads no further than the limit.
    """
    paths = [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]
    if len(paths) > 1:
        cause = tr("{count} files were dropped together.").format(count=len(paths))
        raise BadInput(cause, tr("Drop one file or folder at a time."))
    if paths and os.path.isdir(paths[0]):
        return DroppedFolder(paths[0])
    if not paths and data.formats() and not data.hasText():
        raise BadInput(tr("That is not text."), tr("Use text, a text file or a folder."))
    text = read_text_file(paths[0], MAX_PROMPT_BYTES) if paths else data.text()
    return DroppedText(checked_prompt(text), text)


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
