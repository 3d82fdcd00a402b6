"""The one scrolling page of a task, and what its sections have in common."""

from collections.abc import Awaitable, Callable
from typing import Any

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtWidgets import QScrollArea, QWidget

from nightshift_desktop.api_types import Brief, TaskDetails
from nightshift_desktop.engine.service import Service
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.runtime.events import Event
from nightshift_desktop.ui.window.hub import Hub, Result
from nightshift_desktop.ui.window.parts.fold_button import FoldButton
from nightshift_desktop.ui.window.parts.panels import column, keep_room_for_bar, panel


class Section(QWidget):
    """A part of a task's page. To add one, subclass this and list it in view.py.

    It starts hidden for each task, and shows itself once it has something to say.
    """

    def __init__(self, hub: Hub) -> None:
        super().__init__()
        self.hub = hub
        self.task: TaskDetails | None = None
        self.hide()

    def forget(self) -> None:
        """Called when another task has been chosen."""
        self.task = None
        self.hide()

    def show_task(self, task: TaskDetails) -> None:
        """Called when anything about the task has changed, if only its cost."""
        self.task = task

    def load(self, task: TaskDetails) -> None:
        """Called when the task's work may have changed, so that the section can `ask` for more."""

    def show_brief(self, brief: Brief) -> None:
        """Called with the task's brief, after `load`."""

    def follow_event(self, event: Event) -> None:
        """Called with each event about this task."""

    def ask(
        self,
        work: Callable[[Service], Awaitable[Result]],
        on_done: Callable[[Result], object],
        on_error: Callable[[NightshiftError], object] | None = None,
    ) -> None:
        """Calls the engine. The answer is dropped if another task has been chosen meanwhile."""
        asked_for = self.task and self.task["id"]

        def if_still_chosen(act: Callable[[Any], object]) -> Callable[[object], object]:
            return lambda result: self.task and self.task["id"] == asked_for and act(result)

        self.hub.call(self, work, if_still_chosen(on_done), if_still_chosen(on_error or self.hub.complain))


class FoldedSection(Section):
    """A section whose heading opens and closes it."""

    def __init__(self, hub: Hub, title: str, *parts: QWidget) -> None:
        super().__init__(hub)
        self.heading = FoldButton(title)
        body = panel(column(*parts, gap=6))
        body.hide()
        self.setLayout(column(self.heading, body, gap=4))
        self.heading.toggled.connect(body.setVisible)

    @property
    def is_open(self) -> bool:
        return self.heading.isChecked()

    def forget(self) -> None:
        super().forget()
        self.heading.setChecked(False)


class Sections(QScrollArea):
    """Scrolls the sections as one."""

    def __init__(self, sections: list[Section], name: str) -> None:
        super().__init__()
        self.all = sections
        self._content = panel(column(*sections, None, gap=12))
        self._content.setContentsMargins(0, 2, 6, 8)
        self.setWidget(self._content)
        self._content.setAutoFillBackground(False)
        self.setObjectName("bare")
        self.setAccessibleName(name)
        self.setWidgetResizable(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        keep_room_for_bar(self)

    def setCurrentWidget(self, part: QWidget) -> None:
        """Unfolds the section that holds `part`, and scrolls to it."""
        for section in self.all:
            if section is part or section.isAncestorOf(part):
                if isinstance(section, FoldedSection):
                    section.heading.setChecked(True)
                self.scroll_to(section, 0)

    def scroll_to(self, part: QWidget, y: int) -> None:
        """Puts that height of `part` at the top."""
        self._when_laid_out(lambda: self.verticalScrollBar().setValue(self._top_of(part) + y))

    def reveal(self, part: QWidget, top: int, bottom: int) -> None:
        """Scrolls no further than it takes to show that stretch of `part`."""

        def scroll() -> None:
            bar = self.verticalScrollBar()
            lowest = self._top_of(part) + bottom - self.viewport().height() + 1
            bar.setValue(min(max(bar.value(), lowest), self._top_of(part) + top))

        self._when_laid_out(scroll)

    def turn_page(self, step: int) -> None:
        """Scrolls down by nearly the page's height, or with -1 up."""
        bar = self.verticalScrollBar()
        bar.setValue(bar.value() + step * (bar.pageStep() - 2 * bar.singleStep()))

    def focusNextPrevChild(self, forward: bool) -> bool:
        # Qt would centre the new widget, and so jump to the middle of a long diff.
        moved = QWidget.focusNextPrevChild(self, forward)
        focus = self.focusWidget()
        if focus and self._content.isAncestorOf(focus) and focus.height() < self.viewport().height():
            self.reveal(focus, 0, focus.height())
        return moved

    def _top_of(self, part: QWidget) -> int:
        return part.mapTo(self._content, QPoint()).y()

    def _when_laid_out(self, scroll: Callable[[], None]) -> None:
        """Runs an action at once, and again when a change of height has reached the scroll bar."""
        scroll()
        QTimer.singleShot(0, self, scroll)
