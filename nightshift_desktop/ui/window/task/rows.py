"""Paints one task as a row of a list."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from nightshift_desktop._shapes import TaskView
from nightshift_desktop.language import tr
from nightshift_desktop.text import headline, local_time
from nightshift_desktop.ui.theme import colour, tint
from nightshift_desktop.ui.window.hub import Hub
from nightshift_desktop.ui.window.parts.glyphs import fill_rounded, paint_glyph
from nightshift_desktop.ui.window.parts.labels import capitalised, font
from nightshift_desktop.ui.window.parts.table import Index
from nightshift_desktop.ui.window.task.actions import Action, actions_for, next_step
from nightshift_desktop.ui.window.task.looks import folder_name, glyph_of, spend_of, tone_of
from nightshift_desktop.wording import standing


class RowPainter(QStyledItemDelegate):
    """A compact row has no buttons and no reason: the view beside its list shows those."""

    def __init__(self, view: QWidget, hub: Hub, task_at: Callable[[int], TaskView], compact: bool) -> None:
        super().__init__(view)
        self._hub, self._task_at, self._compact = hub, task_at, compact
        self._line = QFontMetrics(font()).height()

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, 2 * self._line + 30)

    def menu_area(self, row: QRect) -> QRect:
        return QRect() if self._compact else QRect(row.right() - 38, row.center().y() - 16, 30, 28)

    def button(self, task: TaskView, row: QRect) -> tuple[Action, QRect] | None:
        if self._compact or (name := next_step(task)) is None:
            return None
        action = actions_for(self._hub, task)[name]
        size = QFontMetrics(font()).size(0, action.text) + QSize(26, 12)
        top = row.center().y() - 2 - size.height() // 2
        return action, QRect(row.right() - 44 - size.width(), top, size.width(), size.height())

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        task, row = self._task_at(index.row()), option.rect
        area, tone = QRectF(row).adjusted(0, 0, 0, -6), tone_of(task)
        painter.save()
        self._paint_card(painter, area, task, option.state)
        paint_glyph(painter, glyph_of(task), QPointF(area.left() + 23, area.center().y()), 19, colour(tone))
        right = area.right() - 10
        if not self._compact:
            paint_glyph(painter, "more", QRectF(self.menu_area(row)).center(), 16, colour("muted"))
            right -= 36
        if button := self.button(task, row):
            action, place = button
            fill_rounded(painter, QRectF(place), 6, colour("card"), colour("border"))
            painter.setFont(font())
            painter.setPen(colour("text"))
            painter.drawText(place, Qt.AlignmentFlag.AlignCenter, action.text)
            right = place.left() - 12
        first = QRectF(area.left() + 44, area.top() + 10, right - area.left() - 44, self._line)
        second = first.translated(0, self._line + 4)
        if not self._compact:
            facts = " · ".join(filter(None, (spend_of(task), folder_name(task))))
            first.setRight(right - 16 - _write(painter, first, facts, font(0.92), "muted", to_right=True))
        _write(painter, first, headline(task["prompt"], 200), font(bold=True), "text")
        used = _write(painter, second, capitalised(standing(task)), font(0.95), tone)
        if detail := spend_of(task) if self._compact else _detail(task):
            _write(painter, second.adjusted(used, 0, 0, 0), f"  ·  {detail}", font(0.95), "muted")
        painter.restore()

    def _paint_card(self, painter: QPainter, area: QRectF, task: TaskView, state: QStyle.StateFlag) -> None:
        chosen = QStyle.StateFlag.State_Selected in state
        edge = (
            colour("accent") if chosen else tint("bad", 0.45) if task["needsAttention"] else colour("border")
        )
        fill_rounded(painter, area, 9, colour("card"), edge)
        if task["needsAttention"]:
            fill_rounded(painter, area, 9, tint("bad", 0.05))
        if state & (QStyle.StateFlag.State_MouseOver | QStyle.StateFlag.State_HasFocus):
            fill_rounded(painter, area, 9, tint("accent", 0.06))


def _detail(task: TaskView) -> str:
    if words := " ".join(filter(None, (task["reason"], *task["warnings"]))):
        return headline(words, 300)
    if task["status"] == "running" and task["startedAt"]:
        return tr("Since {time}").format(time=local_time(task["startedAt"] / 1000))
    return headline(task["answer"] or "", 200)


def _write(
    painter: QPainter, area: QRectF, text: str, letters: QFont, tone: str, to_right: bool = False
) -> int:
    """Returns the width that it took."""
    painter.setFont(letters)
    painter.setPen(colour(tone))
    shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(area.width()))
    side = Qt.AlignmentFlag.AlignRight if to_right else Qt.AlignmentFlag.AlignLeft
    painter.drawText(area, side | Qt.AlignmentFlag.AlignVCenter, shown)
    return painter.fontMetrics().horizontalAdvance(shown)
