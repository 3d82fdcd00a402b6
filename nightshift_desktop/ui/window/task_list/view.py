"""A list of tasks, worked with the pointer or the keyboard."""

from bisect import bisect_left
from collections.abc import Sequence

from PySide6.QtCore import (
    QEvent,
    QItemSelection,
    QItemSelectionModel,
    QPoint,
    QRect,
    QRectF,
    QStringListModel,
    Qt,
    Signal,
)
from PySide6.QtGui import (
    QContextMenuEvent,
    QFocusEvent,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QApplication, QListView, QToolTip

from nightshift_desktop.api_types import TaskView
from nightshift_desktop.tasks.status import WAITING
from nightshift_desktop.text.language import tr
from nightshift_desktop.ui.theme import colour
from nightshift_desktop.ui.window.actions.one_task import Action, actions_for, menu_of
from nightshift_desktop.ui.window.actions.several_tasks import actions_for_several
from nightshift_desktop.ui.window.hub import Hub
from nightshift_desktop.ui.window.parts.controls import is_enter
from nightshift_desktop.ui.window.parts.glyphs import fill_rounded
from nightshift_desktop.ui.window.parts.labels import shortened, tooltip
from nightshift_desktop.ui.window.parts.panels import keep_room_for_bar
from nightshift_desktop.ui.window.task_list.groups import Group, button_area, more_area
from nightshift_desktop.ui.window.task_list.rows import RowPainter
from nightshift_desktop.ui.window.task_status import caution_of, facts_of, label_of, title_of

_SCROLL_MARGIN = 24


class TaskList(QListView):
    """The queue's list, or with `compact` the inbox's, in which one task is chosen and none is moved."""

    opened = Signal(str)
    entered = Signal(str)
    """Emitted after `opened`, if that was by Enter or a double click."""
    selection_changed = Signal()

    def __init__(self, hub: Hub, compact: bool = False) -> None:
        super().__init__()
        self._hub = hub
        self._compact = compact
        self.tasks: list[TaskView] = []
        # Qt asks its model about every row at each layout. A model written in Python would
        # wait for the engine's thread each time, so this one holds only what a screen reader says.
        self._spoken = QStringListModel(self)
        self._shape: object = None
        self._pressed: tuple[QPoint, str] | None = None
        self._gap: int | None = None
        self.rows = RowPainter(self, hub, lambda row: self.tasks[row], compact)
        self.setModel(self._spoken)
        self.setItemDelegate(self.rows)
        self.setObjectName("bare")
        self.setAccessibleName(tr("Tasks"))
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalScrollBar().setSingleStep(self.fontMetrics().height() * 2)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        if compact:
            keep_room_for_bar(self)
        else:
            self.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.selectionModel().selectionChanged.connect(self.selection_changed)

    @property
    def chosen(self) -> TaskView | None:
        """The task that the keys act on."""
        row = self.currentIndex().row()
        return self.tasks[row] if 0 <= row < len(self.tasks) else None

    @property
    def selected(self) -> list[TaskView]:
        return [self.tasks[row] for row in sorted(index.row() for index in self.selectedIndexes())]

    def show_groups(self, groups: Sequence[Group]) -> None:
        """Shows the groups of tasks. What was chosen and selected stays so. An empty group is left out."""
        tasks: list[TaskView] = []
        headings = {}
        for group in groups:
            if group.tasks:
                headings[len(tasks)] = group
                tasks += group.tasks
        self._arrange(tasks, headings)

    def choose(self, task_id: str) -> None:
        index = self._spoken.index(self.row_of(task_id))
        self.selectionModel().setCurrentIndex(index, QItemSelectionModel.SelectionFlag.ClearAndSelect)

    def row_of(self, task_id: str) -> int:
        return next((row for row, task in enumerate(self.tasks) if task["id"] == task_id), -1)

    def group_of(self, task_id: str) -> Group | None:
        groups = self.rows.headings.values()
        return next((group for group in groups if any(task["id"] == task_id for task in group.tasks)), None)

    def keyboardSearch(self, search: str) -> None:
        """Turns off Qt's jump to a row by its letters, which are the page's keys."""

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._compact and event.size().width() != event.oldSize().width():
            self.doItemsLayout()

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        # Qt makes the first row current without selecting it, so Delete would cancel an unmarked task.
        if self.chosen and not self.selectedIndexes() and event.reason() != Qt.FocusReason.MouseFocusReason:
            self.choose(self.chosen["id"])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        task = self.chosen
        step = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}.get(Qt.Key(event.key()))
        if task and step and event.modifiers() & Qt.KeyboardModifier.AltModifier:
            self._nudge(task, step)
        elif task and is_enter(event):
            self.opened.emit(task["id"])
            self.entered.emit(task["id"])
        elif task and event.key() == Qt.Key.Key_Space:
            self._offer_menu(task, self.visualRect(self.currentIndex()).center())
        elif task and event.key() == Qt.Key.Key_Delete:
            if cancel := self._actions(task).get("cancel"):
                cancel.run()
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if task := self.chosen:
            by_mouse = event.reason() == QContextMenuEvent.Reason.Mouse
            self._offer_menu(task, event.pos() if by_mouse else self.visualRect(self.currentIndex()).center())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        place = event.position().toPoint()
        task = self._task_at(place)
        is_left = event.button() == Qt.MouseButton.LeftButton
        self._pressed = (place, task["id"]) if task and is_left and not event.modifiers() else None
        index = self.indexAt(place)
        group = self.rows.headings.get(index.row())
        if task or group is None:
            super().mousePressEvent(event)
        elif is_left and group.action and button_area(group, self.visualRect(index)).contains(place):
            group.action.run()
        elif is_left and more_area(group, self.visualRect(index)).contains(place):
            menu_of(self, list(group.more)).popup(self.viewport().mapToGlobal(place))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if task := self._task_at(event.position().toPoint()):
            self.entered.emit(task["id"])

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed is None:
            super().mouseMoveEvent(event)
            return
        start, task_id = self._pressed
        place = event.position().toPoint()
        waiting = self._waiting_rows()
        moved = self._gap is not None or (place - start).manhattanLength() >= QApplication.startDragDistance()
        if moved and self.row_of(task_id) in waiting:
            bar = self.verticalScrollBar()
            beyond = min(0, place.y() - _SCROLL_MARGIN) + max(0, place.y() - self.height() + _SCROLL_MARGIN)
            bar.setValue(bar.value() + beyond // 2)
            above = bisect_left(waiting, place.y(), key=lambda row: self._card(row).center().y())
            self._gap = waiting[0] + above
            self.viewport().setCursor(Qt.CursorShape.ClosedHandCursor)
            self.viewport().update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        pressed = self._pressed
        gap = self._gap
        place = event.position().toPoint()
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
        if self._gap is not None and (waiting := self._waiting_rows()):
            if self._gap in waiting:
                top = max(0, self._card(self._gap).top() - 4.5)
            else:
                top = self._card(waiting[-1]).bottom() + 2.5
            with QPainter(self.viewport()) as painter:
                fill_rounded(painter, QRectF(0, top, self.viewport().width(), 3), 1.5, colour("accent"))

    def _arrange(self, tasks: list[TaskView], headings: dict[int, Group]) -> None:
        chosen = self.chosen
        selected = {task["id"] for task in self.selected}
        place = self.verticalScrollBar().value()
        spoken = [f"{title_of(task)}, {label_of(task)}, {task['id']}" for task in tasks]
        titles = [(row, group.title, group.note, bool(group.action)) for row, group in headings.items()]
        shape = (spoken, titles, self._compact and [facts_of(task) + caution_of(task) for task in tasks])
        self.tasks = tasks
        self.rows.headings = headings
        if shape != self._shape:
            self._shape = shape
            self._spoken.setStringList(spoken)
            self._select_again(selected, chosen)
            self.doItemsLayout()
            self.verticalScrollBar().setValue(place)
        self.viewport().update()

    def _select_again(self, selected: set[str], chosen: TaskView | None) -> None:
        selection = QItemSelection()
        for row, task in enumerate(self.tasks):
            if task["id"] in selected:
                selection.select(self._spoken.index(row), self._spoken.index(row))
        flags = QItemSelectionModel.SelectionFlag
        self.selectionModel().select(selection, flags.ClearAndSelect)
        if chosen:
            self.selectionModel().setCurrentIndex(
                self._spoken.index(self.row_of(chosen["id"])), flags.NoUpdate
            )

    def _card(self, row: int) -> QRect:
        return self.rows.card_area(self.tasks[row], self.visualRect(self._spoken.index(row)))

    def _task_at(self, place: QPoint) -> TaskView | None:
        """The task at a point, or None over a heading."""
        row = self.indexAt(place).row()
        return self.tasks[row] if row >= 0 and place.y() >= self._card(row).top() else None

    def _waiting_rows(self) -> list[int]:
        if self._compact:
            return []
        return [row for row, task in enumerate(self.tasks) if task["status"] in WAITING]

    def _actions(self, task: TaskView) -> dict[str, Action]:
        selected = self.selected
        if len(selected) > 1 and task in selected:
            return actions_for_several(self._hub, selected)
        return actions_for(self._hub, task)

    def _click(self, task: TaskView, place: QPoint) -> None:
        area = self.visualRect(self.indexAt(place))
        if (button := self.rows.button(task, area)) and button[1].contains(place):
            button[0].run()
        elif self.rows.menu_area(area).contains(place):
            self._offer_menu(task, place)
        else:
            self.opened.emit(task["id"])

    def _offer_menu(self, task: TaskView, place: QPoint) -> None:
        actions = list(self._actions(task).values())
        row = self.row_of(task["id"])
        waiting = self._waiting_rows() if len(self.selected) < 2 else []
        if (group := self.group_of(task["id"])) and group.action:
            actions += [group.action, *group.more]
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
        self._arrange(tasks, self.rows.headings)
