"""Queues dropped or copied text at once, and holds it back for long enough to edit or undo it."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QMimeData, QObject
from PySide6.QtGui import QGuiApplication

from nightshift_desktop.api_types import TaskDetails, TaskView
from nightshift_desktop.errors import BadInput, NightshiftError
from nightshift_desktop.queue.lists.split import split_list
from nightshift_desktop.system.path_spelling import real_path
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import headline, local_time, money
from nightshift_desktop.ui.drops import DroppedFolder, DroppedText, read_drop
from nightshift_desktop.ui.link import EngineLink
from nightshift_desktop.ui.tray.toasts import Toasts
from nightshift_desktop.ui.tray.window_opener import WindowOpener
from nightshift_desktop.ui.wayland import is_wayland

if TYPE_CHECKING:
    from nightshift_desktop.engine.service import Service

SECOND_THOUGHTS_S = 15
EDITING_TAKES_S = 600
# The card goes this long before the task may start, so that a click in its last moment still counts.
_LAST_CLICK_S = 1
_FOLDER_WIDTH = 42
_ITEMS_LISTED = 5

_Order = dict[str, Any]


@dataclass(frozen=True)
class _Queued:
    order: _Order
    tasks: Sequence[TaskDetails]


class QuickAdd(QObject):
    def __init__(self, link: EngineLink, windows: WindowOpener, toasts: Toasts) -> None:
        super().__init__()
        self._link = link
        self._windows = windows
        self._toasts = toasts

    def take(self, drop: DroppedText | DroppedFolder) -> None:
        if isinstance(drop, DroppedFolder):
            self._windows.raised().compose(folder=drop.path)
        else:
            text = drop.unstripped or drop.prompt
            self._link.call(
                lambda service: _enqueue(service, text),
                lambda queued: self._confirm(queued) if queued else self._windows.raised().compose(text),
                self.refuse,
            )

    def take_clipboard(self) -> None:
        data: QMimeData | None = QGuiApplication.clipboard().mimeData()
        try:
            if data is None or not data.formats():
                raise _empty_clipboard()
            self.take(read_drop(data))
        except BadInput as error:
            self.refuse(error)

    def refuse(self, reason: NightshiftError | str) -> None:
        self._toasts.complain(reason, tr("Nothing was queued"))

    def _confirm(self, queued: _Queued) -> None:
        first = queued.tasks[0]
        choices: dict[str, Callable[[], object]] = {}
        if queued.order.get("each"):
            title = tr("Tasks queued: {count}").format(count=len(queued.tasks))
            what = _listed(queued.tasks)
            choices[tr("As one task")] = lambda: self._join(queued)
        else:
            title = tr("Task queued")
            what = [f"“{headline(first['prompt'], 90)}”"]
            choices[tr("Edit")] = lambda: self._edit(first)
        choices[tr("Undo")] = lambda: self._undo(queued)
        lines = [*what, self._where(first), _terms(first), _when(first), *first["warnings"]]
        may_start_at = (first["notBefore"] or 0) / 1000
        self._toasts.confirm(title, lines, choices, may_start_at - _LAST_CLICK_S)

    def _where(self, task: TaskView) -> str:
        folder = Path(task["target"]["cwd"])
        if folder.parent == real_path(self._link.home.work):
            return tr("In a new, empty folder")
        name = str("~" / folder.relative_to(Path.home()) if folder.is_relative_to(Path.home()) else folder)
        return tr("In {folder}").format(
            folder=name if len(name) <= _FOLDER_WIDTH else "…" + name[1 - _FOLDER_WIDTH :]
        )

    def _undo(self, queued: _Queued) -> None:
        self._link.call(lambda service: _withdraw(service, queued), on_error=self._toasts.complain)

    def _join(self, queued: _Queued) -> None:
        async def join(service: "Service") -> _Queued:
            await _withdraw(service, queued)
            return await _send(service, queued.order | {"each": False})

        self._link.call(join, self._confirm, self._toasts.complain)

    def _edit(self, task: TaskView) -> None:
        """Opens it in the composer, and postpones it so that it does not start while the user types."""
        self._link.call(
            lambda service: service.amend(task["id"], _held_back({}, EDITING_TAKES_S)),
            lambda _: self._windows.raised().edit_task(task["id"]),
            self._toasts.complain,
        )


def _empty_clipboard() -> BadInput:
    if is_wayland() and QGuiApplication.focusWindow() is None:
        cause = tr("The clipboard is empty, or this desktop lets only the active window read it.")
        return BadInput(cause, tr("Choose “Add a task…”, and paste it there."))
    return BadInput(tr("The clipboard is empty."), tr("Copy the text of a task first."))


async def _enqueue(service: "Service", text: str) -> _Queued | None:
    """Queues the text as the composer would. None for a list that has no folder to go to."""
    # Given no folder, the engine takes queue.folder, or else makes a new one.
    recent = [] if service.settings.default_folder else await service.recent_folders()
    folder = next(iter(recent), None)
    order = await service.projects.usual_terms(folder) | {"prompt": text, "target": {"cwd": folder}}
    is_script = order.get("agent", service.settings.queue.agent) == "shell"
    if split_list(text).is_evident and not is_script:
        if not (folder or service.settings.default_folder):
            return None
        order["each"] = True
    return await _send(service, order)


async def _send(service: "Service", order: _Order) -> _Queued:
    return _Queued(order, await service.enqueue_all(_held_back(order, SECOND_THOUGHTS_S)))


async def _withdraw(service: "Service", queued: _Queued) -> None:
    for task in queued.tasks:
        await service.withdraw(task["id"])


def _held_back(order: _Order, delay_s: float) -> _Order:
    return order | {"notBefore": (time.time() + delay_s) * 1000}


def _listed(tasks: Sequence[TaskView]) -> list[str]:
    titles = [task["title"] for task in tasks[:_ITEMS_LISTED]]
    lines = [f"{number}. {headline(title, 48)}" for number, title in enumerate(titles, 1)]
    if len(tasks) > _ITEMS_LISTED:
        lines.append(tr("and {count} more").format(count=len(tasks) - _ITEMS_LISTED))
    return lines


def _terms(task: TaskDetails) -> str:
    parts = [tr("On a branch")] if task["delivery"]["mode"] == "branch" else []
    if checks := [check["run"] for check in task["contract"]["acceptance"]]:
        parts.append(tr("Checks: {checks}").format(checks=headline(", ".join(checks), 60)))
    if task["budgetApplies"]:
        parts.append(tr("Budget: {amount}").format(amount=money(task["maxCost"], task["currency"])))
    return "  ·  ".join(parts)


def _when(task: TaskView) -> str:
    if task["startsAt"] is None:
        return str(task["reason"])
    if task["startsAt"] <= (task["notBefore"] or 0):
        return tr("It is off-peak, so it runs as soon as its turn comes.")
    if task["reasonCode"] == "outside_hours":
        return str(task["reason"])
    return tr("It runs at {time}, when off-peak begins.").format(time=local_time(task["startsAt"] / 1000))
