"""The tray's cards as notifications, for Wayland.

There a program can neither place a window nor keep the keyboard from going to it.
"""

import time
from collections.abc import Callable, Mapping, Sequence
from itertools import count
from typing import NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QColor

from nightshift_desktop.system.notifications import Notifier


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
