"""The page of one task."""

from typing import Any

from PySide6.QtGui import QKeySequence

from nightshift_desktop._shapes import State
from nightshift_desktop.engine.events import Event
from nightshift_desktop.language import tr
from nightshift_desktop.ui.window.hub import Hub, Page
from nightshift_desktop.ui.window.parts.controls import button
from nightshift_desktop.ui.window.parts.panels import column, row
from nightshift_desktop.ui.window.task.view import TaskView


class TaskPage(Page):
    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self.view = TaskView(hub, buttons_shown=5)
        back = button("‹ " + tr("Back to the queue"), lambda: hub.page_wanted.emit("queue"), "quiet")
        back.setShortcut(QKeySequence("Esc"))
        self.setLayout(column(row(back, None), self.view, grow=self.view, gap=4))
        self.setFocusProxy(self.view.tabs)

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
