"""Paints one task as a row of a list."""

from collections.abc import Callable
from functools import lru_cache

from PySide6.QtCore import QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QTextLayout, QTextOption
from PySide6.QtWidgets import QAbstractScrollArea, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from nightshift_desktop.api_types import TaskView
from nightshift_desktop.ui.theme import colour, tint
from nightshift_desktop.ui.window.actions.one_task import Action, actions_for, next_step
from nightshift_desktop.ui.window.hub import Hub
from nightshift_desktop.ui.window.parts.glyphs import fill_rounded, paint_glyph
from nightshift_desktop.ui.window.parts.labels import font
from nightshift_desktop.ui.window.parts.table import Index
from nightshift_desktop.ui.window.task_list.groups import Group, heading_height, paint_heading
from nightshift_desktop.ui.window.task_status import (
    caution_of,
    detail_of,
    facts_of,
    folder_name,
    glyph_of,
    label_of,
    spend_of,
    title_of,
    tone_of,
)

_GAP = 6
_TEXT_LEFT = 42


class RowPainter(QStyledItemDelegate):
    """Paints a task's row.

    A compact row has no buttons, and wraps its title where a wide row would cut it short.
    """

    def __init__(self, view: QWidget, hub: Hub, task_at: Callable[[int], TaskView], compact: bool) -> None:
        super().__init__(view)
        self._room = view.viewport() if isinstance(view, QAbstractScrollArea) else view
        self._hub = hub
        self._task_at = task_at
        self._compact = compact
        self._line = QFontMetrics(font()).height()
        self._wide_size = QSize(100, 2 * self._line + 24 + _GAP)
        self.headings: dict[int, Group] = {}
        """The groups, by the row that each begins with."""

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        group = self.headings.get(index.row())
        if group is None and not self._compact:
            return self._wide_size
        width = self._room.width()
        height = self._card_height(self._task_at(index.row()), width) + _GAP
        return QSize(100, height + (heading_height(group, width) if group else 0))

    def card_area(self, task: TaskView, row: QRect) -> QRect:
        """The row without its heading and the gap under it."""
        height = self._card_height(task, row.width())
        return QRect(row.left(), row.bottom() + 1 - _GAP - height, row.width(), height)

    def menu_area(self, row: QRect) -> QRect:
        return QRect() if self._compact else QRect(row.right() - 38, self._middle(row) - 14, 30, 28)

    def button(self, task: TaskView, row: QRect) -> tuple[Action, QRect] | None:
        if self._compact or (name := next_step(task)) is None:
            return None
        action = actions_for(self._hub, task)[name]
        size = QFontMetrics(font()).size(0, action.text) + QSize(26, 12)
        top = self._middle(row) - size.height() // 2
        return action, QRect(row.right() - 44 - size.width(), top, size.width(), size.height())

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        task = self._task_at(index.row())
        area = QRectF(self.card_area(task, option.rect))
        painter.save()
        if (group := self.headings.get(index.row())) and group.title:
            paint_heading(painter, group, option.rect)
        self._paint_card(painter, area, task, option.state)
        middle = area.top() + 10 + self._line / 2 if self._compact else area.center().y()
        paint_glyph(painter, glyph_of(task), QPointF(area.left() + 22, middle), 18, colour(tone_of(task)))
        words = area.adjusted(_TEXT_LEFT, 10, -10, 0)
        if self._compact:
            self._paint_compact(painter, words, task)
        else:
            self._paint_wide(painter, words, task, option.rect)
        painter.restore()

    def _middle(self, row: QRect) -> int:
        return row.bottom() + 1 - (self._wide_size.height() + _GAP) // 2

    def _card_height(self, task: TaskView, width: int) -> int:
        if not self._compact:
            return self._wide_size.height() - _GAP
        room = width - _TEXT_LEFT - 10
        caution = self._line + 2 if caution_of(task) else 0
        return _words_height(title_of(task), facts_of(task), room, self._line) + caution + 24

    def _paint_compact(self, painter: QPainter, area: QRectF, task: TaskView) -> None:
        title = _wrapped(title_of(task), font(bold=True), area.width())
        painter.setPen(colour("text"))
        title.draw(painter, area.topLeft())
        line = QRectF(area.left(), area.top() + title.boundingRect().height() + 3, area.width(), self._line)
        _write(painter, line, label_of(task), font(0.95), tone_of(task))
        if caution := caution_of(task):
            line.translate(0, self._line + 2)
            _write(painter, line, caution, font(0.95), "warn")
        painter.setPen(colour("muted"))
        _wrapped(facts_of(task), font(0.92), area.width()).draw(painter, line.bottomLeft() + QPointF(0, 2))

    def _paint_wide(self, painter: QPainter, area: QRectF, task: TaskView, row: QRect) -> None:
        paint_glyph(painter, "more", QRectF(self.menu_area(row)).center(), 16, colour("muted"))
        right = area.right() - 36
        if button := self.button(task, row):
            action, place = button
            fill_rounded(painter, QRectF(place), 6, colour("card"), colour("border"))
            painter.setFont(font())
            painter.setPen(colour("text"))
            painter.drawText(place, Qt.AlignmentFlag.AlignCenter, action.text)
            right = place.left() - 12
        first = QRectF(area.left(), area.top(), right - area.left(), self._line)
        second = first.translated(0, self._line + 4)
        facts = " · ".join(filter(None, (spend_of(task), folder_name(task))))
        first.setRight(right - 16 - _write(painter, first, facts, font(0.92), "muted", to_right=True))
        _write(painter, first, title_of(task), font(bold=True), "text")
        used = _write(painter, second, label_of(task), font(0.95), tone_of(task))
        if detail := detail_of(task):
            _write(painter, second.adjusted(used, 0, 0, 0), f"  ·  {detail}", font(0.95), "muted")

    def _paint_card(self, painter: QPainter, area: QRectF, task: TaskView, state: QStyle.StateFlag) -> None:
        is_chosen = QStyle.StateFlag.State_Selected in state
        edge = tint(tone_of(task), 0.45) if task["needsAttention"] else colour("border")
        fill_rounded(painter, area, 9, colour("card"), colour("accent") if is_chosen else edge)
        if task["needsAttention"] and not is_chosen:
            fill_rounded(painter, area, 9, tint(tone_of(task), 0.05))
        if is_chosen or QStyle.StateFlag.State_MouseOver in state:
            fill_rounded(painter, area, 9, tint("accent", 0.06))
        if QStyle.StateFlag.State_HasFocus in state:
            fill_rounded(painter, area, 9, tint("accent", 0.05))


@lru_cache(4096)
def _words_height(title: str, facts: str, width: int, line: int) -> int:
    height = line + _wrapped(title, font(bold=True), width).boundingRect().height()
    if facts:
        height += _wrapped(facts, font(0.92), width).boundingRect().height()
    return round(height)


def _wrapped(text: str, letters: QFont, width: float) -> QTextLayout:
    layout = QTextLayout(text, letters)
    wrapping = QTextOption()
    wrapping.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    layout.setTextOption(wrapping)
    layout.beginLayout()
    top = 0.0
    while (line := layout.createLine()).isValid():
        line.setLineWidth(max(60, width))
        line.setPosition(QPointF(0, top))
        top += line.height()
    layout.endLayout()
    return layout


def _write(
    painter: QPainter, area: QRectF, text: str, letters: QFont, tone: str, to_right: bool = False
) -> int:
    """Draws text, and returns the width that it took."""
    painter.setFont(letters)
    painter.setPen(colour(tone))
    shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(area.width()))
    side = Qt.AlignmentFlag.AlignRight if to_right else Qt.AlignmentFlag.AlignLeft
    # A line with Chinese in it is taller than the area, which would cut off its underscores.
    painter.drawText(area, side | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip, shown)
    return painter.fontMetrics().horizontalAdvance(shown)
