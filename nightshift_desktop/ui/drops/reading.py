"""What a drop, or the clipboard, holds."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from PySide6.QtCore import QMimeData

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
