"""Tells whoever listens that something changed. Listeners are called on the engine's loop."""

import contextvars
import logging
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum


class Topic(StrEnum):
    TASK = "task"
    QUEUE = "queue"
    SETTINGS = "settings"
    HELD = "held"
    STATUS = "status"
    """The window changed, or what tasks are waiting for, or a problem came or went."""
    SPEND = "spend"
    ACTIVITY = "activity"
    ATTENTION = "attention"
    """A task has just been blocked, or has failed."""
    PROVIDER = "provider"
    """A provider's outage has lasted. Once for each outage, with the provider's name."""
    ROUTINE = "routine"
    """A routine was paused because its runs kept failing. With the routine's id."""
    REHEARSAL = "rehearsal"
    """The checks of a queued task have been run on its base."""
    REPORT = "report"
    SHOW = "show"
    """A second launch asks for the window."""


@dataclass(frozen=True)
class Event:
    topic: Topic
    subject: str | None = None
    """A task's id, a report's date or a provider's name."""


class Events:
    """The subscribers. Emit on the engine's loop only."""

    def __init__(self) -> None:
        self._listeners: list[Callable[[Event], None]] = []

    def subscribe(self, listener: Callable[[Event], None]) -> Callable[[], None]:
        """Adds a listener, and returns the function that removes it."""
        self._listeners.append(listener)
        return lambda: self._listeners.remove(listener)

    def emit(self, topic: Topic, subject: str | None = None) -> None:
        for listener in list(self._listeners):
            try:
                # An attempt works in English, which is not the language of those who listen to it.
                contextvars.Context().run(listener, Event(topic, subject))
            except Exception:
                # The change has happened, and whoever made it must be able to finish.
                logging.getLogger("nightshift").exception("A listener failed")
