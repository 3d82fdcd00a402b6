"""What is in the composer, and the file that keeps it over a restart."""

import json
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import msgspec
from PySide6.QtCore import QSaveFile

from nightshift_desktop.ui.window.hub import Json


@dataclass(frozen=True)
class Draft:
    """A task or a routine as it is being written."""

    prompt: str = ""
    folder: str = ""
    session_id: str = ""
    options: Json = field(default_factory=dict)
    editing: str | None = None
    carried: Json = field(default_factory=dict)
    """The parts of an earlier task's order that no control shows."""
    carried_from: str = ""
    displaced: "Draft | None" = None
    """What was being written when this took its place."""
    attachments: tuple[str, ...] = ()
    each: bool | None = None
    """Whether a list is split. None leaves it to how much it looks like one."""
    is_routine: bool = False
    """Whether `editing` is a routine's id."""


class DraftFile:
    """Keeps the draft over a restart. A file that cannot be read gives an empty draft."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def read(self) -> Draft:
        try:
            return msgspec.convert(json.loads(self._path.read_bytes()), Draft)
        except (OSError, ValueError, msgspec.ValidationError):
            return Draft()

    def write(self, draft: Draft) -> None:
        """Saves the draft. Of an edit, whose task may have run by the next start, saves what it displaced."""
        while draft.editing:
            draft = draft.displaced or Draft()
        if not (draft.prompt.strip() or draft.attachments):
            with suppress(OSError):
                self._path.unlink()
            return
        file = QSaveFile(str(self._path))
        if file.open(QSaveFile.OpenModeFlag.WriteOnly):
            file.write(json.dumps(msgspec.to_builtins(draft)).encode())
            file.commit()
