"""What the icon and its tooltip say about the queue."""

import math
import time

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtWidgets import QSystemTrayIcon

from nightshift_desktop.api_types import State, TaskView
from nightshift_desktop.pricing.words import countdown
from nightshift_desktop.tasks.provider_words import provider_states_in_words
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import duration
from nightshift_desktop.ui.icons import TrayState, tray_icon
from nightshift_desktop.ui.link import has_unread_report


def state_of(state: State) -> TrayState:
    if state["running"]:
        return TrayState.RUNNING
    if state["paused"]:
        return TrayState.PAUSED
    return TrayState.PEAK if state["window"] == "peak" else TrayState.OFF_PEAK


def needing_attention(state: State) -> list[TaskView]:
    return [task for task in state["history"] if task["needsAttention"]]


def countdown_in_minutes(state: State) -> str:
    """The time left in whole minutes, for text that is updated only once a minute."""

    def left(seconds: float) -> str:
        minutes = max(1, math.ceil(seconds / 60))
        return duration(minutes * 60) if minutes >= 60 else tr("{minutes} min").format(minutes=minutes)

    return countdown(state, time.time(), left)


def queue_in_words(state: State) -> str:
    stuck = sum(task["status"] != "done" for task in needing_attention(state))
    counts = (
        (tr("{count} running"), len(state["running"])),
        (tr("{count} waiting"), len(state["queue"])),
        (tr("{count} blocked or failed"), stuck),
        (tr("{count} to review"), max(0, state["toReview"] - stuck)),
        (tr("{count} held at the gate"), sum(not call["taskId"] for call in state["held"])),
    )
    parts = [tr("Queue paused")] if state["paused"] else []
    parts += [text.format(count=count) for text, count in counts if count]
    return " · ".join(parts) or tr("The queue is empty")


class StatusDisplay(QObject):
    """Keeps the icon and its tooltip up to date.

    The tooltip has counts and no prompts: some panels would show a prompt's markup as markup.
    """

    def __init__(self, icon: QSystemTrayIcon, demo: bool) -> None:
        super().__init__()
        self._icon = icon
        self._demo = demo
        self._state: State | None = None
        self.look: tuple[TrayState, int, bool] | None = None
        self._next_minute = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._next_minute.timeout.connect(self._write_tooltip)

    def follow(self, state: State) -> None:
        self._state = state
        look = (state_of(state), len(needing_attention(state)), has_unread_report(state))
        if look != self.look:
            self.look = look
            self._icon.setIcon(tray_icon(*look))
        self._write_tooltip()

    def close(self) -> None:
        self._next_minute.stop()

    def _write_tooltip(self) -> None:
        state = self._state
        assert state is not None
        name = tr("Nightshift demo") if self._demo else "Nightshift"
        lines = [name, countdown_in_minutes(state), queue_in_words(state)]
        lines += provider_states_in_words(state)
        if has_unread_report(state):
            lines.append(tr("A new report is ready"))
        if (tooltip := "\n".join(lines)) != self._icon.toolTip():
            self._icon.setToolTip(tooltip)
        if state["nextTransitionAt"] is not None:
            self._next_minute.start(round(state["nextTransitionAt"] - time.time() * 1000) % 60_000 + 50)
