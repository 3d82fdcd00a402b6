"""Small cards beside the tray icon that answer what the user has just done, and go by themselves."""

import math
import time
from collections.abc import Callable, Mapping, Sequence
from itertools import count
from typing import NamedTuple

from PySide6.QtCore import QObject, QRect, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QGuiApplication, QPainter, QPaintEvent
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QSystemTrayIcon, QVBoxLayout, QWidget

from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.system.notifications import Notifier
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import duration
from nightshift_desktop.ui.drops.targets import UNMANAGED
from nightshift_desktop.ui.icons import ATTENTION, STATE_COLOURS, TrayState
from nightshift_desktop.ui.tray.dialogs import plain_label
from nightshift_desktop.ui.wayland import is_wayland

_WIDTH, _GAP, _STRIPE = 380, 10, 4
_READING_TAKES_S = 12

Choices = Mapping[str, Callable[[], object]]


class Card(NamedTuple):
    """An answer to what the user has just done."""

    title: str
    lines: Sequence[str]
    choices: Mapping[str, Callable[[], object]]
    until: float
    tone: QColor


class NoticeCards(QObject):
    """Shows each card as a notification until its time is up, and carries out the choice made on it."""

    declined = Signal(object)  # A Card that the desktop would not show, or not with its choices
    _chosen = Signal(str, str)
    _undelivered = Signal(str, str, str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._keys = map(str, count())
        self._showing: dict[str, Card] = {}
        self._chosen.connect(self._choose)
        self._undelivered.connect(self._decline)
        self._notifier = Notifier(lambda key: None, self._undelivered.emit, self._chosen.emit)

    def show(self, card: Card) -> None:
        key = next(self._keys)
        seconds = max(0, card.until - time.time())
        self._showing[key] = card
        body = "\n".join(filter(None, card.lines))
        self._notifier.offer(key, card.title, body, list(card.choices), seconds)
        QTimer.singleShot(round(seconds * 1000), self, lambda: self._take_down(key))

    def close(self) -> None:
        for key in list(self._showing):
            self._take_down(key)
        self._notifier.close()

    def _take_down(self, key: str) -> Card | None:
        self._notifier.withdraw(key)
        return self._showing.pop(key, None)

    def _choose(self, key: str, choice: str) -> None:
        if card := self._take_down(key):
            card.choices[choice]()

    def _decline(self, key: str, _title: str, _body: str) -> None:
        if card := self._showing.pop(key, None):
            self.declined.emit(card)


class Toast(QWidget):
    """A small card that never takes the keyboard from the program that the user is working in."""

    gone = Signal()

    def __init__(
        self, title: str, lines: Sequence[str], choices: Choices, until: float, tone: QColor
    ) -> None:
        super().__init__(None, UNMANAGED)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.setAttribute(Qt.WidgetAttribute.WA_MacAlwaysShowToolWindow)
        self._until = until
        self._tone = tone
        self._time_left = plain_label("")
        self._time_left.setEnabled(False)
        buttons = QHBoxLayout()
        buttons.addWidget(self._time_left, stretch=1)
        for text, act in {**choices, tr("OK"): lambda: None}.items():
            button = QPushButton(text)
            button.clicked.connect(lambda _=False, act=act: self._choose(act))
            buttons.addWidget(button)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(14 + _STRIPE, 12, 14, 12)
        layout.setSpacing(5)
        for label in (plain_label(title, bold=True), *map(plain_label, filter(None, lines))):
            layout.addWidget(label)
        layout.addSpacing(4)
        layout.addLayout(buttons)
        self.ensurePolished()
        self.setFixedSize(_WIDTH, layout.totalHeightForWidth(_WIDTH))
        self._clock = QTimer(self, interval=250)
        self._clock.timeout.connect(self._count_down)
        self._clock.start()
        self._count_down()

    def dismiss(self) -> None:
        self._clock.stop()
        self.hide()
        self.gone.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setPen(self._tone)
            painter.drawRect(self.rect().adjusted(0, 0, -1, -1))
            painter.fillRect(0, 0, _STRIPE, self.height(), self._tone)

    def _choose(self, act: Callable[[], object]) -> None:
        self.dismiss()
        act()

    def _count_down(self) -> None:
        left_s = self._until - time.time()
        self._time_left.setText(duration(math.ceil(left_s)))
        if left_s <= 0:
            self.dismiss()


class Toasts(QObject):
    """Stacks them in the corner of the screen nearest to the icon. On Wayland they are notifications."""

    def __init__(self, icon: QSystemTrayIcon, drop_pad: QWidget) -> None:
        super().__init__()
        self._icon = icon
        self._drop_pad = drop_pad
        self.showing: list[Toast] = []
        self._notices: NoticeCards | None = None
        if is_wayland():
            self._notices = NoticeCards(self)
            self._notices.declined.connect(self._add)

    def confirm(self, title: str, lines: Sequence[str], choices: Choices, until: float) -> None:
        self._show(Card(title, lines, choices, until, STATE_COLOURS[TrayState.OFF_PEAK]))

    def complain(self, error: NightshiftError | str, title: str = "") -> None:
        until = time.time() + _READING_TAKES_S
        self._show(Card(title or tr("That did not work"), [str(error)], {}, until, ATTENTION))

    def close(self) -> None:
        for toast in list(self.showing):
            toast.dismiss()
        if self._notices:
            self._notices.close()

    def _show(self, card: Card) -> None:
        if self._notices:
            self._notices.show(card)
        else:
            self._add(card)

    def _add(self, card: Card) -> None:
        toast = Toast(*card)
        toast.gone.connect(lambda: self._forget(toast))
        toast.move(self._free_place(toast.rect()).topLeft())
        self.showing.append(toast)
        toast.show()

    def _forget(self, toast: Toast) -> None:
        self.showing.remove(toast)
        toast.deleteLater()

    def _free_place(self, place: QRect) -> QRect:
        """Finds room for a new card.

        The others never move, or one task's Undo would slide under a pointer aimed at another's.
        """
        icon = self._icon.geometry()
        screen = QGuiApplication.screenAt(icon.center()) if icon.isValid() else None
        area = (screen or QGuiApplication.primaryScreen()).availableGeometry()
        area.adjust(_GAP, _GAP, -_GAP, -_GAP)
        anchor = icon.center() if icon.isValid() else area.bottomRight()
        from_top = anchor.y() < area.center().y()
        place.moveBottomRight(area.bottomRight())
        if anchor.x() < area.center().x():
            place.moveLeft(area.left())
        if from_top:
            place.moveTop(area.top())
        corner = QRect(place)
        taken = [icon, *(one.geometry() for one in (self._drop_pad, *self.showing) if one.isVisible())]
        while in_the_way := next((other for other in taken if other.intersects(place)), None):
            if from_top:
                place.moveTop(in_the_way.bottom() + _GAP)
            else:
                place.moveBottom(in_the_way.top() - _GAP)
        return place if area.contains(place) else corner
