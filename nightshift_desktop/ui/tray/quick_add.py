"""Queues dropped or copied text at once, and holds it back for long enough to edit or undo it."""

import time
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QMimeData, QObject
from PySide6.QtGui import QGuiApplication

from nightshift_desktop._shapes import TaskView
from nightshift_desktop.errors import BadInput, NightshiftError
from nightshift_desktop.language import tr
from nightshift_desktop.text import headline, local_time
from nightshift_desktop.ui.drops import DroppedFolder, DroppedText, read_drop
from nightshift_desktop.ui.link import EngineLink
from nightshift_desktop.ui.tray.toasts import Toasts
from nightshift_desktop.ui.tray.windows import Windows

if TYPE_CHECKING:
    from nightshift_desktop.engine.service import Service

SECOND_THOUGHTS_S = 15
EDITING_TAKES_S = 600
# The card goes this long before the task may start, so that a click in its last moment still counts.
_LAST_CLICK_S = 1
_FOLDER_WIDTH = 42


class QuickAdd(QObject):
    def __init__(self, link: EngineLink, windows: Windows, toasts: Toasts) -> None:
        super().__init__()
        self._link, self._windows, self._toasts = link, windows, toasts

    def take(self, drop: DroppedText | DroppedFolder) -> None:
        if isinstance(drop, DroppedFolder):
            self._windows.raised().compose(folder=drop.path)
        else:
            self._link.call(lambda service: _enqueue(service, drop.prompt), self._confirm, self.refuse)

    def take_clipboard(self) -> None:
        data: QMimeData | None = QGuiApplication.clipboard().mimeData()
        try:
            if data is None or not data.formats():
                raise BadInput(tr("The clipboard is empty."), tr("Copy the text of a task first."))
            self.take(read_drop(data))
        except BadInput as error:
            self.refuse(error)

    def refuse(self, reason: NightshiftError | str) -> None:
        self._toasts.complain(reason, tr("Nothing was queued"))

    def _confirm(self, task: TaskView) -> None:
        lines = [f"“{headline(task['prompt'], 90)}”", self._where(task), _when(task), *task["warnings"]]
        choices = {tr("Edit"): lambda: self._edit(task), tr("Undo"): lambda: self._undo(task)}
        may_start_at = (task["notBefore"] or 0) / 1000
        self._toasts.confirm(tr("Task queued"), lines, choices, may_start_at - _LAST_CLICK_S)

    def _where(self, task: TaskView) -> str:
        folder = Path(task["target"]["cwd"])
        if folder.parent == self._link.home.work.resolve():
            return tr("In a new, empty folder")
        name = str("~" / folder.relative_to(Path.home()) if folder.is_relative_to(Path.home()) else folder)
        return tr("In {folder}").format(
            folder=name if len(name) <= _FOLDER_WIDTH else "…" + name[1 - _FOLDER_WIDTH :]
        )

    def _undo(self, task: TaskView) -> None:
        self._link.call(lambda service: service.withdraw(task["id"]), on_error=self._toasts.complain)

    def _edit(self, task: TaskView) -> None:
        """Postponed first, or it would start while the user is typing."""
        order = _order(task["prompt"], task["target"]["cwd"], EDITING_TAKES_S)
        self._link.call(
            lambda service: service.edit(task["id"], order),
            lambda _: self._windows.raised().edit_task(task["id"]),
            self._toasts.complain,
        )


async def _enqueue(service: "Service", prompt: str) -> TaskView:
    # Given no folder, the engine takes queue.folder, or else makes a new one.
    recent = [] if service.settings.default_folder else await service.recent_folders()
    return await service.enqueue(_order(prompt, next(iter(recent), None), SECOND_THOUGHTS_S))


def _order(prompt: str, folder: str | None, delay_s: float) -> dict[str, Any]:
    return {"prompt": prompt, "target": {"cwd": folder}, "notBefore": (time.time() + delay_s) * 1000}


def _when(task: TaskView) -> str:
    if task["startsAt"] is None:
        return str(task["reason"])
    if task["startsAt"] <= (task["notBefore"] or 0):
        return tr("It is off-peak, so it runs as soon as its turn comes.")
    return tr("It runs at {time}, when off-peak begins.").format(time=local_time(task["startsAt"] / 1000))
