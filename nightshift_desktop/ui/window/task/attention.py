"""The first sections: what needs the user."""

from collections.abc import Sequence

from nightshift_desktop.api_types import TaskDetails, TogetherView
from nightshift_desktop.review.decision_words import held_back_in_words, troubles_in_words
from nightshift_desktop.sandbox.words import denied_in_words
from nightshift_desktop.tasks.status import ALLOWED_IN, Control
from nightshift_desktop.text.check_output import part_that_failed
from nightshift_desktop.text.document import Block
from nightshift_desktop.text.language import tr
from nightshift_desktop.ui.window.actions.decisions import bring_up_to_date
from nightshift_desktop.ui.window.actions.questions import allow
from nightshift_desktop.ui.window.hub import Hub
from nightshift_desktop.ui.window.parts.controls import button
from nightshift_desktop.ui.window.parts.panels import Notice, column
from nightshift_desktop.ui.window.task.prose import fitted_blocks
from nightshift_desktop.ui.window.task.section import Section
from nightshift_desktop.ui.window.task_status import awaits_review, gist_of, has_branch, tone_of


class Attention(Section):
    """Why the task stopped or waits, its warnings, and what its sandbox refused."""

    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self.reason = Notice()
        self._allow = button(tr("Allow for this project and run again"), self._ask_to_allow)
        self.denied = Notice(self._allow)
        self.setLayout(column(self.reason, self.denied))

    def show_task(self, task: TaskDetails) -> None:
        super().show_task(task)
        # Here the checks' output is just below.
        reason = (task["reason"] or "").replace(tr("The brief has their output."), "").strip()
        words = "\n".join(filter(None, (_call_for_help(task) or reason, *task["warnings"])))
        tone = "warn" if task["warnings"] or tone_of(task) == "warn" else "accent"
        self.reason.say(words, "bad" if task["status"] in ("blocked", "failed") else tone)
        self.denied.say(denied_in_words(task), "warn")
        self._allow.setVisible(task["status"] in ALLOWED_IN[Control.RETRY])
        self.setVisible(bool(words or denied_in_words(task)))

    def _ask_to_allow(self) -> None:
        if self.task:
            allow(self.hub, self.task)

    def complain(self, error: Exception) -> None:
        self.reason.complain(error)
        self.show()


class Fit(Section):
    """What the task's branch conflicts with or breaks, and the way to mend that."""

    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self._update = button(tr("Update the branch"), self._bring_up_to_date)
        self._trouble = Notice(self._update)
        self._output = fitted_blocks()
        self.setLayout(column(self._trouble, self._output))

    def load(self, task: TaskDetails) -> None:
        if awaits_review(task) and has_branch(task):
            self.ask(lambda service: service.branches.together(), self.show_together, lambda _: self.hide())
        else:
            self.hide()

    def show_together(self, verdicts: Sequence[TogetherView]) -> None:
        task_id = self.task["id"] if self.task else ""
        troubles = [troubles_in_words(joint).get(task_id) for joint in verdicts]
        held_back = [held_back_in_words(joint).get(task_id) for joint in verdicts]
        trouble = next(filter(None, troubles + held_back), "")
        self._update.setVisible(any(troubles))
        outputs = [one["output"] for joint in verdicts for one in joint["broken"] if one["task"] == task_id]
        self._trouble.say(trouble, "warn")
        self._output.show_blocks([Block("code", part_that_failed(output)) for output in outputs])
        self._output.setVisible(any(outputs))
        self.setVisible(bool(trouble))

    def _bring_up_to_date(self) -> None:
        if self.task:
            bring_up_to_date(self.hub, self.task)


def _call_for_help(task: TaskDetails) -> str:
    """Why a task that is done needs the user all the same."""
    if task["status"] != "done" or not task["needsAttention"]:
        return ""
    if task["result"] == "question":
        return tr("It needs your answer: {question}").format(question=gist_of(task))
    if task["result"] == "gave_up":
        return tr("It could not finish: {reason}").format(reason=gist_of(task))
    return task["reason"] or tr("It changed nothing, after one of its commands was refused.")
