"""Several tries at one task, side by side."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from nightshift_desktop.api_types import TaskDetails, TaskView
from nightshift_desktop.review.morning_words import tally_in_words, without_declaration
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import headline
from nightshift_desktop.ui.window.hub import Hub
from nightshift_desktop.ui.window.parts.controls import button
from nightshift_desktop.ui.window.parts.labels import Label, Line, tooltip
from nightshift_desktop.ui.window.parts.panels import column, panel, replace_widgets, row
from nightshift_desktop.ui.window.task.section import Section
from nightshift_desktop.ui.window.task_status import label_of, spend_of, tone_of


class Tries(Section):
    """The task's siblings, best first, each with what it changed and cost and the start of its answer."""

    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self.tries: Sequence[TaskView] = ()
        self._heading = Label(scale=1.05, bold=True)
        self._rows = column(gap=4)
        rule = Label(
            tr("Ranked by their evidence. Accepting one discards the others."), "muted", 0.92, wrap=True
        )
        self.setLayout(column(self._heading, rule, self._rows, gap=4))

    def forget(self) -> None:
        super().forget()
        self.tries = ()

    def load(self, task: TaskDetails) -> None:
        if task["group"]:
            self.ask(lambda service: service.branches.tries(task["id"]), self._show, lambda _: self.hide())

    def _show(self, tries: Sequence[TaskView]) -> None:
        if tries != self.tries:
            self.tries = tries
            self._heading.say(tr("Best of {count}").format(count=len(tries)))
            replace_widgets(self._rows, *map(self._row, tries))
        self.setVisible(len(tries) > 1)

    def _row(self, one: TaskView) -> QWidget:
        is_shown = self.task is not None and one["id"] == self.task["id"]
        rank = Label(f"{one['rank']}." if one["rank"] else "–", bold=True)
        facts = [tally_in_words(one["changes"]) if one["changes"] else "", spend_of(one)]
        figures = Line("  ·  ".join(filter(None, facts)), "muted")
        words = without_declaration(one["answer"] or "")
        answer = Line(headline(words or one["reason"] or "", 200), "muted", 0.92)
        answer.setToolTip(tooltip(words))
        answer.setVisible(bool(answer.text()))
        look = button(tr("Show"), lambda: self.hub.task_wanted.emit(one["id"]), "link")
        way = Label(tr("Shown below"), "muted") if is_shown else look
        heading = row(rank, Label(label_of(one), tone_of(one), bold=True), figures, way, grow=figures)
        return panel(column(heading, answer, gap=2, margin=8), "said" if is_shown else "")
