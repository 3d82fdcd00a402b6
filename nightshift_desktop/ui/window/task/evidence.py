"""The reasons for a task's level of evidence."""

from nightshift_desktop.api_types import EvidenceView, TaskDetails
from nightshift_desktop.evidence.words import evidence_blocks
from nightshift_desktop.ui.window.hub import Hub
from nightshift_desktop.ui.window.parts.panels import column
from nightshift_desktop.ui.window.task.prose import fitted_blocks
from nightshift_desktop.ui.window.task.section import Section


class Evidence(Section):
    """Shows the findings, just under the task's label, which is their level."""

    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self._shown: EvidenceView | None = None
        self._text = fitted_blocks()
        self.setLayout(column(self._text))

    def show_task(self, task: TaskDetails) -> None:
        super().show_task(task)
        evidence = task["evidence"]
        if evidence and evidence != self._shown:
            self._text.show_blocks(list(evidence_blocks(evidence)))
        self._shown = evidence
        self.setVisible(evidence is not None)
