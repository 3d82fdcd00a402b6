"""The queue: the composer, what became of the task just added, and the list."""

from typing import Any

from PySide6.QtWidgets import QStackedWidget

from nightshift_desktop._shapes import State, TaskDetails
from nightshift_desktop.language import tr
from nightshift_desktop.text import headline
from nightshift_desktop.ui.window.hub import Hub, Page
from nightshift_desktop.ui.window.parts.controls import button
from nightshift_desktop.ui.window.parts.labels import Label, Line
from nightshift_desktop.ui.window.parts.panels import Notice, column, empty_state, row
from nightshift_desktop.ui.window.queue.composer import Composer
from nightshift_desktop.ui.window.task.listing import TaskList
from nightshift_desktop.ui.window.task.tabs import preflight_blocks


class QueuePage(Page):
    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self._awaiting_preflight: str | None = None
        self._receipt_for: str | None = None
        self.composer, self.receipt, self.list = Composer(hub), Notice(closable=True), TaskList(hub)
        self.counts, self._pause = Line(tone="muted"), button("", self._toggle_pause, "quiet")
        self._paused = Notice(button(tr("Resume the queue"), self._toggle_pause))
        self._pause.setText(tr("Pause the queue"))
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
        title = Label(tr("Tasks"), scale=1.1, bold=True)
        heading = row(title, self.counts, self._pause, grow=self.counts, gap=12)
        self.setLayout(
            column(self.composer, self.receipt, heading, self._paused, self._faces, grow=self._faces)
        )
        self.setFocusProxy(self.composer.prompt)
        self.composer.queued.connect(self._show_receipt)
        self.list.opened.connect(hub.task_wanted)

    def enter(self) -> None:
        self.composer.refresh()
        super().enter()

    def follow_state(self, state: State) -> None:
        stuck = [task for task in state["history"] if task["needsAttention"]]
        over = [task for task in state["history"] if not task["needsAttention"]]
        self.list.show_tasks([*stuck, *state["running"], *state["queue"], *over])
        self._faces.setCurrentIndex(bool(self.list.tasks))
        counts = {
            tr("Needing you: {count}"): len(stuck),
            tr("Running: {count}"): len(state["running"]),
            tr("Waiting: {count}"): len(state["queue"]),
        }
        self.counts.say("  ·  ".join(text.format(count=count) for text, count in counts.items() if count))
        self._pause.setVisible(not state["paused"])
        self._paused.say(
            tr("The queue is paused. No task starts until you resume it.") * state["paused"], "warn"
        )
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

    def _toggle_pause(self) -> None:
        paused = self.hub.link.state["paused"]
        self.hub.call(self, lambda service: service.resume() if paused else service.pause())

    def _show_receipt(self, task: TaskDetails) -> None:
        self._awaiting_preflight = self._receipt_for = task["id"]
        self._update_receipt(task)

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
                "refuse": (tr("Preflight will refuse it unless you mend this. {coverage}."), "bad"),
            }
            verdict, tone = verdicts[preflight["decision"]]
            lines += [verdict.format(coverage=coverage.text), *(one.text for one in findings), *warnings]
            tone = "warn" if warnings and tone == "good" else tone
        if preflight or task["status"] not in ("queued", "running"):
            self._awaiting_preflight = None
        else:
            lines.append(tr("Preflight is looking at it…"))
        self.receipt.say("\n".join(lines), tone)
