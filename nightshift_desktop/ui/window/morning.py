"""The morning: the night's tasks, those that need attention first, each with its brief."""

from typing import Any

from PySide6.QtWidgets import QStackedLayout

from nightshift_desktop import _shapes
from nightshift_desktop._shapes import State
from nightshift_desktop.engine.events import Event
from nightshift_desktop.language import tr
from nightshift_desktop.ui.window.hub import Hub, Page
from nightshift_desktop.ui.window.parts.labels import Label, Line
from nightshift_desktop.ui.window.parts.panels import column, empty_state, panel, row
from nightshift_desktop.ui.window.task.listing import TaskList
from nightshift_desktop.ui.window.task.looks import glyph_of
from nightshift_desktop.ui.window.task.view import TaskView

_NIGHT_MS = 20 * 3600 * 1000
_ORDER = ("blocked", "failed", "unverified", "verified", "cancelled")


def last_night(history: list[_shapes.TaskView]) -> list[_shapes.TaskView]:
    """Counted back from the last task to end, so that Monday still shows Friday's work."""
    worked = [task for task in history if task["startedAt"] or task["needsAttention"]]
    latest = max((task["endedAt"] or 0 for task in worked), default=0)
    night = [task for task in worked if task["needsAttention"] or (task["endedAt"] or 0) > latest - _NIGHT_MS]
    return sorted(night, key=lambda task: (not task["needsAttention"], _ORDER.index(glyph_of(task))))


class MorningPage(Page):
    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self.list, self.view = TaskList(hub, compact=True), TaskView(hub, buttons_shown=3, brief_first=True)
        self.list.setFixedWidth(self.fontMetrics().horizontalAdvance("x") * 33 + 60)
        self.list.selectionModel().currentChanged.connect(self._show_chosen)
        self.counts = Line(tone="muted")
        heading = row(Label(tr("Last night"), scale=1.1, bold=True), self.counts, grow=self.counts, gap=12)
        both = row(self.list, self.view, grow=self.view, gap=12)
        self._faces = QStackedLayout(self)
        self._faces.addWidget(
            empty_state(
                "morning",
                tr("Nothing has run yet"),
                tr("Each finished task appears here with its checks and changes, to keep or roll back."),
                tr("Add a task"),
                hub.composer_wanted.emit,
            )
        )
        self._faces.addWidget(panel(column(heading, both, grow=both, gap=10)))
        self.setFocusProxy(self.list)

    def enter(self) -> None:
        super().enter()
        self.view.enter()

    def follow_state(self, state: State) -> None:
        tasks = last_night(state["history"])
        self._faces.setCurrentIndex(bool(tasks))
        self.list.show_tasks(tasks)
        if tasks and self.list.chosen is None:
            self.list.choose(
                self.view.task_id if self.list.row_of(self.view.task_id) >= 0 else tasks[0]["id"]
            )
        kinds = [glyph_of(task) for task in tasks]
        counts = {
            tr("Needing you: {count}"): sum(task["needsAttention"] for task in tasks),
            tr("Verified: {count}"): kinds.count("verified"),
            tr("Done, not verified: {count}"): kinds.count("unverified"),
        }
        self.counts.say("  ·  ".join(text.format(count=count) for text, count in counts.items() if count))
        if tasks:
            self.view.read()

    def follow_event(self, event: Event) -> None:
        self.view.follow_event(event)

    def remember(self) -> Any:
        return self.view.remember()

    def recall(self, memory: Any) -> None:
        self.view.recall(memory)

    def _show_chosen(self) -> None:
        if (task := self.list.chosen) and task["id"] != self.view.task_id:
            self.view.choose(task["id"])
            self.view.read()
