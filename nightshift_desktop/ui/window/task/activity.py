"""What the agent did, as it happens."""

import asyncio
from pathlib import Path

from PySide6.QtGui import QTextOption
from PySide6.QtWidgets import QPlainTextEdit

from nightshift_desktop.api_types import ActivityStep, TaskDetails
from nightshift_desktop.engine.service import Service
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.runtime.events import Event, Topic
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import headline, tail_of
from nightshift_desktop.ui.window.hub import Hub
from nightshift_desktop.ui.window.parts.documents import in_short_lines
from nightshift_desktop.ui.window.parts.labels import fixed_font
from nightshift_desktop.ui.window.task.section import FoldedSection
from nightshift_desktop.ui.window.task.steps import StepList

_LOG_BYTES_SHOWN = 48 * 1024
_LOG_LINES_SHOWN = 1000
_LOG_LINES_HIGH = 16


class LogView(QPlainTextEdit):
    """Follows the end of a log, but holds still while the user reads further up or selects."""

    def __init__(self) -> None:
        super().__init__()
        self._shown = ""
        self._unseen: str | None = None
        self.setObjectName("bare")
        self.setAccessibleName(tr("Output"))
        self.setReadOnly(True)
        self.setAcceptDrops(False)
        self.setFont(fixed_font())
        self.setWordWrapMode(QTextOption.WrapMode.WrapAnywhere)
        self.setPlaceholderText(tr("Nothing yet. What the agent does appears here as it happens."))
        self.document().setDocumentMargin(10)
        self.verticalScrollBar().valueChanged.connect(self._catch_up)
        self.selectionChanged.connect(self._catch_up)

    def show_tail(self, tail: str) -> None:
        self._unseen = None if tail == self._shown else tail
        self._catch_up()

    def forget(self) -> None:
        self._shown = ""
        self._unseen = None
        self.clear()

    def _catch_up(self) -> None:
        bar = self.verticalScrollBar()
        if self._unseen is None or bar.value() < bar.maximum() - 2 or self.textCursor().hasSelection():
            return
        self._shown = self._unseen
        self._unseen = None
        self.setPlainText(in_short_lines("\n".join(self._shown.rstrip().split("\n")[-_LOG_LINES_SHOWN:])))
        self.moveCursor(self.textCursor().MoveOperation.End)
        bar.setValue(bar.maximum())


class Activity(FoldedSection):
    """An agent's steps, or the log where there are none.

    It is open from the start for a running task, and for a shell task, whose output is its answer.
    """

    def __init__(self, hub: Hub) -> None:
        self.log = LogView()
        self.steps = StepList()
        super().__init__(hub, tr("Activity"), self.steps, self.log)
        self._is_reading = False
        self._has_grown = False
        self.log.setObjectName("output")
        self.log.textChanged.connect(self._fit_log)
        self.heading.toggled.connect(self._read)

    def forget(self) -> None:
        super().forget()
        self.steps.forget()
        self.log.forget()
        self.log.hide()

    def show_task(self, task: TaskDetails) -> None:
        is_new = self.task is None or not self.task["startedAt"]
        super().show_task(task)
        self.setVisible(bool(task["startedAt"]))
        self.heading.say(tr("Activity"), headline(task["currentStep"] or "", 200))
        if is_new and task["startedAt"]:
            self.heading.setChecked(task["status"] == "running" or task["agent"] == "shell")

    def load(self, task: TaskDetails) -> None:
        self._read()

    def follow_event(self, event: Event) -> None:
        if event.topic is Topic.ACTIVITY:
            self._read()

    def _read(self) -> None:
        """Reads more of the log, one read at a time however fast it grows."""
        task = self.task
        self._has_grown = self._is_reading
        if task is None or self._is_reading or not self.is_open:
            return

        async def read(service: Service) -> list[ActivityStep] | str:
            steps = [] if task["agent"] == "shell" else await service.steps(task["id"])
            return steps or await asyncio.to_thread(tail_of, Path(task["log"]), _LOG_BYTES_SHOWN)

        def show(found: list[ActivityStep] | str | NightshiftError) -> None:
            self._is_reading = False
            if self.task and self.task["id"] == task["id"]:
                self.steps.show_steps(found if isinstance(found, list) else ())
                self.log.show_tail("" if isinstance(found, list) else str(found))
                self.log.setVisible(not isinstance(found, list))
            if self._has_grown:
                self._read()

        self._is_reading = True
        self.hub.call(self, read, show, show)

    def _fit_log(self) -> None:
        lines = min(_LOG_LINES_HIGH, self.log.blockCount() + 1)
        self.log.setFixedHeight(lines * self.log.fontMetrics().lineSpacing() + 24)
