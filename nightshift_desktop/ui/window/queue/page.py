"""The queue: the composer, what became of the task just added, and the list."""

from typing import Any

from PySide6.QtWidgets import QSizePolicy, QStackedWidget

from nightshift_desktop.api_types import State, TaskDetails
from nightshift_desktop.forecast.words import rehearsal_in_words, went_wrong
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import headline
from nightshift_desktop.ui.window.actions.bar import ActionBar
from nightshift_desktop.ui.window.actions.several_tasks import actions_for_several
from nightshift_desktop.ui.window.hub import Hub, Page
from nightshift_desktop.ui.window.parts.controls import button
from nightshift_desktop.ui.window.parts.labels import Label
from nightshift_desktop.ui.window.parts.panels import Notice, column, empty_state, row, scrolling
from nightshift_desktop.ui.window.queue.composer import Composer
from nightshift_desktop.ui.window.queue.forecast_card import TonightCard
from nightshift_desktop.ui.window.queue.search import SearchBox
from nightshift_desktop.ui.window.task.details import preflight_blocks
from nightshift_desktop.ui.window.task_list.groups import Group
from nightshift_desktop.ui.window.task_list.view import TaskList

# With fewer tasks than this, all are in sight.
_SEARCHED_FROM = 5
_LOWEST_LIST = 180


class QueuePage(Page):
    """Where tasks are written, found, and put in order."""

    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self._awaiting_preflight: str | None = None
        self._receipt_for: str | None = None
        self._receipt_words = ("", "")
        self.composer = Composer(hub)
        self.receipt = Notice(closable=True)
        self.list = TaskList(hub)
        self.tonight = TonightCard(hub)
        self.counts = Label(tone="muted")
        self.search = SearchBox(self, self.list)
        self._selection = ActionBar(at_most=5)
        self._selection.hide()
        self._pause = button(tr("Pause the queue"), self._toggle_pause, "quiet")
        self._paused = Notice(button(tr("Resume the queue"), self._toggle_pause))
        self._faces = QStackedWidget()
        self._faces.addWidget(
            empty_state(
                "queue",
                tr("The queue is empty"),
                tr("Write a task above, or drop text on this window. It runs when the price is low."),
                tr("Write a task"),
                self.composer.prompt.setFocus,
            )
        )
        self._faces.addWidget(self.list)
        nothing_found = tr("The search covers prompts, answers, folders and statuses.")
        self._faces.addWidget(
            empty_state("queue", tr("No task matches"), nothing_found, tr("Show all"), self.search.clear)
        )
        title = Label(tr("Tasks"), scale=1.1, bold=True)
        heading = row(title, self.counts, self._selection, self.search, self._pause, grow=self.counts, gap=12)
        heading.setStretchFactor(self._selection, 100)
        # In a low window the list gives way to the composer first, and then the page scrolls.
        self._faces.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        self._faces.setMinimumHeight(_LOWEST_LIST)
        # Without a layout of its own, the page would not count that height, and would squeeze the composer.
        tasks = column(self._faces)
        parts = (self.composer, self.receipt, heading, self._paused, tasks, self.tonight)
        self.setLayout(column(scrolling(column(*parts, grow=tasks))))
        self.setFocusProxy(self.composer.prompt)
        self.composer.queued.connect(self._show_receipt)
        self.composer.queued_many.connect(self._show_receipt_for_many)
        self.tonight.watch.changed.connect(self._follow_rehearsal)
        self.list.opened.connect(hub.task_wanted)
        self.list.selection_changed.connect(self._offer_for_selection)
        self._selection.focus_lost.connect(self.list.setFocus)
        self.search.textChanged.connect(lambda: self._list_tasks(hub.link.state))

    def enter(self) -> None:
        self.composer.refresh()
        self.tonight.watch.forget()
        super().enter()

    def follow_state(self, state: State) -> None:
        self._list_tasks(state)
        self.tonight.follow_state(state)
        self._paused.say(
            tr("The queue is paused. No task starts until you resume it.") * state["paused"], "warn"
        )
        over = (task for task in state["history"] if not task["needsAttention"])
        if any(task["id"] == self._receipt_for for task in over):
            self._drop_receipt(None)
        if task_id := self._awaiting_preflight:
            self.hub.call(
                self, lambda service: service.task(task_id), self._update_receipt, self._drop_receipt
            )

    def remember(self) -> Any:
        return self.composer.draft()

    def recall(self, memory: Any) -> None:
        self.composer.fill(memory)

    def _list_tasks(self, state: State) -> None:
        stuck = [task for task in state["history"] if task["needsAttention"]]
        parts = {
            tr("Needs you"): sorted(stuck, key=lambda task: task["result"] != "question"),
            tr("Running"): state["running"],
            tr("Waiting"): state["queue"],
            tr("Finished"): [task for task in state["history"] if not task["needsAttention"]],
        }
        total = sum(map(len, parts.values()))
        has_sections = sum(map(bool, parts.values())) > 1
        self.list.show_groups(
            [Group(title if has_sections else "", self.search.among(tasks)) for title, tasks in parts.items()]
        )
        self._faces.setCurrentIndex(1 if self.list.tasks else 2 if total else 0)
        self.search.setVisible(total >= _SEARCHED_FROM or self.search.is_in_use())
        self._offer_for_selection()

    def _offer_for_selection(self) -> None:
        selected = self.list.selected
        is_several = len(selected) > 1
        self._selection.offer(actions_for_several(self.hub, selected) if is_several else {})
        self._selection.setVisible(is_several)
        self._pause.setVisible(not is_several and not self.hub.link.state["paused"])
        self.counts.say(tr("{count} selected").format(count=len(selected)) if is_several else "")

    def _toggle_pause(self) -> None:
        paused = self.hub.link.state["paused"]
        self.hub.call(self, lambda service: service.resume() if paused else service.pause())

    def _show_receipt(self, task: TaskDetails) -> None:
        self.tonight.watch.forget()
        self._awaiting_preflight = self._receipt_for = task["id"]
        self._update_receipt(task)

    def _show_receipt_for_many(self, tasks: list[TaskDetails]) -> None:
        self._awaiting_preflight = self._receipt_for = None
        warnings = dict.fromkeys(warning for task in tasks for warning in task["warnings"])
        lines = [tr("Tasks queued: {count}").format(count=len(tasks)), *warnings]
        self.receipt.say("\n".join(lines), "warn" if warnings else "good")

    def _drop_receipt(self, _: object) -> None:
        self._awaiting_preflight = self._receipt_for = None
        self.receipt.clear()

    def _update_receipt(self, task: TaskDetails) -> None:
        if task["id"] != self._awaiting_preflight:
            return
        lines, tone = [tr("In the queue: {prompt}").format(prompt=headline(task["prompt"]))], "accent"
        if preflight := task["preflight"]:
            coverage, *findings = preflight_blocks(preflight)
            details = [one["detail"] for one in preflight["findings"]]
            warnings = [warning for warning in task["warnings"] if warning not in details]
            verdicts = {
                "proceed": (tr("Preflight found nothing wrong."), "good"),
                "warn": (tr("Preflight has warnings. {coverage}."), "warn"),
                "refuse": (tr("Preflight will refuse it unless you fix this. {coverage}."), "bad"),
            }
            verdict, tone = verdicts[preflight["decision"]]
            lines += [verdict.format(coverage=coverage.text), *(one.text for one in findings), *warnings]
            tone = "warn" if warnings and tone == "good" else tone
        if preflight or task["status"] not in ("queued", "running"):
            self._awaiting_preflight = None
        else:
            lines.append(tr("Running preflight…"))
        self._receipt_words = ("\n".join(lines), tone)
        self._say_receipt()

    def _follow_rehearsal(self) -> None:
        if self._receipt_for and not self.receipt.isHidden():
            self._say_receipt()

    def _say_receipt(self) -> None:
        """Says what preflight found, and then how the task's rehearsal went."""
        words, tone = self._receipt_words
        tonight = self.tonight.watch.tonight
        own = [one for one in tonight["rehearsals"] if self._receipt_for in one["taskIds"]] if tonight else []
        if tone != "bad" and any(map(went_wrong, own)):
            tone = "warn"
        self.receipt.say("\n".join([words, *map(rehearsal_in_words, own)]), tone)
