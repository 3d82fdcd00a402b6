"""The conversation: prompt, answer, reply, answer."""

import asyncio
from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtWidgets import QApplication, QFrame

from nightshift_desktop.api_types import TaskDetails
from nightshift_desktop.engine.service import Service
from nightshift_desktop.system.opener import open_address
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import local_time
from nightshift_desktop.ui.window.hub import Hub
from nightshift_desktop.ui.window.parts.controls import button
from nightshift_desktop.ui.window.parts.labels import Label
from nightshift_desktop.ui.window.parts.panels import column, replace_widgets, row
from nightshift_desktop.ui.window.task.markdown import as_typed, first_part, rendered
from nightshift_desktop.ui.window.task.prose import Prose
from nightshift_desktop.ui.window.task.section import Section
from nightshift_desktop.ui.window.task_status import title_of

_LATEST_SHOWN = 4
_OPENING_LINES = 4
_OPENING_CHARACTERS = 400


class Turn(NamedTuple):
    """One message. `role` is prompt, reply or answer."""

    role: str
    text: str
    at: int | None


class Message(QFrame):
    """An answer is Markdown. What the user wrote is shown as typed, and only its opening at first."""

    def __init__(self, hub: Hub, turn: Turn) -> None:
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
        parts = (row(name, when, None), self.text, row(self._more, self._copy, None))
        self.setLayout(column(*parts, gap=3, margin=0 if is_answer else 10))
        self.setObjectName("" if is_answer else "said")
        self.text.setAccessibleName(speaker)
        opening = "\n".join(turn.text[:_OPENING_CHARACTERS].split("\n")[:_OPENING_LINES])
        if is_answer or opening == turn.text:
            self._show_all()
        else:
            self.text.show_markup(as_typed(opening.rstrip() + " …"))
            self._copy.hide()

    def _show_all(self) -> None:
        shown = first_part(self._turn.text)
        self.text.show_markup(rendered(shown) if self._turn.role == "answer" else as_typed(shown))
        self._more.hide()
        self._copy.setVisible(shown != self._turn.text)

    def _copy_all(self) -> None:
        QApplication.clipboard().setText(self._turn.text)
        self._copy.setText(tr("Copied"))


class Thread(Section):
    """The latest messages. A prompt that the title already says in full is not said again."""

    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self.turns: Sequence[Turn] = ()
        self._shown = _LATEST_SHOWN
        self._earlier = button("", self._show_earlier, "link")
        self._messages = column(gap=12)
        self.setLayout(column(row(self._earlier, None), self._messages, gap=6))

    def forget(self) -> None:
        super().forget()
        self.turns = ()
        self._shown = _LATEST_SHOWN
        replace_widgets(self._messages)

    def load(self, task: TaskDetails) -> None:
        async def read(service: Service) -> list[Turn]:
            messages = await service.thread(task["id"])
            turns = [Turn(one["role"], one["text"], one["at"]) for one in messages]
            if task["answer"] and all(turn.role != "answer" for turn in turns):
                # A task from before threads were kept has only its last answer.
                turns.insert(1, Turn("answer", task["answer"], task["endedAt"]))
            for turn in turns[-_LATEST_SHOWN:]:
                if turn.role == "answer":
                    await asyncio.to_thread(rendered, first_part(turn.text))
            return [turn for turn in turns if (turn.role, turn.text) != ("prompt", title_of(task))]

        self.ask(read, self.show_turns)

    def show_turns(self, turns: Sequence[Turn]) -> None:
        if turns != self.turns:
            self.turns = turns
            self._fill()

    def _show_earlier(self) -> None:
        self._shown += _LATEST_SHOWN
        self._fill()

    def _fill(self) -> None:
        replace_widgets(self._messages, *(Message(self.hub, turn) for turn in self.turns[-self._shown :]))
        hidden = len(self.turns) - self._shown
        self._earlier.setText(tr("Earlier messages: {count}").format(count=hidden))
        self._earlier.setVisible(hidden > 0)
        self.setVisible(bool(self.turns))
