"""The line under the checks: what the folder's files suggest, and what its contract already has."""

import os
from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QSizePolicy, QWidget

from nightshift_desktop.api_types import ProjectView
from nightshift_desktop.errors import BadInput
from nightshift_desktop.queue.projects import starting_options
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import headline
from nightshift_desktop.ui.window.actions.notes import show_notes
from nightshift_desktop.ui.window.hub import Hub, Json
from nightshift_desktop.ui.window.parts.controls import button, typed_amount
from nightshift_desktop.ui.window.parts.labels import Label, Line, short_path, tooltip
from nightshift_desktop.ui.window.parts.panels import replace_widgets, row
from nightshift_desktop.ui.window.queue.composing.trust_row import TrustRow
from nightshift_desktop.ui.window.queue.options import Options

_SUGGESTIONS_SHOWN = 3
_WARNINGS_SHOWN = 2
_NOTHING: dict[str, Any] = {"check": [], "maxCost": "", "agent": "", "delivery": ""}


class ProjectRow(QWidget):
    """Fills the options with what a folder remembers, except those that the user has just changed."""

    told = Signal(str, str)  # A message and its tone

    def __init__(self, hub: Hub, options: Options) -> None:
        super().__init__()
        self._hub = hub
        self._options = options
        self._project: ProjectView | None = None
        self._wanted: str | None = None
        self._loaded: str | None = None
        self._filled_in = _NOTHING
        self._suggested: list[str] | None = None
        self._note = Line(tone="muted", scale=0.92)
        self._suggestions = row(gap=0)
        self.warning = Label(tone="warn", scale=0.92, wrap=True)
        self.warning.hide()
        self.trust = TrustRow(hub)
        self.trust.changed.connect(self._look_again)
        self.setLayout(row(self._suggestions, self._note, grow=self._note))
        # The suggestions must never widen the window.
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        options.changed.connect(self._show)
        options.save_wanted.connect(self._save)
        options.notes_wanted.connect(self._show_notes)
        self.hide()

    @property
    def _choices(self) -> Json:
        typed = self._options.typed()
        return {name: typed[name] for name in _NOTHING}

    def is_ready_for(self, folder: str) -> bool:
        return folder == self._loaded

    def forget(self) -> None:
        """Makes the next `follow` look at the folder again, and takes no option for the user's own."""
        self._wanted = None
        self._loaded = None
        self._filled_in = _NOTHING

    def follow(self, folder: str, fills_in: bool, then: Callable[[], object] | None = None) -> None:
        """Looks at the folder as it was typed. One that cannot be read is a folder with no memory."""
        if folder == self._wanted and then is None:
            return
        self._wanted = folder
        adopt = partial(self._adopt, folder, fills_in, then)
        self._hub.call(self, lambda service: service.projects.of(folder), adopt, lambda _: adopt(None))

    def _look_again(self) -> None:
        if self._wanted is not None:
            self.follow(self._wanted, fills_in=False, then=self._show)

    def _show_notes(self) -> None:
        if self._project:
            show_notes(self._hub, self._project["folder"], self._look_again)

    def _adopt(
        self, folder: str, fills_in: bool, then: Callable[[], object] | None, project: ProjectView | None
    ) -> None:
        if folder == self._wanted:
            self._loaded = folder
            self._project = project
            self._options.offer_project(project)
            if fills_in:
                self._fill_in(_as_typed(project))
            self._show()
        if then:
            then()

    def _fill_in(self, choices: Json) -> None:
        now = self._choices
        untouched = [name for name in choices if now[name] in (self._filled_in[name], _NOTHING[name])]
        self._options.change({name: choices[name] for name in untouched})
        self._filled_in = choices

    def _show(self) -> None:
        self.trust.show_trust(self._project["trust"] if self._project else None)
        warnings = self._project["contractWarnings"] if self._project else []
        self.warning.say("\n".join(warnings[:_WARNINGS_SHOWN]))
        self.warning.setVisible(bool(warnings))
        in_contract = self._project["contractChecks"] if self._project else []
        taken = [*self._options.checks.lines(), *in_contract]
        offered = []
        if self._project:
            offered = [*self._project["remembered"]["check"], *self._project["suggestedChecks"]]
        suggested = [check for check in dict.fromkeys(offered) if check not in taken][:_SUGGESTIONS_SHOWN]
        if suggested != self._suggested:
            self._suggested = suggested
            replace_widgets(self._suggestions, *map(self._suggestion, suggested))
        notes = self._options.in_words()
        if in_contract:
            notes.insert(0, tr("Checks from nightshift.toml: {checks}").format(checks=", ".join(in_contract)))
        self._note.say(headline("  ·  ".join(notes), 300))
        self._note.setToolTip(tooltip("\n".join(notes)))
        self.setVisible(bool(suggested or notes))

    def _suggestion(self, check: str) -> QWidget:
        def add() -> None:
            self._options.change({"check": [*self._options.checks.lines(), check]})
            self._options.checks.moveCursor(QTextCursor.MoveOperation.End)
            self._options.checks.setFocus()

        made = button(f"+ {check}", add, "quiet")
        made.setToolTip(tooltip(tr("Suggested from the project's files. Click to add it as a check.")))
        return made

    def _save(self) -> None:
        if self._project is None:
            return
        folder = self._project["folder"]
        choices = self._choices
        try:
            budget = typed_amount(choices["maxCost"])
        except BadInput as error:
            self.told.emit(str(error), "bad")
            return
        self._hub.call(
            self,
            lambda service: service.projects.save(
                folder, choices["check"], budget, choices["delivery"] or None
            ),
            self._saved,
            lambda error: self.told.emit(str(error), "bad"),
        )

    def _saved(self, project: ProjectView) -> None:
        self._project = project
        # They would otherwise run twice, once for the file and once for the box.
        self._options.change({"check": []})
        self._options.offer_project(project)
        self._show()
        folder = os.path.dirname(project["contractFile"] or "") or project["folder"]
        saved = tr("Saved in nightshift.toml, in {folder}.").format(folder=short_path(folder))
        self.told.emit(saved, "good")


def _as_typed(project: ProjectView | None) -> Json:
    if project is None:
        return _NOTHING
    options = starting_options(project)
    return {
        "check": options["check"],
        "maxCost": f"{options['maxCost']:.12g}" if options["maxCost"] else "",
        "agent": options["agent"] or "",
        "delivery": options["delivery"] or "",
    }
