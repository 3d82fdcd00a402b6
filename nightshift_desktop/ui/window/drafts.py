"""Replies and comments that have not been sent. They outlive the window, in a file."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QCoreApplication, QObject, QSaveFile, QTimer, Signal

from nightshift_desktop.text.plain import unwritable
from nightshift_desktop.ui.window.diff.comments import Place

_SAVED_AFTER_MS = 1000
_MOST_KEPT = 200


class Draft(NamedTuple):
    """What has been written to a task and not yet sent."""

    reply: str = ""
    comments: Mapping[Place, str] = {}


class Drafts(QObject):
    """One for each task, whichever page shows it."""

    not_saved = Signal(object)  # A NightshiftError

    def __init__(self, path: Path, parent: QObject) -> None:
        super().__init__(parent)
        self._path = path
        self._drafts = _read(path)
        self._saved = dict(self._drafts)
        self._soon = QTimer(self, interval=_SAVED_AFTER_MS, singleShot=True)
        self._soon.timeout.connect(self.save)
        if application := QCoreApplication.instance():
            application.aboutToQuit.connect(self.save)

    def of(self, task_id: str) -> Draft:
        return self._drafts.get(task_id, Draft())

    def keep(self, task_id: str, draft: Draft) -> None:
        """Saves a task's draft, or removes it if it is empty."""
        self._drafts.pop(task_id, None)
        if draft != Draft():
            self._drafts[task_id] = draft
        if self._drafts != self._saved and not self._soon.isActive():
            self._soon.start()

    def save(self) -> None:
        if self._drafts == self._saved:
            return
        latest = list(self._drafts.items())[-_MOST_KEPT:]
        stored = {task_id: [draft.reply, list(draft.comments.items())] for task_id, draft in latest}
        file = QSaveFile(str(self._path))
        if file.open(QSaveFile.OpenModeFlag.WriteOnly):
            file.write(json.dumps(stored).encode())
            if file.commit():
                self._saved = dict(self._drafts)
                return
        self.not_saved.emit(unwritable(self._path, OSError(0, file.errorString())))


def _read(path: Path) -> dict[str, Draft]:
    try:
        return {
            task_id: Draft(reply, {Place(*place): text for place, text in comments})
            for task_id, (reply, comments) in json.loads(path.read_bytes()).items()
        }
    except (OSError, ValueError, TypeError, AttributeError):
        # The window must open, though the file is missing or damaged.
        return {}
