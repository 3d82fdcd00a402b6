"""The list of pages, with a count on those that want a look."""

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QKeyEvent, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QFrame

from nightshift_desktop.api_types import State
from nightshift_desktop.tasks.provider_words import spent_today
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import money
from nightshift_desktop.ui.icons import app_icon
from nightshift_desktop.ui.theme import colour, tint
from nightshift_desktop.ui.window.hub import Hub
from nightshift_desktop.ui.window.parts.controls import is_enter
from nightshift_desktop.ui.window.parts.glyphs import fill_rounded, paint_glyph
from nightshift_desktop.ui.window.parts.labels import Label, font
from nightshift_desktop.ui.window.parts.panels import column, row

_NARROW_WIDTH = 60


class PageButton(QAbstractButton):
    def __init__(self, name: str, title: str, number: int, hub: Hub) -> None:
        super().__init__()
        self._name = name
        self._tone = "accent"
        self.badge = ""
        self.is_narrow = False
        self.setText(title)
        self.setCheckable(True)
        self.setShortcut(QKeySequence(f"Ctrl+{number}"))
        self.setToolTip(f"{title}  {self.shortcut().toString(QKeySequence.SequenceFormat.NativeText)}")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.clicked.connect(lambda: hub.page_wanted.emit(name))

    def sizeHint(self) -> QSize:
        return QSize(self.fontMetrics().horizontalAdvance("x") * 14 + 64, self.fontMetrics().height() + 20)

    def set_badge(self, badge: str, tone: str) -> None:
        if (badge, tone) != (self.badge, self._tone):
            self.badge = badge
            self._tone = tone
            self.setAccessibleDescription(badge)
            self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if is_enter(event):
            self.click()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        area, chosen = QRectF(self.rect()), self.isChecked()
        with QPainter(self) as painter:
            fill = tint("accent", 0.16 if chosen else 0.07 if self.underMouse() else 0)
            fill_rounded(painter, area, 8, fill, colour("accent") if self.hasFocus() else None)
            middle = area.center().y()
            paint_glyph(painter, self._name, QPointF(20, middle), 16, colour("accent" if chosen else "muted"))
            painter.setFont(font(bold=chosen))
            painter.setPen(colour("accent" if chosen else "text"))
            if self.is_narrow:
                self._paint_small_badge(painter, area)
                return
            painter.drawText(area.adjusted(38, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, self.text())
            if self.badge:
                painter.setFont(font(0.85, bold=True))
                height = painter.fontMetrics().height() + 4
                width = max(height, painter.fontMetrics().horizontalAdvance(self.badge) + 12)
                pill = QRectF(area.right() - width - 8, middle - height / 2, width, height)
                fill_rounded(painter, pill, height / 2, colour(self._tone))
                painter.setPen(QColor(colour("card")))
                painter.drawText(pill, Qt.AlignmentFlag.AlignCenter, self.badge)

    def _paint_small_badge(self, painter: QPainter, area: QRectF) -> None:
        """A count over the icon's corner, or a dot where the badge is a word."""
        if self.badge.isdigit():
            painter.setFont(font(0.7, bold=True))
            width = max(15, painter.fontMetrics().horizontalAdvance(self.badge) + 6)
            pill = QRectF(area.right() - width - 1, 1, width, 15)
            fill_rounded(painter, pill, 7.5, colour(self._tone))
            painter.setPen(colour("card"))
            painter.drawText(pill, Qt.AlignmentFlag.AlignCenter, self.badge)
        elif self.badge:
            fill_rounded(painter, QRectF(area.right() - 12, 5, 7, 7), 3.5, colour(self._tone))


class Sidebar(QFrame):
    """The pages by name, or in a narrow window by their icons alone."""

    def __init__(self, hub: Hub) -> None:
        super().__init__()
        self.setObjectName("sidebar")
        titles = {
            "queue": tr("Queue"),
            "morning": tr("Morning"),
            "routines": tr("Routines"),
            "reports": tr("Reports"),
            "gate": tr("Gate"),
            "settings": tr("Settings"),
        }
        self.buttons = {
            name: PageButton(name, title, number, hub)
            for number, (name, title) in enumerate(titles.items(), 1)
        }
        logo = Label()
        self.budget = Label(tone="muted", scale=0.92, wrap=True)
        logo.setPixmap(app_icon().pixmap(QSize(28, 28), self.devicePixelRatioF()))
        self._name = Label("Nightshift", scale=1.2, bold=True)
        brand = row(logo, self._name, None)
        brand.setContentsMargins(6, 14, 0, 18)
        pages = self.buttons.values()
        self.setLayout(column(brand, *pages, None, row(self.budget, margin=8), gap=2, margin=10))
        self._full_width = self.sizeHint().width()
        self.setFixedWidth(self._full_width)

    def set_narrow(self, is_narrow: bool) -> None:
        self.setFixedWidth(_NARROW_WIDTH if is_narrow else self._full_width)
        self._name.setVisible(not is_narrow)
        self.budget.setVisible(not is_narrow)
        for one in self.buttons.values():
            one.is_narrow = is_narrow
            one.update()

    def mark(self, page: str) -> None:
        for name, one in self.buttons.items():
            one.setChecked(name == page)

    def follow_state(self, state: State) -> None:
        attention = sum(task["needsAttention"] for task in state["history"])
        unread = state["lastReport"] and state["lastReport"]["unread"]
        self.buttons["queue"].set_badge(str(attention or ""), "bad")
        self.buttons["morning"].set_badge(str(state["toReview"] or ""), "accent")
        self.buttons["reports"].set_badge(tr("new") if unread else "", "accent")
        self.buttons["gate"].set_badge(str(len(state["held"]) or ""), "warn")
        self.budget.say(_budget_in_words(state))


def _budget_in_words(state: State) -> str:
    """How much of the daily budget is used. Empty if there is none."""
    if state["dailyBudget"] is None:
        return ""
    spent = spent_today(state)
    limit = money(state["dailyBudget"], state["currency"])
    return tr("Daily budget: {spent} of {limit} used").format(spent=spent, limit=limit)
