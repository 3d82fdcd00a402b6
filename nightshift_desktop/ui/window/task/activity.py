"""What the agent did, as it happens."""

import asyncio
from pathlib import Path

from nightshift_desktop.api_types import ActivityStep, TaskDetails
from nightshift_desktop.engine.service import Service
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.runtime.events import Event, Topic
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import headline, tail_of
from nightshift_desktop.ui.window.hub import Hub
from nightshift_desktop.ui.window.task.details import LOG_BYTES_SHOWN, LogView
from nightshift_desktop.ui.window.task.section import FoldedSection
from nightshift_desktop.ui.window.task.steps import StepList

_LOG_LINES_HIGH = 16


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
            return steps or await asyncio.to_thread(tail_of, Path(task["log"]), LOG_BYTES_SHOWN)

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
