"""A list of tasks, worked with the pointer or the keyboard."""

from PySide6.QtCore import QEvent, QPoint, QRectF, QStringListModel, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QFocusEvent,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
)
from PySide6.QtWidgets import QApplication, QListView, QToolTip

from nightshift_desktop._shapes import TaskView
from nightshift_desktop.language import tr
from nightshift_desktop.tasks.states import WAITING
from nightshift_desktop.ui.theme import colour
from nightshift_desktop.ui.window.hub import Hub
from nightshift_desktop.ui.window.parts.controls import is_enter
from nightshift_desktop.ui.window.parts.glyphs import fill_rounded
from nightshift_desktop.ui.window.parts.labels import shortened, tooltip
from nightshift_desktop.ui.window.task.actions import Action, actions_for, menu_of
from nightshift_desktop.ui.window.task.rows import RowPainter
from nightshift_desktop.wording import status_name

_SCROLL_MARGIN = 24


class TaskList(QListView):
    opened = Signal(str)

    def __init__(self, hub: Hub, compact: bool = False) -> None:
        super().__init__()
        self._hub = hub
        self.tasks: list[TaskView] = []
        # Qt asks its model about every row at each layout. A model written in Python would
        # wait for the engine's thread each time, so this one holds only what a screen reader says.
        self._spoken = QStringListModel(self)
        self._pressed: tuple[QPoint, str] | None = None
        self._gap: int | None = None
        self.rows = RowPainter(self, hub, lambda row: self.tasks[row], compact)
        self.setModel(self._spoken)
        self.setItemDelegate(self.rows)
        self.setObjectName("bare")
        self.setAccessibleName(tr("Tasks"))
        self.setUniformItemSizes(True)
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)

    @property
    def chosen(self) -> TaskView | None:
        return self.tasks[self.currentIndex().row()] if self.currentIndex().isValid() else None

    def show_tasks(self, tasks: list[TaskView]) -> None:
        chosen, place = self.chosen, self.verticalScrollBar().value()
        names = {status: status_name(status) for status in {task["status"] for task in tasks}}
        spoken = [f"{task['prompt'][:80]}, {names[task['status']]}, {task['id']}" for task in tasks]
        self.tasks = tasks
        if spoken != self._spoken.stringList():
            self._spoken.setStringList(spoken)
            if chosen:
                self.choose(chosen["id"])
            self.doItemsLayout()
            self.verticalScrollBar().setValue(place)
        self.viewport().update()

    def choose(self, task_id: str) -> None:
        self.setCurrentIndex(self._spoken.index(self.row_of(task_id)))

    def row_of(self, task_id: str) -> int:
        return next((row for row, task in enumerate(self.tasks) if task["id"] == task_id), -1)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        # Qt makes the first row current without selecting it, so Delete would cancel an unmarked task.
        self.setCurrentIndex(self.currentIndex())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        task, step = self.chosen, {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}.get(Qt.Key(event.key()))
        if task and step and event.modifiers() & Qt.KeyboardModifier.AltModifier:
            self._nudge(task, step)
        elif task and is_enter(event):
            self.opened.emit(task["id"])
        elif task and event.key() == Qt.Key.Key_Space:
            self._offer_menu(task, self.visualRect(self.currentIndex()).center())
        elif (
            task
            and event.key() == Qt.Key.Key_Delete
            and (cancel := actions_for(self._hub, task).get("cancel"))
        ):
            cancel.run()
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if task := self.chosen:
            by_mouse = event.reason() == QContextMenuEvent.Reason.Mouse
            self._offer_menu(task, event.pos() if by_mouse else self.visualRect(self.currentIndex()).center())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        place = event.position().toPoint()
        is_left = event.button() == Qt.MouseButton.LeftButton
        task = self._task_at(place)
        self._pressed = (place, task["id"]) if task and is_left else None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed is None:
            super().mouseMoveEvent(event)
            return
        (start, task_id), place, waiting = self._pressed, event.position().toPoint(), self._waiting_rows()
        moved = self._gap is not None or (place - start).manhattanLength() >= QApplication.startDragDistance()
        if moved and self.row_of(task_id) in waiting:
            bar = self.verticalScrollBar()
            beyond = min(0, place.y() - _SCROLL_MARGIN) + max(0, place.y() - self.height() + _SCROLL_MARGIN)
            bar.setValue(bar.value() + beyond // 2)
            nearest = round((place.y() + bar.value()) / self.sizeHintForRow(0))
            self._gap = min(max(nearest, waiting[0]), waiting[-1] + 1)
            self.viewport().setCursor(Qt.CursorShape.ClosedHandCursor)
            self.viewport().update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        pressed, gap, place = self._pressed, self._gap, event.position().toPoint()
        self._pressed = self._gap = None
        self.viewport().unsetCursor()
        self.viewport().update()
        # The list may have changed under the pointer, and a click must not land on another task.
        if pressed and gap is not None:
            self._move(pressed[1], gap)
        elif pressed and (task := self._task_at(place)) and task["id"] == pressed[1]:
            self._click(task, place)

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent):
            task = self._task_at(event.pos())
            parts = (shortened(task["prompt"], 300), task["reason"], *task["warnings"]) if task else ()
            QToolTip.showText(event.globalPos(), tooltip("\n\n".join(filter(None, parts))), self)
            return True
        return super().viewportEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._gap is not None:
            top = max(0, self._gap * self.sizeHintForRow(0) - self.verticalScrollBar().value() - 4.5)
            with QPainter(self.viewport()) as painter:
                fill_rounded(painter, QRectF(0, top, self.viewport().width(), 3), 1.5, colour("accent"))

    def _task_at(self, place: QPoint) -> TaskView | None:
        index = self.indexAt(place)
        return self.tasks[index.row()] if index.isValid() else None

    def _waiting_rows(self) -> list[int]:
        return [row for row, task in enumerate(self.tasks) if task["status"] in WAITING]

    def _click(self, task: TaskView, place: QPoint) -> None:
        area = self.visualRect(self.indexAt(place))
        if (button := self.rows.button(task, area)) and button[1].contains(place):
            button[0].run()
        elif self.rows.menu_area(area).contains(place):
            self._offer_menu(task, place)
        else:
            self.opened.emit(task["id"])

    def _offer_menu(self, task: TaskView, place: QPoint) -> None:
        actions = list(actions_for(self._hub, task).values())
        row, waiting = self.row_of(task["id"]), self._waiting_rows()
        if row in waiting[1:]:
            actions[-1:-1] = [
                Action(tr("Move to the front"), lambda: self._move(task["id"], waiting[0])),
                Action(tr("Move up") + "\tAlt+↑", lambda: self._nudge(task, -1)),
            ]
        if row in waiting[:-1]:
            actions.insert(-1, Action(tr("Move down") + "\tAlt+↓", lambda: self._nudge(task, 1)))
        menu_of(self, actions).popup(self.viewport().mapToGlobal(place))

    def _nudge(self, task: TaskView, step: int) -> None:
        row = self.row_of(task["id"])
        if {row, row + step} <= {*self._waiting_rows()}:
            self._move(task["id"], row + step + (step > 0))
            self.scrollTo(self._spoken.index(row + step))

    def _move(self, task_id: str, gap: int) -> None:
        row, waiting = self.row_of(task_id), self._waiting_rows()
        if row not in waiting or gap in (row, row + 1):
            return
        before = self.tasks[gap]["id"] if gap in waiting else None
        self._hub.call(self, lambda service: service.move(task_id, before))
        # Shown at once, so that a second key press starts from the new place.
        tasks = list(self.tasks)
        tasks.insert(min(gap, waiting[-1] + 1) - (gap > row), tasks.pop(row))
        self.show_tasks(tasks)
