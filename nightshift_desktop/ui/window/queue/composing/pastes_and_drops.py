"""What is pasted into the prompt box or dropped on the composer."""

import os
from pathlib import Path

from PySide6.QtCore import QEvent, QMimeData, QObject, Qt, Signal
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QWidget

from nightshift_desktop.errors import BadInput
from nightshift_desktop.queue.lists.split import split_list
from nightshift_desktop.text.plain import MAX_PROMPT_BYTES, read_text_file
from nightshift_desktop.ui.window.queue.composing.attachment_row import AttachmentRow

_NOTES = (".md", ".markdown", ".txt", ".todo", "")


class PastesAndDrops(QObject):
    """Takes what is pasted or dropped: files and images to attach, and a folder to work in."""

    folder_dropped = Signal(str)
    list_dropped = Signal(str)

    def __init__(self, composer: QWidget, attachments: AttachmentRow) -> None:
        super().__init__(composer)
        self._attachments = attachments
        self.wants_a_prompt = True
        """While there is none, a file that holds a list becomes the prompt and not an attachment."""
        composer.setAcceptDrops(True)
        composer.installEventFilter(self)

    def take(self, source: QMimeData) -> bool:
        """Takes files, an image or a folder, and says whether it did. Text is left alone."""
        paths = _local_paths(source)
        if len(paths) == 1 and os.path.isdir(paths[0]):
            self.folder_dropped.emit(paths[0])
        elif len(paths) == 1 and self.wants_a_prompt and (chores := _list_in(Path(paths[0]))):
            self.list_dropped.emit(chores)
        elif paths:
            self._attachments.add_files(paths)
        elif _is_picture(source):
            self._attachments.add_image(source)
        else:
            return False
        return True

    def eventFilter(self, widget: QObject, event: QEvent) -> bool:
        if not isinstance(event, QDropEvent):
            return False
        if not (_local_paths(event.mimeData()) or _is_picture(event.mimeData())):
            return False
        # Always a copy: after a move, the other program would delete the user's file.
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        if event.type() == QEvent.Type.Drop:
            self.take(event.mimeData())
        return True


def _local_paths(source: QMimeData) -> list[str]:
    return [os.path.normpath(url.toLocalFile()) for url in source.urls() if url.isLocalFile()]


def _is_picture(source: QMimeData) -> bool:
    """Whether the picture is what the user meant to copy.

    Word and Excel add a picture to copied text, and a browser adds an address to a copied picture.
    """
    words = source.text().strip()
    return source.hasImage() and (not words or words.startswith(("http://", "https://", "data:", "blob:")))


def _list_in(path: Path) -> str:
    if path.suffix.lower() not in _NOTES:
        return ""
    try:
        text = read_text_file(path, MAX_PROMPT_BYTES)
    except BadInput:
        return ""
    return text if split_list(text).is_evident else ""
