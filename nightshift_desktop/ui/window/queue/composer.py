"""Writing a task, a list of them or a routine, and editing one that has not begun."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QFrame

from nightshift_desktop.api_types import RoutineView, TaskDetails
from nightshift_desktop.errors import BadInput, NightshiftError
from nightshift_desktop.queue.attachments import DRAFT_FILE
from nightshift_desktop.text.language import tr
from nightshift_desktop.ui.window.hub import Hub
from nightshift_desktop.ui.window.parts.controls import Choice, button, choose_folder
from nightshift_desktop.ui.window.parts.labels import Label, short_path, tooltip
from nightshift_desktop.ui.window.parts.panels import Notice, column, row
from nightshift_desktop.ui.window.queue.boxes import PromptBox
from nightshift_desktop.ui.window.queue.composing import orders
from nightshift_desktop.ui.window.queue.composing.attachment_row import AttachmentRow
from nightshift_desktop.ui.window.queue.composing.conversations import ConversationChoice
from nightshift_desktop.ui.window.queue.composing.draft import Draft, DraftFile
from nightshift_desktop.ui.window.queue.composing.list_preview import ListPreview
from nightshift_desktop.ui.window.queue.composing.pastes_and_drops import PastesAndDrops
from nightshift_desktop.ui.window.queue.composing.project_row import ProjectRow
from nightshift_desktop.ui.window.queue.options import Options

__all__ = ["Composer", "Draft"]

_TYPING_PAUSE_MS = 300
_IN_SIGHT = ("check", "delivery", "maxCost", "agent")


class Composer(QFrame):
    """The card at the top of the queue."""

    queued = Signal(object)  # The task, or the first of several
    queued_many = Signal(object)  # All of them, straight after `queued`, if there are several

    def __init__(self, hub: Hub) -> None:
        super().__init__()
        self._hub = hub
        self._origin = Draft()
        self._has_folders = False
        self._file = DraftFile(hub.link.home.root / DRAFT_FILE)
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self.setObjectName("card")
        self._build()
        self._connect()
        self.fill(self._file.read())

    def refresh(self) -> None:
        self._hint_at_folder()
        self.options.offer(self._hub.link.settings)
        self._hub.call(self, lambda service: service.recent_folders(), self._offer_folders)

    def begin(self, prompt: str, folder: Path | str | None) -> None:
        if prompt or (folder and self._origin.editing):
            self._displace(Draft(prompt, self.folder.value()))
        if folder:
            self._has_folders = True
            self.conversation.choose("")
            self._choose_folder(short_path(str(folder)))
        self.prompt.setFocus()

    def begin_routine(self, prompt: str, every: str) -> None:
        self._displace(Draft(prompt, self.folder.value(), options={"every": every}, each=False))
        self.prompt.setFocus()

    def edit(self, task_id: str) -> None:
        self._hub.call(self, lambda service: service.task(task_id), lambda task: self._take(task, task["id"]))

    def edit_routine(self, routine: RoutineView) -> None:
        self._displace(orders.draft_of_routine(routine))
        self.prompt.setFocus()

    def duplicate(self, task_id: str) -> None:
        self._hub.call(self, lambda service: service.task(task_id), lambda task: self._take(task, None))

    def draft(self) -> Draft:
        return replace(
            self._origin,
            prompt=self.prompt.toPlainText(),
            folder=self.folder.value(),
            session_id=self.conversation.session_id,
            options=self.options.typed(),
            attachments=self.attachments.copies,
            each=self.preview.choice,
        )

    def fill(self, draft: Draft) -> None:
        self._origin = draft
        self._has_folders = self._has_folders or bool(draft.folder)
        self.options.offer(self._hub.link.settings)
        self.options.offer_parents(self._hub.link.state, besides=draft.editing)
        self.options.fill(draft.options)
        for makes_more_tasks in (self.options.every, self.options.tries):
            makes_more_tasks.setEnabled(draft.is_routine or not draft.editing)
        self.prompt.setPlainText(draft.prompt)
        self.prompt.moveCursor(self.prompt.textCursor().MoveOperation.End)
        self.preview.choice = draft.each
        self.attachments.fill(draft.attachments)
        self.conversation.choose(draft.session_id)
        self._heading.say(tr("Editing the routine") if draft.is_routine else tr("Editing task"))
        self._heading.setVisible(bool(draft.editing))
        self._discard.setVisible(bool(draft.editing or draft.displaced or draft.carried))
        self._more.setChecked(any(value for name, value in draft.options.items() if name not in _IN_SIGHT))
        self.problem.clear()
        self._project.forget()
        self._choose_folder(draft.folder)
        self._read_prompt()

    def submit(self) -> None:
        if not self._send.isEnabled():
            return
        self._set_sending(True)
        if self._project.is_ready_for(self.folder.value()):
            self._send_order()
        else:
            self._project.follow(self.folder.value(), self._fills_in(), then=self._send_order)

    def hideEvent(self, event: QHideEvent) -> None:
        if self._pause.isActive():
            self._pause.stop()
            self._file.write(self.draft())

    def _build(self) -> None:
        self._heading = Label(tone="accent", bold=True)
        self.attachments = AttachmentRow(self._hub)
        self._incoming = PastesAndDrops(self, self.attachments)
        hint = tr("What should the agent do tonight? Paste a list for several tasks.")
        self.prompt = PromptBox(hint, self._incoming.take)
        self.prompt.setAccessibleName(tr("What should the agent do tonight?"))
        self.preview = ListPreview()
        self.options = Options()
        self.options.hide()
        self._project = ProjectRow(self._hub, self.options)
        self.problem = Notice()
        self.folder = Choice(placeholder="")
        self.folder.setAccessibleName(tr("Folder"))
        self.conversation = ConversationChoice(self._hub, self.options.agent)
        self._attach = button(tr("Attach…"), self.attachments.browse)
        self._attach.setToolTip(tooltip(tr("Or paste or drop images and files here.")))
        self._more = button(tr("Options"), kind="quiet")
        self._more.setCheckable(True)
        self._discard = button(tr("Discard"), self._finish)
        self._send = button("", self.submit, "primary")
        self._send.setToolTip(QKeySequence("Ctrl+Return").toString(QKeySequence.SequenceFormat.NativeText))
        checks = self.options.checks
        terms = row(Label(tr("Checks"), "muted"), checks, self.options.delivery, self._attach, grow=checks)
        bar = row(self.folder, button(tr("Browse…"), self._browse), self.conversation, self._more, self._send)
        bar.setStretchFactor(self.folder, 3)
        bar.setStretchFactor(self.conversation, 2)
        heading = row(self._heading, None, self._discard)
        written = (heading, self.prompt, self.preview, self.attachments)
        notes = [self._project, self._project.warning, self._project.trust]
        self.setLayout(column(*written, terms, *notes, bar, self.options, self.problem, margin=12))

    def _connect(self) -> None:
        self._more.toggled.connect(self._show_options)
        self._pause.timeout.connect(self._after_typing)
        self._incoming.folder_dropped.connect(lambda path: self.begin("", path))
        self._incoming.list_dropped.connect(self.prompt.insertPlainText)
        self._project.told.connect(self.problem.say)
        self.prompt.textChanged.connect(self._read_prompt)
        self.preview.toggled.connect(self._read_prompt)
        self.attachments.changed.connect(self._note_change)
        self.attachments.refused.connect(self.problem.complain)
        self.folder.editTextChanged.connect(self._note_change)
        self.conversation.chosen.connect(self._conversation_chosen)
        self.conversation.told.connect(self.problem.say)
        self.options.changed.connect(self._note_change)
        self.options.agent.currentIndexChanged.connect(self._read_prompt)
        self.options.provider.activated.connect(lambda: self.options.offer(self._hub.link.settings))
        for box in (self.prompt, self.options.checks, self.options.forbidden):
            box.submitted.connect(self.submit)
        for keys in ("Ctrl+Return", "Ctrl+Enter"):
            QShortcut(
                QKeySequence(keys), self, self.submit, context=Qt.ShortcutContext.WidgetWithChildrenShortcut
            )

    def _show_options(self, shown: bool) -> None:
        self.options.offer_parents(self._hub.link.state, besides=self._origin.editing)
        self.options.setVisible(shown)
        self.options.changed.emit()
        self._read_prompt()

    def _read_prompt(self) -> None:
        prompt = self.prompt.toPlainText()
        if not prompt:
            self.preview.choice = None
        self.preview.read("" if self._origin.editing else prompt, is_script=self.options.is_shell)
        self.prompt.limit_to(4 if self.preview.is_split or self._more.isChecked() else 10)
        self._incoming.wants_a_prompt = not prompt.strip()
        # With nothing written, Tab goes on towards the list.
        for control in (self.options.checks, self.options.delivery, self._attach):
            control.setFocusPolicy(Qt.FocusPolicy.StrongFocus if prompt else Qt.FocusPolicy.ClickFocus)
        self._hint_at_folder()
        if self._origin.editing:
            self._send.setText(tr("Save"))
        elif self.preview.count > 1:
            self._send.setText(tr("Add {count} tasks").format(count=self.preview.count))
        else:
            self._send.setText(tr("Add to queue"))
        self._note_change()

    def _hint_at_folder(self) -> None:
        if default := self._hub.link.settings.queue.folder:
            self.folder.hint(short_path(default))
        elif self.preview.count > 1:
            self.folder.hint(tr("Choose the project's folder."))
        else:
            self.folder.hint(tr("Folder: a new, empty one"))

    def _note_change(self) -> None:
        if self.isVisible():
            self._pause.start()

    def _after_typing(self) -> None:
        self._file.write(self.draft())
        self._project.follow(self.folder.value(), self._fills_in())

    def _fills_in(self) -> bool:
        """Whether to use the folder's remembered options. An earlier task or routine has its own."""
        return not (self._origin.editing or self._origin.carried)

    def _choose_folder(self, folder: str) -> None:
        self.folder.choose(folder)
        self.folder.setEnabled(not self.conversation.session_id)
        self._project.follow(folder, self._fills_in())

    def _conversation_chosen(self, folder: str) -> None:
        self._choose_folder(short_path(folder) if folder else self.folder.value())

    def _send_order(self) -> None:
        if self.attachments.being_copied:
            QTimer.singleShot(_TYPING_PAUSE_MS, self, self._send_order)
            return
        draft = self.draft()
        has_folder = draft.folder or draft.session_id or self._hub.link.settings.queue.folder
        if self.preview.count > 1 and not has_folder:
            self._refused(BadInput(tr("A list needs a folder."), tr("Choose the project's folder.")))
            self.folder.setFocus()
            return
        try:
            order = orders.order_of(draft, self.options.order(), self.preview.is_split)
        except BadInput as error:
            self._refused(error)
            return
        self._hub.call(self, lambda service: orders.send(service, draft, order), self._sent, self._refused)

    def _set_sending(self, sending: bool) -> None:
        self._send.setEnabled(not sending)
        self.prompt.setReadOnly(sending)

    def _sent(self, tasks: list[TaskDetails]) -> None:
        was_routine = self._origin.is_routine
        self._set_sending(False)
        self._finish()
        self.refresh()
        if was_routine:
            self._hub.page_wanted.emit("routines")
        if tasks:
            self.queued.emit(tasks[0])
        if len(tasks) > 1:
            self.queued_many.emit(tasks)

    def _refused(self, error: NightshiftError) -> None:
        self._set_sending(False)
        self.problem.complain(error)

    def _finish(self) -> None:
        self.fill(self._origin.displaced or Draft(folder=self.folder.value()))
        self._file.write(self.draft())
        self.prompt.setFocus()

    def _take(self, task: TaskDetails, editing: str | None) -> None:
        self._displace(orders.draft_of_task(task, editing))
        self.prompt.setFocus()

    def _displace(self, draft: Draft) -> None:
        earlier = self.draft()
        is_untouched_copy = bool(earlier.carried) and earlier.prompt == self._origin.prompt
        worth_keeping = (earlier.prompt.strip() or earlier.attachments) and not is_untouched_copy
        self.fill(replace(draft, displaced=earlier if worth_keeping else earlier.displaced))

    def _browse(self) -> None:
        choose_folder(self, self.folder.value(), lambda path: self.begin("", path))

    def _offer_folders(self, folders: list[str]) -> None:
        self.folder.offer((short_path(folder), folder) for folder in folders)
        if folders and not (self._has_folders or self.folder.value() or self._hub.link.settings.queue.folder):
            self._choose_folder(short_path(folders[0]))
        self._has_folders = self._has_folders or bool(folders)
