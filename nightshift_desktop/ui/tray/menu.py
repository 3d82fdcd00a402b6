"""The tray's menu, rebuilt from the state."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu

from nightshift_desktop.api_types import State, TaskView
from nightshift_desktop.forecast.words import tonight_in_a_line
from nightshift_desktop.tasks.labels import standing
from nightshift_desktop.tasks.provider_words import provider_states_in_words
from nightshift_desktop.text.language import labelled, tr
from nightshift_desktop.text.plain import headline
from nightshift_desktop.ui.forecast_watch import TonightWatch
from nightshift_desktop.ui.link import EngineLink, has_unread_report
from nightshift_desktop.ui.tray.status import countdown_in_minutes, needing_attention, queue_in_words
from nightshift_desktop.ui.tray.window_opener import WindowOpener

_TASKS_LISTED = 5


class _Entry(NamedTuple):
    text: str
    act: Callable[[], object] | None = None
    """None for a line that only informs."""
    checked: bool | None = None


_SEPARATOR = _Entry("")


class TrayMenu(QMenu):
    """Keeps the tray's lines up to date: in `shown_in` if the icon already has a menu, or else in itself."""

    clipboard_requested = Signal()
    pause_requested = Signal(bool)
    pad_requested = Signal(bool)
    quit_requested = Signal()

    def __init__(
        self,
        link: EngineLink,
        windows: WindowOpener,
        icon_takes_drops: Callable[[], bool],
        shown_in: QMenu | None = None,
    ) -> None:
        super().__init__()
        self.shown_in = shown_in or self
        self._link = link
        self._windows = windows
        self._icon_takes_drops = icon_takes_drops
        self._entries: list[_Entry] = []
        self.tonight = TonightWatch(link, self)
        self.tonight.changed.connect(self.rebuild)
        self.shown_in.aboutToShow.connect(self.rebuild)

    def rebuild(self) -> None:
        """Builds the menu from the state.

        Also call it when the state changes: some panels draw the menu without saying that it opens.
        """
        # Lines must not move under the pointer.
        if self.shown_in.isVisible():
            return
        before, self._entries = self._entries, list(self._from_state(self._link.state))
        if list(map(_appearance, before)) == list(map(_appearance, self._entries)):
            return
        self.shown_in.clear()
        for place, entry in enumerate(self._entries):
            action = self.shown_in.addAction(entry.text)
            action.setSeparator(entry is _SEPARATOR)
            action.setEnabled(entry.act is not None)
            action.setCheckable(entry.checked is not None)
            action.setChecked(bool(entry.checked))
            action.triggered.connect(lambda _=False, place=place: self._act(place))

    def _act(self, place: int) -> None:
        if act := self._entries[place].act:
            act()

    def _from_state(self, state: State) -> Iterator[_Entry]:
        window, paused, pinned = self._windows.raised, state["paused"], self._link.settings.desktop.drop_pad
        yield _Entry(countdown_in_minutes(state))
        yield _Entry(queue_in_words(state))
        yield from map(_Entry, provider_states_in_words(state))
        if (tonight := self.tonight.tonight) and tonight["tasks"]:
            yield _Entry(tonight_in_a_line(tonight), lambda: window().show_queue())
        yield from map(self._task, (needing_attention(state) + state["running"])[:_TASKS_LISTED])
        yield _SEPARATOR
        yield _Entry(tr("Open Nightshift"), lambda: window().show_queue())
        to_review = tr("Morning: {count} to review").format(count=state["toReview"])
        yield _Entry(to_review if state["toReview"] else tr("Morning"), lambda: window().show_morning())
        yield _Entry(tr("Add a task…"), lambda: window().compose())
        yield _Entry(tr("Queue the clipboard"), self.clipboard_requested.emit)
        yield _Entry(
            tr("Resume the queue") if paused else tr("Pause the queue"),
            lambda: self.pause_requested.emit(not paused),
        )
        yield _Entry(
            tr("Latest report (new)") if has_unread_report(state) else tr("Latest report"),
            (lambda: window().show_report()) if state["lastReport"] else None,
        )
        yield _SEPARATOR
        if not self._icon_takes_drops():
            yield _Entry(tr("This desktop's tray does not support drag and drop"))
        yield _Entry(tr("Pin a drop pad"), lambda: self.pad_requested.emit(not pinned), checked=pinned)
        yield _Entry(tr("Settings…"), lambda: window().show_settings())
        yield _SEPARATOR
        yield _Entry(tr("Quit"), self.quit_requested.emit)

    def _task(self, task: TaskView) -> _Entry:
        text = menu_text(labelled(standing(task).capitalize(), task["title"]))
        return _Entry(text, lambda: self._windows.raised().show_task(task["id"]))


def _appearance(entry: _Entry) -> tuple[str, bool, bool | None]:
    return entry.text, entry.act is not None, entry.checked


def menu_text(text: str) -> str:
    """Shortens text to one line of a menu, in which no ampersand marks a shortcut."""
    return headline(text, 56).replace("&", "&&")
