"""The conversation: prompt, answer, reply, answer."""

import asyncio
import re
from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtWidgets import QApplication, QFrame
from wcwidth import wcwidth

from nightshift_desktop.api_types import TaskDetails
from nightshift_desktop.engine.service import Service
from nightshift_desktop.runtime.events import Event, Topic
from nightshift_desktop.system.opener import open_address
from nightshift_desktop.tasks.status import WAITING
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import headline, local_time
from nightshift_desktop.ui.window.hub import Hub
from nightshift_desktop.ui.window.parts.controls import button
from nightshift_desktop.ui.window.parts.fold_button import FoldButton
from nightshift_desktop.ui.window.parts.labels import Label, font
from nightshift_desktop.ui.window.parts.panels import column, panel, replace_widgets, row
from nightshift_desktop.ui.window.task.markdown import as_typed, first_part, rendered
from nightshift_desktop.ui.window.task.prose import Prose
from nightshift_desktop.ui.window.task.section import Section
from nightshift_desktop.ui.window.task_status import title_of

_EARLIER_AT_ONCE = 4
# These keep the task's files on the first screen.
_LINES_OF_ONLY_ANSWER = 7
_LINES_OF_EACH_OF_SEVERAL = 3
_COLUMNS = 90
_HEADING_AT_END = re.compile(r"\n+#+ .*$")


class Turn(NamedTuple):
    """One message. `role` is prompt, reply or answer."""

    role: str
    text: str
    at: int | None


class Message(QFrame):
    """One message of a conversation.

    One message: an answer as Markdown, any other as typed. With `lines`, only its opening at first.
    """

    def __init__(self, hub: Hub, turn: Turn, lines: int | None) -> None:
        super().__init__()
        self._turn = turn
        self.text = Prose()
        self.text.link_clicked.connect(lambda address: open_address(address, hub.complain))
        self._more = button(tr("Show all"), self._show_all, "link")
        self._copy = button(tr("Too long to show in full. Copy it all"), self._copy_all, "link")
        is_answer = turn.role == "answer"
        names = {"prompt": tr("You asked"), "reply": tr("You replied"), "answer": tr("Answer")}
        speaker = names.get(turn.role, tr("A second opinion, from a model"))
        name = Label(speaker, scale=1.05 if is_answer else 0.92, bold=True)
        when = Label(local_time(turn.at / 1000) if turn.at else "", "muted", 0.92)
        self._foot = panel(row(self._copy, None))
        parts = (row(name, when, self._more, None), self.text, self._foot)
        self.setLayout(column(*parts, gap=3, margin=0 if is_answer else 10))
        self.setObjectName("" if is_answer else "said")
        self.text.setAccessibleName(speaker)
        shown = opening(turn.text, lines) if lines else turn.text
        if shown == turn.text:
            self._show_all()
        else:
            self._show(shown)
            self._foot.hide()

    def _show(self, text: str) -> None:
        self.text.show_markup(rendered(text) if self._turn.role == "answer" else as_typed(text))

    def _show_all(self) -> None:
        shown = first_part(self._turn.text)
        self._show(shown)
        self._more.hide()
        self._foot.setVisible(shown != self._turn.text)

    def _copy_all(self) -> None:
        QApplication.clipboard().setText(self._turn.text)
        self._copy.setText(tr("Copied"))


def opening(text: str, lines: int) -> str:
    """As much of a text as takes about that many lines, with an ellipsis if that is not all."""
    room = lines * _COLUMNS
    # Blank lines take no room, so the characters are bounded too.
    start = text[: 2 * room]
    for at, character in enumerate(start):
        room -= room % _COLUMNS if character == "\n" else max(1, wcwidth(character))
        if room <= 0 and text[at + 1 :].strip():
            return _HEADING_AT_END.sub("", text[: at + 1].rstrip()) + " …"
    return text if start == text else start.rstrip() + " …"


class Conversation(Section):
    """The first answer, which sums up the work, and the latest messages.

    Once there is an answer, the prompt is folded to a line. One that the title says in full is left out.
    """

    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self.turns: Sequence[Turn] = ()
        self._is_whole = False
        self._latest = 2
        self._prompt_heading = FoldButton(tr("You asked"), font(0.92, bold=True))
        self._prompt_heading.toggled.connect(self._fill)
        self._messages = column(gap=10)
        self.setLayout(column(self._prompt_heading, self._messages, gap=6))

    def forget(self) -> None:
        super().forget()
        self.turns = ()
        self._latest = 2
        self._prompt_heading.setChecked(False)
        replace_widgets(self._messages)

    def load(self, task: TaskDetails) -> None:
        async def read(service: Service) -> list[Turn]:
            messages = await service.thread(task["id"])
            turns = [Turn(one["role"], one["text"], one["at"]) for one in messages]
            if task["answer"] and all(turn.role != "answer" for turn in turns):
                # A task from before threads were kept has only its last answer.
                turns.insert(1, Turn("answer", task["answer"], task["endedAt"]))
            for turn in turns[-_EARLIER_AT_ONCE:]:
                if turn.role == "answer":
                    await asyncio.to_thread(rendered, first_part(turn.text))
            return [turn for turn in turns if (turn.role, turn.text) != ("prompt", title_of(task))]

        has_files = bool(task["changes"] and task["changes"]["files"])
        is_whole = not has_files or task["result"] in ("question", "gave_up")
        self.ask(read, lambda turns: self.show_turns(turns, is_whole))

    def follow_event(self, event: Event) -> None:
        # A reply that is added to one that waits changes nothing else about the task.
        if event.topic is Topic.TASK and self.task and self.task["status"] in WAITING:
            self.load(self.task)

    def show_turns(self, turns: Sequence[Turn], is_whole: bool) -> None:
        """Shows these messages. `is_whole` says that the last answer is what there is to read."""
        if (turns, is_whole) != (self.turns, self._is_whole):
            self.turns = turns
            self._is_whole = is_whole
            self._fill()

    def _show_earlier(self) -> None:
        self._latest += _EARLIER_AT_ONCE
        self._fill()

    def _fill(self) -> None:
        turns = list(self.turns)
        widgets: list[QFrame] = []
        folds_prompt = len(turns) > 1 and turns[0].role == "prompt"
        if folds_prompt:
            prompt = turns.pop(0)
            is_open = self._prompt_heading.isChecked()
            self._prompt_heading.say(tr("You asked"), "" if is_open else headline(prompt.text, 300))
            if is_open:
                widgets.append(Message(self.hub, prompt, None))
        lines = _LINES_OF_ONLY_ANSWER if len(turns) == 1 else _LINES_OF_EACH_OF_SEVERAL
        hidden = range(1, len(turns) - self._latest)
        for at, turn in enumerate(turns):
            if at not in hidden:
                is_whole = self._is_whole and turn is turns[-1] and turn.role == "answer"
                widgets.append(Message(self.hub, turn, None if is_whole else lines))
            elif at == hidden.start:
                words = tr("Earlier messages: {count}").format(count=len(hidden))
                widgets.append(panel(row(button(words, self._show_earlier, "link"), None)))
        replace_widgets(self._messages, *widgets)
        self._prompt_heading.setVisible(folds_prompt)
        self.setVisible(bool(self.turns))
