"""The card under the queue: what will run tonight, for how much, and what would spoil it."""

from PySide6.QtWidgets import QFrame

from nightshift_desktop.api_types import State
from nightshift_desktop.forecast.words import (
    costs_in_words,
    good_rehearsals_in_words,
    later_in_words,
    readiness_in_words,
    tonight_headline,
)
from nightshift_desktop.text.language import tr
from nightshift_desktop.ui.forecast_watch import TonightWatch
from nightshift_desktop.ui.window.hub import Hub
from nightshift_desktop.ui.window.parts.controls import button
from nightshift_desktop.ui.window.parts.labels import Label, Line, tooltip
from nightshift_desktop.ui.window.parts.panels import column, row


class TonightCard(QFrame):
    """Tonight's forecast, with the gravest finding. Hidden while nothing waits or runs."""

    def __init__(self, hub: Hub) -> None:
        super().__init__()
        self.setObjectName("card")
        self.watch = TonightWatch(hub.link, self)
        self._headline = Line(bold=True)
        self._readiness = Label(bold=True)
        self._costs = Label(tone="muted", wrap=True)
        self._rehearsals = Label(tone="muted", wrap=True)
        self._findings = Label(wrap=True)
        self._all = button(tr("Show all"), self._show, "quiet")
        self._all.setCheckable(True)
        heading = row(self._headline, self._readiness, grow=self._headline)
        findings = row(self._findings, self._all, grow=self._findings)
        self.setLayout(column(heading, self._costs, self._rehearsals, findings, gap=3, margin=12))
        self.watch.changed.connect(self._show)
        self.hide()

    def follow_state(self, state: State) -> None:
        self.watch.follow(state)

    def _show(self) -> None:
        tonight = self.watch.tonight
        self.setVisible(tonight is not None)
        if tonight is None:
            return
        findings = tonight["findings"]
        tone = "bad" if any(one["result"] == "error" for one in findings) else "warn"
        self._headline.say(tonight_headline(tonight))
        self._readiness.say(readiness_in_words(tonight), "good" if tonight["ready"] else tone)
        self._readiness.setVisible(bool(tonight["tasks"] or findings))
        costs = costs_in_words(tonight) if tonight["tasks"] else []
        self._costs.say("  ·  ".join(filter(None, [*costs, later_in_words(tonight)])))
        basis = tr("Estimated from {count} of your finished tasks.").format(count=tonight["basedOn"])
        self._costs.setToolTip(tooltip(basis if tonight["estimate"] else ""))
        rehearsals = good_rehearsals_in_words(tonight)
        self._rehearsals.say("\n".join(rehearsals if self._all.isChecked() else rehearsals[:1]))
        self._rehearsals.setVisible(bool(rehearsals))
        shown = findings if self._all.isChecked() else findings[:1]
        self._findings.say("\n".join(one["detail"] for one in shown), tone)
        self._findings.setVisible(bool(shown))
        self._all.setVisible(len(findings) > 1 or len(rehearsals) > 1)
