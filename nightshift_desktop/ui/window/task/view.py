"""One task: its standing, its buttons, the tabs and the reply box."""

import asyncio
from pathlib import Path
from typing import Any, cast

from PySide6.QtWidgets import QTabWidget, QWidget

from nightshift_desktop import _shapes
from nightshift_desktop._shapes import Brief, TaskDetails
from nightshift_desktop.engine.events import Event, Topic
from nightshift_desktop.engine.service import Service
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.language import tr
from nightshift_desktop.reports.document import Block
from nightshift_desktop.reports.morning import brief_blocks
from nightshift_desktop.system.opener import open_path
from nightshift_desktop.tasks.states import STOPPED
from nightshift_desktop.text import headline, tail_of
from nightshift_desktop.ui.window.hub import Hub
from nightshift_desktop.ui.window.parts.controls import TextBox, button
from nightshift_desktop.ui.window.parts.documents import BlocksView
from nightshift_desktop.ui.window.parts.labels import Label, Line, capitalised, short_path
from nightshift_desktop.ui.window.parts.panels import Notice, card, column, panel, replace_widgets, row
from nightshift_desktop.ui.window.task.actions import Action, actions_for, menu_of, next_step
from nightshift_desktop.ui.window.task.looks import spend_of, tone_of
from nightshift_desktop.ui.window.task.tabs import LOG_BYTES_SHOWN, DiffView, LogView, summary_blocks
from nightshift_desktop.wording import standing

_NOT_READ = cast(TaskDetails, {})


class TaskView(QWidget):
    def __init__(self, hub: Hub, buttons_shown: int, brief_first: bool = False) -> None:
        super().__init__()
        self._hub, self._buttons_shown, self._brief_first = hub, buttons_shown, brief_first
        self.task_id = ""
        self.task = _NOT_READ
        self._offered: list[tuple[str, str]] = []
        self._replies: dict[str, str] = {}
        self._reading_log = self._log_grew = False
        self.title, self.standing, self._facts = (
            Line(scale=1.25, bold=True),
            Label(bold=True),
            Line(tone="muted"),
        )
        self.reason, self._buttons = Notice(), row()
        self.summary, self.log, self.brief, self.diff = BlocksView(), LogView(), BlocksView(), DiffView()
        self.tabs = QTabWidget()
        self.tabs.addTab(self.summary, tr("Summary"))
        self.tabs.addTab(self.log, tr("Activity"))
        self.tabs.addTab(self.brief, tr("Brief"))
        self.tabs.addTab(self.diff, tr("Changes"))
        self.tabs.currentChanged.connect(self._fill_tab)
        self.reply = TextBox(tr("Reply to the agent. It goes on in the same conversation, off-peak."), 2)
        self.reply.submitted.connect(self._send_reply)
        self._reply_bar = panel(row(self.reply, button(tr("Reply"), self._send_reply, "primary")))
        self._reply_bar.hide()
        facts = row(self.standing, self._facts, grow=self._facts)
        parts = (self.reason, row(self._buttons, None), self.tabs, self._reply_bar)
        self.setLayout(column(card(column(self.title, facts, gap=4), *parts, grow=self.tabs)))

    def choose(self, task_id: str) -> None:
        if task_id == self.task_id:
            return
        self._replies[self.task_id] = self.reply.toPlainText()
        self.task_id, self.task, self._offered = task_id, _NOT_READ, []
        self.reply.setPlainText(self._replies.pop(task_id, ""))
        for label in (self.title, self.standing, self._facts):
            label.say("")
        self.reason.clear()
        replace_widgets(self._buttons)
        self.log.forget()
        self.summary.show_blocks([])
        self.brief.show_blocks([])
        self.diff.say("")

    def enter(self) -> None:
        self.read()
        self._fill_tab()

    def read(self) -> None:
        if task_id := self.task_id:
            self._hub.call(self, lambda service: service.task(task_id), self._show, self.reason.complain)

    def follow_event(self, event: Event) -> None:
        log_grew = event.topic is Topic.ACTIVITY and self.tabs.currentWidget() is self.log
        if event.subject == self.task_id and (log_grew or event.topic is Topic.TASK):
            self._fill_tab()

    def remember(self) -> tuple[str, dict[str, str]]:
        return self.task_id, self._replies | {self.task_id: self.reply.toPlainText()}

    def recall(self, memory: Any) -> None:
        task_id, self._replies = memory
        self.choose(task_id)

    def _show(self, task: TaskDetails) -> None:
        if not task["id"].startswith(self.task_id) or task == self.task:
            return
        earlier, self.task, self.task_id = self.task, task, task["id"]
        self.title.say(headline(task["prompt"], 200))
        self.standing.say(capitalised(standing(task)), tone_of(task))
        model = "" if task["agent"] == "shell" else task["model"]
        facts = (spend_of(task), short_path(task["target"]["cwd"]), task["agent"], model, task["id"])
        self._facts.say(headline(" · ".join(filter(None, facts)), 400))
        tone = "bad" if task["status"] in ("blocked", "failed") else "warn" if task["warnings"] else ""
        self.reason.say("\n".join(filter(None, (task["reason"], *task["warnings"]))), tone)
        self._reply_bar.setVisible(task["status"] in STOPPED and task["agent"] != "shell")
        self._offer_actions()
        self.summary.show_blocks(summary_blocks(task))
        if not earlier:
            self.tabs.setCurrentWidget(self._first_tab())
        if earlier.get("status") != task["status"]:
            self._fill_tab()

    def _first_tab(self) -> QWidget:
        if self._brief_first or self.task["reasonCode"] == "acceptance_failed":
            return self.brief
        shows_output = self.task["agent"] == "shell" and self.task["startedAt"]
        return self.log if self.task["status"] == "running" or shows_output else self.summary

    def _actions(self) -> dict[str, Action]:
        actions, log = actions_for(self._hub, self.task), Path(self.task["log"])
        del actions["open"]
        if self.task["startedAt"]:
            actions["log"] = Action(tr("Open the whole log"), lambda: open_path(log, self._hub.complain))
        first = next_step(self.task)
        return dict(sorted(actions.items(), key=lambda named: named[0] != first))

    def _offer_actions(self) -> None:
        offered = [(name, action.text) for name, action in self._actions().items()]
        if offered == self._offered:
            return
        self._offered, first = offered, next_step(self.task)

        def runner(name: str) -> Action:
            return Action(dict(offered)[name], lambda: self._actions()[name].run())

        # A menu of one entry would take the room of that entry's button.
        room = self._buttons_shown + (len(offered) == self._buttons_shown + 1)
        shown, rest = offered[:room], offered[room:]
        buttons = [button(text, runner(name).run, "primary" if name == first else "") for name, text in shown]
        if rest:
            more = button(tr("More…"))
            more.clicked.connect(
                lambda: menu_of(self, [self._actions()[name] for name, _ in rest]).popup(
                    more.mapToGlobal(more.rect().bottomLeft())
                )
            )
            buttons.append(more)
        if (focused := self.window().focusWidget()) and self._buttons.indexOf(focused) >= 0:
            self.tabs.setFocus()
        replace_widgets(self._buttons, *buttons)

    def _fill_tab(self) -> None:
        task_id, tab = self.task_id, self.tabs.currentWidget()

        def show_brief(brief: Brief) -> None:
            if task_id == self.task_id:
                # The title and the standing are above the tabs already.
                self.brief.show_blocks(_without_preamble(brief_blocks(brief)))

        def show_diff(diff: _shapes.DiffView) -> None:
            if task_id == self.task_id:
                self.diff.show_diff(diff)

        def no_diff(error: NightshiftError) -> None:
            self.diff.say(str(error))

        if not self.task:
            return
        if tab is self.log:
            self._read_log()
        elif tab is self.brief:
            self._hub.call(self, lambda service: service.brief(task_id), show_brief)
        elif tab is self.diff and not self.task["startedAt"]:
            self.diff.say(tr("It has not begun, so it has changed nothing."))
        elif tab is self.diff:
            self._hub.call(self, lambda service: service.diff(task_id), show_diff, no_diff)

    def _read_log(self) -> None:
        """One read at a time, however fast the log grows."""
        task_id, path = self.task_id, Path(self.task["log"])
        self._log_grew = self._reading_log
        if self._reading_log:
            return

        async def tail(_: Service) -> str:
            return await asyncio.to_thread(tail_of, path, LOG_BYTES_SHOWN)

        def show(text: object) -> None:
            self._reading_log = False
            if task_id == self.task_id:
                self.log.show_tail(str(text))
            if self._log_grew and self.task:
                self._read_log()

        self._reading_log = True
        self._hub.call(self, tail, show, show)

    def _send_reply(self) -> None:
        task_id, text = self.task_id, self.reply.toPlainText()

        def sent(_: TaskDetails) -> None:
            self._replies.pop(task_id, None)
            if task_id == self.task_id:
                self.reply.clear()

        self._hub.call(self, lambda service: service.reply(task_id, text), sent)


def _without_preamble(blocks: list[Block]) -> list[Block]:
    return [blocks[2], *blocks[next(at for at, block in enumerate(blocks) if block.kind == "heading") :]]
