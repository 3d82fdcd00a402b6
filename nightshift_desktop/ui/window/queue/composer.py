"""Writing a task, or editing one that has not begun."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QFrame

from nightshift_desktop._shapes import Conversation, TaskDetails
from nightshift_desktop.errors import BadInput, NightshiftError
from nightshift_desktop.language import tr
from nightshift_desktop.text import headline
from nightshift_desktop.ui.window.hub import Hub, Json
from nightshift_desktop.ui.window.parts.controls import Choice, TextBox, button, choose_folder
from nightshift_desktop.ui.window.parts.labels import Label, short_path
from nightshift_desktop.ui.window.parts.panels import Notice, column, row
from nightshift_desktop.ui.window.queue.options import Options, split_task

_LIST_CONVERSATIONS = "?"


@dataclass(frozen=True)
class Draft:
    prompt: str = ""
    folder: str = ""
    session_id: str = ""
    options: Json = field(default_factory=dict)
    editing: str | None = None
    carried: Json = field(default_factory=dict)
    """The parts of an earlier task's order that no control shows."""
    carried_from: str = ""
    displaced: "Draft | None" = None
    """What was being written when this took its place."""


class Composer(QFrame):
    queued = Signal(object)

    def __init__(self, hub: Hub) -> None:
        super().__init__()
        self._hub, self._origin, self._has_folders = hub, Draft(), False
        self.setObjectName("card")
        self.prompt = TextBox(tr("What should the agent do tonight?"), 3)
        self.folder, self.conversation = Choice(placeholder=""), Choice()
        self.folder.setAccessibleName(tr("Folder"))
        self.conversation.setAccessibleName(tr("Conversation"))
        self.conversation.setMinimumContentsLength(15)
        self.options, self.problem, self._heading = Options(), Notice(), Label(tone="accent", bold=True)
        self._more = button(tr("Options"), kind="quiet")
        self._more.setCheckable(True)
        self._discard = button(tr("Discard"), self._finish)
        self._send = button("", self.submit, "primary")
        self._send.setToolTip(QKeySequence("Ctrl+Return").toString(QKeySequence.SequenceFormat.NativeText))
        browse = button(tr("Browse…"), self._browse)
        bar = row(
            self.folder, browse, self.conversation, self._more, self._discard, self._send, grow=self.folder
        )
        self.setLayout(column(self._heading, self.prompt, bar, self.options, self.problem, margin=12))
        self.options.hide()
        self._offer_conversations([], complete=False)
        self.fill(Draft())

        self._more.toggled.connect(self.options.setVisible)
        self.conversation.activated.connect(self._conversation_chosen)
        self.options.agent.activated.connect(self._agent_chosen)
        self.options.provider.activated.connect(lambda: self.options.offer(hub.link.settings))
        for box in (self.prompt, self.options.checks, self.options.forbidden):
            box.submitted.connect(self.submit)
        for keys in ("Ctrl+Return", "Ctrl+Enter"):
            QShortcut(
                QKeySequence(keys), self, self.submit, context=Qt.ShortcutContext.WidgetWithChildrenShortcut
            )

    def refresh(self) -> None:
        default = self._hub.link.settings.queue.folder
        self.folder.hint(short_path(default) if default else tr("Folder: a new, empty one"))
        self.options.offer(self._hub.link.settings)
        self._hub.call(self, lambda service: service.recent_folders(), self._offer_folders)

    def begin(self, prompt: str, folder: Path | str | None) -> None:
        if prompt or (folder and self._origin.editing):
            self._displace(Draft(prompt, self.folder.value()))
        if folder:
            self._has_folders = True
            self.fill(replace(self.draft(), folder=short_path(str(folder)), session_id=""))
        self.prompt.setFocus()

    def edit(self, task_id: str) -> None:
        self._hub.call(self, lambda service: service.task(task_id), lambda task: self._take(task, task["id"]))

    def duplicate(self, task_id: str) -> None:
        self._hub.call(self, lambda service: service.task(task_id), lambda task: self._take(task, None))

    def draft(self) -> Draft:
        return replace(
            self._origin,
            prompt=self.prompt.toPlainText(),
            folder=self.folder.value(),
            session_id=self.conversation.value().removeprefix(_LIST_CONVERSATIONS),
            options=self.options.typed(),
        )

    def fill(self, draft: Draft) -> None:
        self._origin, self._has_folders = draft, self._has_folders or bool(draft.folder)
        self.options.offer(self._hub.link.settings)
        self.prompt.setPlainText(draft.prompt)
        self.prompt.moveCursor(self.prompt.textCursor().MoveOperation.End)
        self.folder.choose(draft.folder)
        self.folder.setEnabled(not draft.session_id)
        self.conversation.choose(draft.session_id)
        self.options.fill(draft.options)
        self._heading.say(tr("Editing task {id}").format(id=draft.editing))
        self._heading.setVisible(bool(draft.editing))
        self._discard.setVisible(bool(draft.editing or draft.displaced or draft.carried))
        self._send.setText(tr("Save") if draft.editing else tr("Add to queue"))
        self._more.setChecked(any(draft.options.values()))
        self.problem.clear()

    def submit(self) -> None:
        if not self._send.isEnabled():
            return
        draft = self.draft()
        try:
            order = draft.carried | self.options.order() | {"prompt": draft.prompt, "target": _target(draft)}
        except BadInput as error:
            self.problem.complain(error)
            return
        if draft.folder != draft.carried_from:
            # Another folder has a contract of its own.
            order.pop("contract", None)
        self._set_sending(True)
        self._hub.call(
            self,
            lambda service: service.edit(draft.editing, order) if draft.editing else service.enqueue(order),
            self._sent,
            self._refused,
        )

    def _set_sending(self, sending: bool) -> None:
        self._send.setEnabled(not sending)
        self.prompt.setReadOnly(sending)

    def _sent(self, task: TaskDetails) -> None:
        self._set_sending(False)
        self._finish()
        self.refresh()
        self.queued.emit(task)

    def _refused(self, error: NightshiftError) -> None:
        self._set_sending(False)
        self.problem.complain(error)

    def _finish(self) -> None:
        self.fill(self._origin.displaced or Draft(folder=self.folder.value()))
        self.prompt.setFocus()

    def _take(self, task: TaskDetails, editing: str | None) -> None:
        (typed, carried), folder = split_task(task), short_path(task["target"]["cwd"])
        session_id = task["target"].get("sessionId") or ""
        self._displace(Draft(task["prompt"], folder, session_id, typed, editing, carried, folder))
        self.prompt.setFocus()

    def _displace(self, draft: Draft) -> None:
        earlier = self.draft()
        is_untouched_copy = bool(earlier.carried) and earlier.prompt == self._origin.prompt
        worth_keeping = earlier.prompt.strip() and not is_untouched_copy
        self.fill(replace(draft, displaced=earlier if worth_keeping else earlier.displaced))

    def _browse(self) -> None:
        choose_folder(self, self.folder.value(), lambda path: self.begin("", path))

    def _offer_folders(self, folders: list[str]) -> None:
        self.folder.offer((short_path(folder), folder) for folder in folders)
        if folders and not (self._has_folders or self.folder.value() or self._hub.link.settings.queue.folder):
            self.folder.choose(short_path(folders[0]))
        self._has_folders = self._has_folders or bool(folders)

    def _agent_chosen(self) -> None:
        self.conversation.choose("")
        self._offer_conversations([], complete=False)
        self._conversation_chosen()

    def _conversation_chosen(self) -> None:
        chosen, agent = self.conversation.value(), self.options.agent.value() or None
        if chosen == _LIST_CONVERSATIONS:
            # Listing them starts the agent, so it is done only when asked for.
            self.conversation.setItemText(self.conversation.currentIndex(), tr("Asking the agent…"))
            self._hub.call(self, lambda service: service.sessions(agent), self._listed, self._not_listed)
        elif folder := self._folders_by_session.get(chosen):
            self.folder.choose(short_path(folder))
        self.folder.setEnabled(chosen in ("", _LIST_CONVERSATIONS))

    def _listed(self, sessions: list[Conversation]) -> None:
        self._offer_conversations(sessions, complete=True)
        if sessions:
            self.conversation.showPopup()
        else:
            self.problem.say(tr("This agent has no conversation to continue yet."), "accent")

    def _not_listed(self, error: NightshiftError) -> None:
        self._offer_conversations([], complete=True)
        self.problem.complain(error)

    def _offer_conversations(self, sessions: list[Conversation], complete: bool) -> None:
        self._folders_by_session = {one["sessionId"]: one["cwd"] for one in sessions}
        known = [(headline(one["title"] or one["sessionId"]), one["sessionId"]) for one in sessions]
        asking = (tr("Continue a conversation…"), _LIST_CONVERSATIONS)
        self.conversation.offer([(tr("New conversation"), ""), *known, asking])
        if complete:
            self.conversation.choose("")


def _target(draft: Draft) -> Json:
    if draft.session_id:
        return {"mode": "continue", "sessionId": draft.session_id}
    return {"mode": "fresh", "cwd": draft.folder or None}
