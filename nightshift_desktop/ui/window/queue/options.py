"""The controls for the composer's options, and the fields of an order that they give."""

import time

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QWidget

from nightshift_desktop.api_types import ProjectView, State
from nightshift_desktop.settings.model import Settings
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import money
from nightshift_desktop.ui.window.hub import Json
from nightshift_desktop.ui.window.parts.controls import Choice, button, entry, typed_amount
from nightshift_desktop.ui.window.parts.labels import tooltip
from nightshift_desktop.ui.window.parts.panels import captioned, column, row
from nightshift_desktop.ui.window.queue.boxes import GrowingBox

_COLUMNS = 4
_MOST_TRIES = 5
_PARENTS_OFFERED = 30
_UNSET: Json = {"priority": 0, "tries": 0, "review": False}


class Options(QWidget):
    """The options that fold away. It also owns `checks` and `delivery`, which the composer keeps in sight."""

    changed = Signal()
    save_wanted = Signal()
    notes_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.checks = GrowingBox(tr("One command per line, such as: pytest -q"), 1, 4)
        self.checks.setAccessibleName(tr("Checks that must pass"))
        self.delivery = Choice()
        self.delivery.setAccessibleName(tr("Where it works"))
        self.delivery.setMinimumContentsLength(16)
        self._project: ProjectView | None = None
        self._settings: Settings | None = None
        self.base = Choice([(tr("The current branch"), "")])
        self.agent = Choice()
        self.provider = Choice()
        self.model = Choice(placeholder="")
        self.priority = Choice([(tr("Normal"), 0), (tr("High"), 1), (tr("Low"), -1)])
        self.not_before = entry(tr("22:30, or in 2h"))
        self.budget = entry()
        self.on_failure = Choice()
        self.every = Choice(placeholder=tr("Once"))
        self.every.offer((every, every) for every in ("", "night", "weekday", "week", "mon,thu"))
        self.after = Choice([(tr("Nothing"), "")])
        several = [(tr("Best of {count}").format(count=count), count) for count in range(2, _MOST_TRIES + 1)]
        self.tries = Choice([(tr("One"), 0), *several])
        self.review = Choice([(tr("None"), False), (tr("By a model"), True)])
        self.forbidden = GrowingBox(tr("A regex per line"), 1, 3)
        about_forbidden = tr("A command that matches one of these is refused. For example: alembic downgrade")
        self.forbidden.setToolTip(tooltip(about_forbidden))
        self.setup = entry(tr("Automatic"))
        about_setup = tr(
            "On a branch, this command prepares each copy, and Nightshift installs nothing itself."
        )
        self.setup.setToolTip(tooltip(about_setup))
        self._save = button(tr("Save as nightshift.toml"), self.save_wanted.emit)
        self._save.setToolTip(
            tooltip(tr("Saves the checks, the budget and where it works as this project's defaults."))
        )
        self._notes = button("", self.notes_wanted.emit)
        self._choices = {
            "agent": self.agent,
            "provider": self.provider,
            "model": self.model,
            "priority": self.priority,
            "onFailure": self.on_failure,
            "delivery": self.delivery,
            "base": self.base,
            "every": self.every,
            "after": self.after,
            "tries": self.tries,
            "review": self.review,
        }
        self._lay_out()
        self.offer_project(None)
        self.agent.currentIndexChanged.connect(self._show_defaults)
        for choice in self._choices.values():
            choice.currentTextChanged.connect(self.changed)
        for typed in (self.not_before, self.budget, self.setup, self.checks, self.forbidden):
            typed.textChanged.connect(self.changed)

    def offer(self, settings: Settings) -> None:
        def with_default(default: str, names: list[str]) -> list[tuple[str, str]]:
            return [(tr("Default ({name})").format(name=default), ""), *((name, name) for name in names)]

        self.agent.offer(with_default(settings.queue.agent, settings.agent_names))
        self.provider.offer(with_default(settings.queue.provider, list(settings.all_providers)))
        provider = settings.all_providers.get(self.provider.value()) or settings.provider()
        priced = provider.tariff.era(time.time()).prices.get(settings.currency, {})
        self.model.offer((name, name) for name in dict.fromkeys([provider.model, *priced]) if name)
        self.model.hint(provider.model)
        self._settings = settings
        self._show_defaults()

    def offer_project(self, project: ProjectView | None) -> None:
        """Offers only what the folder allows: a branch needs a repository, and a contract must exist."""
        failures = [(tr("Keep the changes"), "keep"), (tr("Roll back"), "rollback")]
        if project and project["hasContract"]:
            self.on_failure.offer([(tr("As the contract says"), ""), *failures])
        else:
            self.on_failure.offer([(tr("Keep the changes"), ""), failures[1]])
        can_branch = bool(project and project["canBranch"])
        self._project = project
        self._show_defaults()
        if not can_branch:
            self.delivery.choose("")
        self.delivery.setEnabled(can_branch)
        self.delivery.setToolTip(tooltip("" if can_branch else tr("A branch needs a git repository.")))
        self._save.setEnabled(project is not None)
        self._notes.setEnabled(project is not None)
        count = len(project["notes"]) if project else 0
        self._notes.setText(tr("Project notes…") + (f" ({count})" if count else ""))
        bases = project["bases"] if project else []
        self.base.offer([(tr("The current branch"), ""), *((name, name) for name in bases)])
        self.base.setEnabled(can_branch)

    @property
    def is_shell(self) -> bool:
        default = self._settings.queue.agent if self._settings else ""
        return bool((self.agent.value() or default) == "shell")

    def _show_defaults(self) -> None:
        """Says where the task works, and what it may spend, if those controls are left alone."""
        kind = "shell" if self.is_shell else "agent"
        on_a_branch = self._project is not None and self._project["defaultDelivery"][kind] == "branch"
        default = tr("On a branch (default)") if on_a_branch else tr("In place (default)")
        self.delivery.offer([(default, ""), (tr("On a branch"), "branch"), (tr("In place"), "in-place")])
        if self._settings:
            no_limit = tr("No limit, in {currency}").format(currency=self._settings.currency)
            self.budget.setPlaceholderText(self._default_budget() or no_limit)

    def _default_budget(self) -> str:
        if self._settings is None:
            return ""
        of_contract = self._project["contractBudget"] if self._project else None
        amount = of_contract or (0 if self.is_shell else self._settings.task_budget)
        return money(amount, self._settings.currency) if amount else ""

    def offer_parents(self, state: State, besides: str | None) -> None:
        """The tasks that a new one can wait for."""
        unreviewed = [task for task in state["history"] if task["review"] == "pending"]
        tasks = [*reversed(state["queue"]), *state["running"], *unreviewed][:_PARENTS_OFFERED]
        titles = {task["id"]: task["title"] for task in tasks if task["id"] != besides}
        if chosen := self.after.value():
            titles.setdefault(chosen, self.after.currentText())
        self.after.offer([(tr("Nothing"), ""), *((title, task_id) for task_id, title in titles.items())])

    def typed(self) -> Json:
        return {name: choice.value() for name, choice in self._choices.items()} | {
            "notBefore": self.not_before.text().strip(),
            "maxCost": self.budget.text(),
            "setup": self.setup.text().strip(),
            "check": self.checks.lines(),
            "forbid": self.forbidden.lines(),
        }

    def fill(self, typed: Json) -> None:
        blank = {name: _UNSET.get(name, "") for name in self.typed()}
        self.change(blank | typed)

    def change(self, typed: Json) -> None:
        """Sets the options that are named, and leaves the others."""
        for name, choice in self._choices.items():
            if name in typed:
                choice.choose(typed[name])
        for name, line in (("notBefore", self.not_before), ("maxCost", self.budget), ("setup", self.setup)):
            if name in typed:
                line.setText(typed[name])
        for name, box in (("check", self.checks), ("forbid", self.forbidden)):
            if name in typed and box.lines() != list(typed[name]):
                box.setPlainText("\n".join(typed[name]))

    def order(self) -> Json:
        """The fields of an order that the controls give. Raises BadInput."""
        given = {name: value for name, value in self.typed().items() if value}
        if "after" in given:
            given["after"] = given["after"].split(",")
        return given | {"maxCost": typed_amount(self.budget.text()), "check": self.checks.lines()}

    def in_words(self) -> list[str]:
        """The base, the agent and the budget, for while the options are folded away."""
        if not self.isHidden():
            return []
        budget = self.budget.text().strip() or self._default_budget()
        words = [
            self.base.value(),
            self.agent.value(),
            budget and tr("Budget: {amount}").format(amount=budget),
        ]
        return [one for one in words if one]

    def _lay_out(self) -> None:
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(8)
        captions = {
            tr("Agent"): self.agent,
            tr("Provider"): self.provider,
            tr("Model"): self.model,
            tr("Priority"): self.priority,
            tr("Budget"): self.budget,
            tr("Not before"): self.not_before,
            tr("After"): self.after,
            tr("Repeat every"): self.every,
            tr("Tries"): self.tries,
            tr("Second opinion"): self.review,
            tr("If it fails"): self.on_failure,
            tr("Start from"): self.base,
            tr("Setup command"): self.setup,
        }
        for place, (caption, control) in enumerate(captions.items()):
            grid.addLayout(column(captioned(caption, control), None, gap=0), *divmod(place, _COLUMNS))
            grid.setColumnStretch(place % _COLUMNS, 1)
        grid.addLayout(captioned(tr("Forbidden commands"), self.forbidden), 3, 1)
        grid.addLayout(column(None, row(self._notes, self._save)), 3, 2, 1, 2)
