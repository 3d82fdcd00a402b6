"""The morning: an inbox of everything that is not yet reviewed, beside the task that is being read."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from PySide6.QtGui import QKeySequence, QResizeEvent, QShortcut
from PySide6.QtWidgets import QStackedLayout

from nightshift_desktop import api_types
from nightshift_desktop.api_types import Morning, State, TogetherView
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.review.morning_words import morning_headline
from nightshift_desktop.runtime.events import Event
from nightshift_desktop.tasks.status import STOPPED
from nightshift_desktop.text.language import tr
from nightshift_desktop.ui.link import has_unread_report
from nightshift_desktop.ui.window.actions.bar import KEYS, key_name
from nightshift_desktop.ui.window.hub import Hub, Page
from nightshift_desktop.ui.window.morning.inbox import inbox_groups
from nightshift_desktop.ui.window.parts.labels import Label
from nightshift_desktop.ui.window.parts.panels import column, empty_state, panel, row
from nightshift_desktop.ui.window.task.view import TaskView
from nightshift_desktop.ui.window.task_list.view import TaskList
from nightshift_desktop.ui.window.task_status import awaits_review

_SIDE_BY_SIDE_FROM = 700


class _Inbox(NamedTuple):
    tasks: Sequence[api_types.TaskView] = ()
    not_run: Sequence[api_types.TaskView] = ()
    together: Sequence[TogetherView] = ()


class MorningPage(Page):
    """The inbox beside the chosen task, or one of them in a narrow window. Deciding moves to the next."""

    shows_tariff = False

    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self._inbox_now = _Inbox()
        self._replied_to: dict[str, api_types.TaskView] = {}
        self._is_asking = False
        self._must_ask_again = False
        self._is_reading = False
        self.list = TaskList(hub, compact=True)
        self.view = TaskView(hub, buttons_shown=4, in_inbox=True)
        self.counts = Label(tone="muted", wrap=True)
        keys = tr("J and K: next and previous. {accept}: accept.").format(accept=key_name(KEYS["accept"]))
        heading = column(Label(tr("Morning"), scale=1.45, bold=True), self.counts, gap=2)
        self._inbox = panel(column(heading, self.list, Label(keys, "muted", 0.85, wrap=True), grow=self.list))
        self._faces = QStackedLayout(self)
        self._add_faces()
        self.setFocusProxy(self.list)

        self.list.selectionModel().currentChanged.connect(self._show_chosen)
        self.list.opened.connect(lambda: self._read(self._is_narrow()))
        self.list.entered.connect(lambda: self._read(True))
        self.view.back_wanted.connect(lambda: self._read(False))
        self.view.replied.connect(self._keep_in_place)
        self.view.add_keys(self)
        QShortcut(QKeySequence("Esc"), self, lambda: self._read(False))
        QShortcut(QKeySequence("J"), self, lambda: self._step(1))
        QShortcut(QKeySequence("K"), self, lambda: self._step(-1))
        QShortcut(QKeySequence("Ctrl+Shift+L"), self, self._accept_all)

    def enter(self) -> None:
        self._replied_to.clear()
        self._take_in(self.hub.link.state)
        self._ask()
        self.view.enter()
        if has_unread_report(self.hub.link.state):
            # The headline has the report's saving, so the tray need not go on pointing at it.
            self.hub.call(self, lambda service: service.reports.mark_read())

    def follow_state(self, state: State) -> None:
        self._take_in(state)
        self._ask()
        self.view.read()

    def follow_event(self, event: Event) -> None:
        self.view.follow_event(event)

    def remember(self) -> Any:
        return self.view.remember()

    def recall(self, memory: Any) -> None:
        self.view.recall(memory)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange_panes()

    def _add_faces(self) -> None:
        add = (tr("Add a task"), self.hub.composer_wanted.emit)
        first_hint = tr(
            "Each finished task appears here with its answer, checks and changes, for you to decide."
        )
        later_hint = tr("Tasks that you have reviewed are in the queue, under Finished.")
        self._panes = panel(row(self._inbox, self.view, grow=self.view, gap=4))
        self._never_ran = empty_state("morning", tr("Nothing has run yet"), first_hint, *add)
        self._all_read = empty_state("verified", tr("Nothing is left to review"), later_hint, *add)
        for face in (self._panes, self._never_ran, self._all_read):
            self._faces.addWidget(face)

    def _ask(self) -> None:
        """Asks the engine for the inbox, one request at a time, however often the state changes."""

        def answered(morning: Morning | NightshiftError) -> None:
            self._is_asking = False
            if isinstance(morning, NightshiftError):
                self.hub.complain(morning)
            else:
                self.counts.say(morning_headline(morning))
                self._show(_Inbox(morning["tasks"], morning["notRun"], morning["together"]))
            if self._must_ask_again:
                self._ask()

        self._must_ask_again = self._is_asking
        if not self._is_asking:
            self._is_asking = True
            self.hub.call(self, lambda service: service.morning(), answered, answered)

    def _take_in(self, state: State) -> None:
        """Lists each task that has ended at once, ahead of the engine's answer."""
        inbox = self._inbox_now
        listed = {task["id"] for task in inbox.tasks}
        if new := [task for task in state["history"] if awaits_review(task) and task["id"] not in listed]:
            ended = {task["id"] for task in new}
            not_run = [task for task in inbox.not_run if task["id"] not in ended]
            self._show(_Inbox([*inbox.tasks, *new], not_run, inbox.together))

    def _show(self, inbox: _Inbox) -> None:
        self._inbox_now = inbox
        for task in inbox.tasks:
            earlier = self._replied_to.get(task["id"])
            if earlier and task["status"] in STOPPED and task["endedAt"] != earlier["endedAt"]:
                del self._replied_to[task["id"]]
        order = [task["id"] for task in self.list.tasks]
        reading = self.view.task_id
        self.list.show_groups(inbox_groups(self.hub, *inbox, self._replied_to))
        self.view.fit.show_together(inbox.together)
        if not self.list.tasks:
            self._show_empty()
            return
        if self._faces.currentWidget() is not self._panes:
            self._faces.setCurrentWidget(self._panes)
            self.list.setFocus()
        if self.list.chosen is None:
            self.list.choose(self._successor(reading, order))

    def _successor(self, task_id: str, earlier_order: list[str]) -> str:
        """The task itself if it is still listed, or else the next that is, or else the first."""
        later = earlier_order[earlier_order.index(task_id) :] if task_id in earlier_order else [task_id]
        return next((one for one in later if self.list.row_of(one) >= 0), self.list.tasks[0]["id"])

    def _show_empty(self) -> None:
        self.view.choose("")
        self._is_reading = False
        self._arrange_panes()
        has_run = any(task["startedAt"] for task in self.hub.link.state["history"])
        self._faces.setCurrentWidget(self._all_read if has_run else self._never_ran)

    def _show_chosen(self) -> None:
        if (task := self.list.chosen) and task["id"] != self.view.task_id:
            self.view.choose(task["id"])
            self.view.read()

    def _keep_in_place(self, task_id: str) -> None:
        if (place := self.list.row_of(task_id)) >= 0:
            self._replied_to[task_id] = self.list.tasks[place]

    def _step(self, step: int) -> None:
        place = self.list.currentIndex().row() + step
        if 0 <= place < len(self.list.tasks):
            self.list.choose(self.list.tasks[place]["id"])

    def _accept_all(self) -> None:
        if (group := self.list.group_of(self.view.task_id)) and group.action:
            group.action.run()

    def _is_narrow(self) -> bool:
        return self.width() < _SIDE_BY_SIDE_FROM

    def _read(self, is_reading: bool) -> None:
        """Gives the whole page to the task, or goes back to the inbox."""
        self._is_reading = is_reading
        self._arrange_panes()
        (self.view if is_reading else self.list).setFocus()

    def _arrange_panes(self) -> None:
        is_beside = not self._is_narrow()
        self._inbox.setVisible(not self._is_reading)
        self._inbox.setFixedWidth(min(max(240, self.width() * 3 // 10), 380) if is_beside else self.width())
        self.view.setVisible(self._is_reading or is_beside)
        self.view.offer_way_back(tr("Morning") if self._is_reading else "")
