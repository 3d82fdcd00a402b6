"""Rows, columns, cards, notices and empty states."""

from collections.abc import Callable

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QAbstractScrollArea,
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLayout,
    QPushButton,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from nightshift_desktop.text.language import tr
from nightshift_desktop.ui.theme import colour, tint
from nightshift_desktop.ui.window.parts.controls import button
from nightshift_desktop.ui.window.parts.glyphs import fill_rounded, paint_glyph
from nightshift_desktop.ui.window.parts.labels import Label, set_tone

Item = QWidget | QLayout | None
"""None is room that stretches."""


def row(*items: Item, grow: Item = None, gap: int = 8, margin: int = 0) -> QBoxLayout:
    return _filled(QHBoxLayout(), items, grow, gap, margin)


def column(*items: Item, grow: Item = None, gap: int = 8, margin: int = 0) -> QBoxLayout:
    return _filled(QVBoxLayout(), items, grow, gap, margin)


def _filled(layout: QBoxLayout, items: tuple[Item, ...], grow: Item, gap: int, margin: int) -> QBoxLayout:
    layout.setSpacing(gap)
    layout.setContentsMargins(margin, margin, margin, margin)
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item, int(item is grow))
        else:
            layout.addWidget(item, int(item is grow))
    return layout


def panel(layout: QLayout, name: str = "") -> QFrame:
    frame = QFrame()
    frame.setObjectName(name)
    frame.setLayout(layout)
    return frame


def card(*items: Item, grow: Item = None, gap: int = 10, margin: int = 14) -> QFrame:
    return panel(column(*items, grow=grow, gap=gap, margin=margin), "card")


def captioned(caption: str, control: QWidget) -> QBoxLayout:
    control.setAccessibleName(caption)
    return column(Label(caption, "muted", 0.92), control, gap=3)


def scrolling(layout: QLayout) -> QScrollArea:
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(panel(layout))
    return area


def replace_widgets(layout: QBoxLayout, *widgets: QWidget) -> None:
    while item := layout.takeAt(0):
        if old := item.widget():
            old.hide()
            old.deleteLater()
    for widget in widgets:
        layout.addWidget(widget)


class Notice(QFrame):
    """A tinted message, hidden while it has nothing to say."""

    def __init__(self, *buttons: QPushButton, closable: bool = False) -> None:
        super().__init__()
        self.setObjectName("notice")
        self.label = Label(wrap=True)
        closing = [button(tr("Dismiss"), self.clear, "quiet")] if closable else []
        layout = row(self.label, *buttons, *closing, grow=self.label)
        edge = 4 if buttons or closable else 8
        layout.setContentsMargins(12, edge, 6, edge)
        self.setLayout(layout)
        self.hide()

    def say(self, text: str, tone: str = "bad") -> None:
        self.label.say(text)
        set_tone(self, tone or "accent")
        self.setVisible(bool(text))

    def complain(self, error: Exception) -> None:
        self.say(str(error))

    def clear(self) -> None:
        self.say("")


class _Emblem(QWidget):
    def __init__(self, glyph: str) -> None:
        super().__init__()
        self._glyph = glyph
        self.setFixedSize(52, 52)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            fill_rounded(painter, QRectF(self.rect()), 26, tint("accent"))
            paint_glyph(painter, self._glyph, QRectF(self.rect()).center(), 24, colour("accent"))


def empty_state(glyph: str, title: str, hint: str, step: str, action: Callable[[], object]) -> QFrame:
    heading, explanation = Label(title, scale=1.2, bold=True), Label(hint, "muted", wrap=True)
    for label in (heading, explanation):
        label.setAlignment(Qt.AlignmentFlag.AlignCenter)
    emblem, next_step = row(None, _Emblem(glyph), None), row(None, button(step, action), None)
    return card(None, emblem, heading, explanation, next_step, None)


def keep_room_for_bar(view: QAbstractScrollArea) -> None:
    """Reserves the scroll bar's width.

    A bar that came and went would change the width, and wrap every line again. This one only fades.
    """
    bar = view.verticalScrollBar()
    view.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
    bar.setSingleStep(2 * view.fontMetrics().height())
    bar.setEnabled(False)
    bar.rangeChanged.connect(lambda _, most: bar.setEnabled(most > 0))
