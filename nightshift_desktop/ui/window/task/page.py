"""The page of one task."""

from typing import Any

from PySide6.QtGui import QKeySequence, QShortcut

from nightshift_desktop.api_types import State
from nightshift_desktop.runtime.events import Event
from nightshift_desktop.text.language import tr
from nightshift_desktop.ui.window.hub import Hub, Page
from nightshift_desktop.ui.window.parts.panels import column
from nightshift_desktop.ui.window.task.view import TaskView


class TaskPage(Page):
    """One task, opened from the queue, a report or a notification."""

    shows_tariff = False

    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self.view = TaskView(hub, buttons_shown=5)
        self.view.offer_way_back(tr("Back"))
        self.view.add_keys(self)
        self.view.back_wanted.connect(hub.back_wanted)
        QShortcut(QKeySequence("Esc"), self, hub.back_wanted.emit)
        self.setLayout(column(self.view))
        self.setFocusProxy(self.view)

    def enter(self) -> None:
        self.view.enter()

    def follow_state(self, state: State) -> None:
        self.view.read()

    def follow_event(self, event: Event) -> None:
        self.view.follow_event(event)

    def remember(self) -> Any:
        return self.view.remember()

    def recall(self, memory: Any) -> None:
        self.view.recall(memory)
