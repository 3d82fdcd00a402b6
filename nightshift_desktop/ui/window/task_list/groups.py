"""A run of tasks in a list, and the heading above it."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QFontMetrics, QPainter

from nightshift_desktop.api_types import TaskView
from nightshift_desktop.ui.theme import colour
from nightshift_desktop.ui.window.actions.one_task import Action
from nightshift_desktop.ui.window.parts.glyphs import fill_rounded
from nightshift_desktop.ui.window.parts.labels import font

_WRAPPED = Qt.AlignmentFlag.AlignTop | Qt.TextFlag.TextWordWrap
_SPACE_ABOVE = 6


@dataclass(frozen=True)
class Group:
    """Tasks under one heading.

    `note` is a sentence under the title, in the colour of `tone`. `action` is a button beside it.
    """

    title: str
    tasks: Sequence[TaskView]
    note: str = ""
    tone: str = "muted"
    action: Action | None = None
    more: Sequence[Action] = ()
    """These are in the menu of a second button."""


def heading_height(group: Group, width: int) -> int:
    if not group.title:
        return 0
    note = QFontMetrics(font(0.92)).boundingRect(QRect(0, 0, width - 4, 0), _WRAPPED, group.note)
    return _SPACE_ABOVE + _title_height(group) + (note.height() + 6 if group.note else 2)


def button_area(group: Group, row: QRect) -> QRect:
    """Where the heading's button is. Empty if it has none."""
    if group.action is None:
        return QRect()
    size = QFontMetrics(font(0.92)).size(0, group.action.text) + QSize(20, 8)
    return QRect(row.right() - size.width() + 1, row.top() + _SPACE_ABOVE, size.width(), size.height())


def more_area(group: Group, row: QRect) -> QRect:
    """Where the button for the heading's other actions is. Empty if it has none."""
    if not group.more:
        return QRect()
    button = button_area(group, row)
    return QRect(button.left() - button.height() - 4, button.top(), button.height(), button.height())


def paint_heading(painter: QPainter, group: Group, row: QRect) -> None:
    """Paints the heading at the top of the group's first row."""
    button = button_area(group, row)
    more = more_area(group, row)
    line = QRect(row.left() + 2, row.top() + _SPACE_ABOVE, row.width() - 12, _title_height(group) - 2)
    line.setWidth(line.width() - button.width() - more.width())
    painter.setFont(font(bold=True))
    painter.setPen(colour("text"))
    title = painter.fontMetrics().elidedText(group.title, Qt.TextElideMode.ElideMiddle, line.width() - 30)
    painter.drawText(line, Qt.AlignmentFlag.AlignVCenter, title)
    after_title = line.adjusted(painter.fontMetrics().horizontalAdvance(title) + 8, 0, 0, 0)
    painter.setFont(font(0.92))
    painter.setPen(colour("muted"))
    painter.drawText(after_title, Qt.AlignmentFlag.AlignVCenter, str(len(group.tasks)))
    painter.setPen(colour(group.tone))
    painter.drawText(
        QRect(line.left(), line.bottom() + 3, row.width() - 4, row.height()), _WRAPPED, group.note
    )
    if group.action:
        fill_rounded(painter, QRectF(button), 6, colour("card"), colour("border"))
        painter.setPen(colour("accent"))
        painter.drawText(button, Qt.AlignmentFlag.AlignCenter, group.action.text)
    if group.more:
        fill_rounded(painter, QRectF(more), 6, colour("card"), colour("border"))
        painter.setPen(colour("accent"))
        painter.drawText(more, Qt.AlignmentFlag.AlignCenter, "…")


def _title_height(group: Group) -> int:
    return QFontMetrics(font()).height() + (10 if group.action else 4)
