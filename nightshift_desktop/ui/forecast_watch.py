"""Keeps tonight's forecast up to date for the card and the tray, without asking at every change of state."""

import time

from PySide6.QtCore import QObject, Signal
from shiboken6 import isValid

from nightshift_desktop.api_types import State, Tonight
from nightshift_desktop.runtime.events import Event, Topic
from nightshift_desktop.ui.link import EngineLink

_FRESH_FOR_S = 60


class TonightWatch(QObject):
    """Fetches the forecast again when it is told of a new state. It has no timer."""

    changed = Signal()

    def __init__(self, link: EngineLink, parent: QObject) -> None:
        super().__init__(parent)
        self.tonight: Tonight | None = None
        self._link = link
        self._asked_about: object = None
        self._asked_at = 0.0
        self._is_asking = False
        link.event_arrived.connect(self._follow_event)

    def follow(self, state: State) -> None:
        """Asks again if the queue or the settings have changed, or the answer is old."""
        if self._is_asking:
            return
        tasks = [
            (task["id"], task["status"], task["reasonCode"], task["maxCost"], task["notBefore"])
            for task in state["running"] + state["queue"]
        ]
        about = (tasks, state["problems"], state["paused"], self._link.settings)
        if about == self._asked_about and time.monotonic() - self._asked_at < _FRESH_FOR_S:
            return
        self._asked_about = about
        self._asked_at = time.monotonic()
        if tasks:
            self._is_asking = True
            self._link.call(lambda service: service.tonight(), self._adopt, lambda _: self._adopt(None))
        else:
            self._adopt(None)

    def forget(self) -> None:
        """Makes the next state worth asking about, as after an edit that the state does not show."""
        self._asked_about = None

    def _follow_event(self, event: Event) -> None:
        """A new state follows each event, and is then worth asking about."""
        if event.topic is Topic.REHEARSAL:
            self.forget()

    def _adopt(self, tonight: Tonight | None) -> None:
        if not isValid(self):
            return
        was_asking = self._is_asking
        self._is_asking = False
        self.tonight = tonight
        self.changed.emit()
        if was_asking and tonight is not None:
            # The queue may have moved on meanwhile.
            self.follow(self._link.state)
