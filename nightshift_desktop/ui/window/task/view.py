"""One task on one scrolling page, between its buttons and its reply box."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, cast

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from nightshift_desktop.api_types import Brief, TaskDetails
from nightshift_desktop.engine.service import Service
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.pricing.words import cached_in_words
from nightshift_desktop.runtime.events import Event
from nightshift_desktop.system.opener import open_path
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import headline
from nightshift_desktop.ui.window.actions.bar import KEYS, ActionBar
from nightshift_desktop.ui.window.actions.one_task import Action, actions_for, next_step
from nightshift_desktop.ui.window.diff.comments import gathered
from nightshift_desktop.ui.window.drafts import Draft
from nightshift_desktop.ui.window.hub import Hub
from nightshift_desktop.ui.window.parts.controls import button
from nightshift_desktop.ui.window.parts.labels import Label, Line, short_path, tooltip
from nightshift_desktop.ui.window.parts.panels import card, column, row
from nightshift_desktop.ui.window.parts.sheet import confirm
from nightshift_desktop.ui.window.task.activity import Activity
from nightshift_desktop.ui.window.task.attention import Attention, Fit
from nightshift_desktop.ui.window.task.changes import Changes
from nightshift_desktop.ui.window.task.checks import BriefSection, own_sections
from nightshift_desktop.ui.window.task.commits import Commits
from nightshift_desktop.ui.window.task.conversation import Conversation
from nightshift_desktop.ui.window.task.details import Details
from nightshift_desktop.ui.window.task.evidence import Evidence
from nightshift_desktop.ui.window.task.kept_files import KeptFiles
from nightshift_desktop.ui.window.task.reply import ReplyBar
from nightshift_desktop.ui.window.task.second_opinion import SecondOpinion
from nightshift_desktop.ui.window.task.section import Sections
from nightshift_desktop.ui.window.task.tries import Tries
from nightshift_desktop.ui.window.task_status import can_reply, label_of, spend_of, title_of, tone_of

_NO_TASK = cast(TaskDetails, {})
# While these stay the same, so do a task's answer, brief and diff.
_WORK = ("status", "prompt", "startedAt", "endedAt", "verdict", "rolledBack", "review", "delivery")


class TaskView(QWidget):
    """Shows the task that `choose` names."""

    back_wanted = Signal()
    replied = Signal(str)

    def __init__(self, hub: Hub, buttons_shown: int, in_inbox: bool = False) -> None:
        super().__init__()
        self._hub = hub
        self._in_inbox = in_inbox
        self.task_id = ""
        self.task = _NO_TASK
        self._is_sending = False

        self._attention = Attention(hub)
        self.fit = Fit(hub)
        self.conversation = Conversation(hub)
        self.activity = Activity(hub)
        self.kept_files = KeptFiles(hub)
        self.changes = Changes(hub)
        self.details = Details(hub)
        self.sections = Sections(
            [
                self._attention,
                self.fit,
                Evidence(hub),
                Tries(hub),
                SecondOpinion(hub),
                self.conversation,
                *(BriefSection(hub, title) for title in own_sections()),
                self.activity,
                self.kept_files,
                Commits(hub),
                self.changes,
                self.details,
            ],
            tr("The task"),
        )
        self.summary = self.details.summary
        self.brief = self.details.brief
        self.log = self.activity.log
        self.diff = self.changes.diff

        self.back = button("", self.back_wanted.emit, "quiet")
        self.title = Label(scale=1.25, bold=True, wrap=True)
        self.standing = Label(bold=True)
        self._facts = Line(tone="muted")
        self.actions_bar = ActionBar(buttons_shown, self._decision_texts())
        self._reply_bar = ReplyBar()
        self.reply = self._reply_bar.box
        words = column(self.title, row(self.standing, self._facts, grow=self._facts), gap=3)
        # The buttons come first, so that Accept stays under the pointer whatever the next title's length.
        buttons = row(self.back, self.actions_bar, grow=self.actions_bar, gap=6)
        parts = (buttons, words, self.sections, self._reply_bar)
        self.setLayout(column(card(*parts, grow=self.sections)))
        self.setFocusProxy(self.sections)
        self.back.hide()
        self._reply_bar.hide()
        self._connect()

    def offer_way_back(self, text: str) -> None:
        """Shows the button that goes back, or with no text hides it."""
        self.back.setText(f"‹ {text}")
        self.back.setVisible(bool(text))

    def add_keys(self, page: QWidget) -> None:
        """Adds the task's shortcuts to that page. A text box keeps the plain letters for itself."""
        lines = self.diff.text
        keys: dict[str, Callable[[], object]] = {
            "R": self.write_reply,
            "N": lambda: lines.step_to_file(1),
            "Shift+N": lambda: lines.step_to_file(-1),
            "S": self.changes.switch_sides,
            "PgDown": lambda: self.sections.turn_page(1),
            "PgUp": lambda: self.sections.turn_page(-1),
        }
        for key, act in keys.items():
            QShortcut(QKeySequence(key), page, act, context=Qt.ShortcutContext.WindowShortcut)
        for key in set(KEYS.values()):
            names = [name for name in KEYS if KEYS[name] == key]
            QShortcut(QKeySequence(key), page, self.actions_bar.runner(*names)).setAutoRepeat(False)

    def choose(self, task_id: str) -> None:
        if task_id == self.task_id:
            return
        draft = self._hub.drafts.of(task_id)
        if (focus := self.window().focusWidget()) and self.isAncestorOf(focus):
            # Or what is typed next would go to another task's reply.
            self.sections.setFocus()
        self.task_id = task_id
        self.task = _NO_TASK
        for label in (self.title, self.standing, self._facts):
            label.say("")
        self.actions_bar.offer({})
        for section in self.sections.all:
            section.forget()
        self.sections.verticalScrollBar().setValue(0)
        self._fill(draft)

    def enter(self) -> None:
        # Another page may have shown the same task meanwhile.
        if (draft := self._hub.drafts.of(self.task_id)) != self._draft():
            self._fill(draft)
        self.read()
        if self.task:
            self._load()

    def read(self) -> None:
        def failed(error: NightshiftError) -> None:
            if task_id == self.task_id:
                self._attention.complain(error)

        if task_id := self.task_id:
            self._hub.call(self, lambda service: service.task(task_id), self._show, failed)

    def follow_event(self, event: Event) -> None:
        if self.task and event.subject == self.task_id:
            for section in self.sections.all:
                section.follow_event(event)

    def write_reply(self) -> None:
        if self._reply_bar.isVisible():
            self.reply.setFocus()

    def remember(self) -> str:
        return self.task_id

    def recall(self, memory: Any) -> None:
        self.choose(memory)

    def _connect(self) -> None:
        lines = self.diff.text
        lines.reveal_wanted.connect(lambda top, bottom: self.sections.reveal(lines, top, bottom))
        lines.top_wanted.connect(lambda top: self.sections.scroll_to(lines, top))
        lines.comments_changed.connect(lambda: self._reply_bar.show_comment_count(len(lines.comments)))
        lines.comments_changed.connect(self._keep_draft)
        self.reply.textChanged.connect(self._keep_draft)
        self.sections.verticalScrollBar().valueChanged.connect(lines.follow_scrolling)
        self.actions_bar.focus_lost.connect(self.sections.setFocus)
        self.reply.left.connect(self.sections.setFocus)
        self._reply_bar.submitted.connect(self._send_reply)

    def _show(self, task: TaskDetails) -> None:
        if not self.task_id or not task["id"].startswith(self.task_id) or task == self.task:
            return
        earlier = self.task
        self.task = task
        self.task_id = task["id"]
        self.title.say(title_of(task))
        self.standing.say(label_of(task), tone_of(task))
        branch = task["delivery"]["branch"]
        route = f"{branch} → {task['delivery']['base']}" if branch else ""
        cached = cached_in_words(task["cachedShare"])
        facts = (spend_of(task), short_path(task["target"]["cwd"]), route, cached)
        self._facts.say(headline(" · ".join(filter(None, facts)), 400))
        self._facts.setToolTip(tooltip("\n".join(filter(None, facts))))
        if self.reply.hasFocus() and not can_reply(task):
            self.sections.setFocus()
        self._reply_bar.setVisible(can_reply(task))
        self._offer_actions()
        for section in self.sections.all:
            section.show_task(task)
        if any(earlier.get(key) != task.get(key) for key in _WORK):
            self._load()

    def _load(self) -> None:
        task = self.task

        def show_brief(brief: Brief) -> None:
            if task["id"] == self.task_id and self.task:
                for section in self.sections.all:
                    section.show_brief(brief)

        for section in self.sections.all:
            section.load(task)
        if task["startedAt"]:
            self._hub.call(self, lambda service: service.brief(task["id"]), show_brief)

    def _decision_texts(self) -> tuple[str, str]:
        return tr("Discard"), tr("Accept and next") if self._in_inbox else tr("Accept")

    def _offer_actions(self) -> None:
        actions = actions_for(self._hub, self.task)
        del actions["open"]
        if self.task["startedAt"]:
            log = Path(self.task["log"])
            actions["log"] = Action(tr("Open the whole log"), lambda: open_path(log, self._hub.complain))
        main = next_step(self.task)
        if accept := actions.get("accept"):
            _, text = self._decision_texts()
            actions["accept"] = Action(text, lambda: self._unless_unsent(accept))
        if "accept" in actions and self.task["status"] == "done" and not self.task["needsAttention"]:
            main = "accept"
        elif main == "open" and can_reply(self.task):
            actions["reply"] = Action(tr("Write a reply"), self.write_reply)
            main = "reply"
        self.actions_bar.offer(actions, main if main in actions else None)

    def _unless_unsent(self, accept: Action) -> None:
        if gathered(*self._draft()):
            text = tr("You have written a reply or comments. The agent will not get them.")
            confirm(self._hub.window, tr("Accept it anyway?"), text, tr("Accept"), accept.run)
        else:
            accept.run()

    def _draft(self) -> Draft:
        return Draft(self.reply.toPlainText(), self.diff.text.comments)

    def _keep_draft(self) -> None:
        if self.task_id:
            self._hub.drafts.keep(self.task_id, self._draft())

    def _fill(self, draft: Draft) -> None:
        self._reply_bar.remember.setChecked(False)
        self.reply.setPlainText(draft.reply)
        self.diff.text.show_comments(draft.comments)

    def _send_reply(self) -> None:
        task_id = self.task_id
        text = gathered(*self._draft())
        if self._is_sending or not text:
            self.write_reply()
            return

        # Comments are about this task's lines, so only the reply itself is remembered.
        note = self.reply.toPlainText() if self._reply_bar.remember.isChecked() else None
        folder = self.task["target"]["cwd"]

        async def reply(service: Service) -> None:
            if note:
                await service.notes.require_room(folder, note)
            await service.reply(task_id, text)
            if note:
                await service.notes.add(folder, note)

        def sent(_: object) -> None:
            self._is_sending = False
            self._hub.drafts.keep(task_id, Draft())
            if task_id == self.task_id:
                self._fill(Draft())
                self.sections.setFocus()

        def refused(error: NightshiftError) -> None:
            self._is_sending = False
            self._hub.complain(error)

        self._is_sending = True
        self.replied.emit(task_id)
        self._hub.call(self, reply, sent, refused)
