"""What came of a second opinion. Its words are in the thread, between the answers."""

from nightshift_desktop.api_types import TaskDetails
from nightshift_desktop.tasks.second_opinion import OpinionState, opinion_in_words
from nightshift_desktop.tasks.status import STOPPED
from nightshift_desktop.text.language import tr
from nightshift_desktop.ui.window.hub import Hub
from nightshift_desktop.ui.window.parts.panels import Notice, column
from nightshift_desktop.ui.window.task.section import Section


class SecondOpinion(Section):
    """Shows what came of a second opinion. It is never green, since an opinion proves nothing."""

    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self._note = Notice()
        self.setLayout(column(self._note))

    def show_task(self, task: TaskDetails) -> None:
        super().show_task(task)
        opinion = task["secondOpinion"]
        self.setVisible(opinion is not None)
        if opinion is None:
            return
        parts = [opinion_in_words(opinion), opinion["model"]]
        if opinion["state"] == OpinionState.WANTED and task["status"] not in STOPPED:
            parts = [tr("A model will give a second opinion before it counts as done.")]
        elif opinion["state"] == OpinionState.UNAVAILABLE:
            parts = [opinion_in_words(opinion), opinion["text"]]
        wants_a_look = opinion["state"] in (OpinionState.FINDINGS, OpinionState.UNAVAILABLE)
        wants_a_look |= "outdated" in opinion or "partial" in opinion
        self._note.say("  ·  ".join(filter(None, parts)), "warn" if wants_a_look else "accent")
