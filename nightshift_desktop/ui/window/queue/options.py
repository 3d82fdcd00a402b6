"""The composer's options, and how they become an order and come back from a task or a routine."""

import time

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QWidget

from nightshift_desktop.api_types import ProjectView, State, TaskDetails
from nightshift_desktop.contract.terms import AcceptanceCheck, ForbiddenRule
from nightshift_desktop.settings.model import Settings
from nightshift_desktop.text.language import tr
from nightshift_desktop.ui.window.hub import Json
from nightshift_desktop.ui.window.parts.controls import Choice, button, entry, typed_amount
from nightshift_desktop.ui.window.parts.labels import tooltip
from nightshift_desktop.ui.window.parts.panels import captioned, column
from nightshift_desktop.ui.window.queue.boxes import GrowingBox

_COLUMNS = 4
_MOST_TRIES = 5
_PARENTS_OFFERED = 30
_UNSET: Json = {"priority": 0, "tries": 0, "review": False}


class Options(QWidget):
    """The options that fold away. It also owns `checks` and `delivery`, which the composer keeps in sight."""

    changed = Signal()
    save_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.checks = GrowingBox(tr("One command a line, such as: pytest -q"), 1, 4)
        self.checks.setAccessibleName(tr("Checks that must pass"))
        self.delivery = Choice([(tr("In place"), "")])
        self.delivery.setAccessibleName(tr("Where it works"))
        self.delivery.setMinimumContentsLength(10)
        self.usual_delivery = ""
        """That of the folder last offered; empty if it can have no branch."""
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
        self.forbidden = GrowingBox(tr("One regex a line, such as: git push"), 1, 3)
        self._save = button(tr("Save as nightshift.toml"), self.save_wanted.emit)
        self._save.setToolTip(
            tooltip(tr("Makes the checks, the budget and where it works the folder's own."))
        )
        self._choices = {
            "agent": self.agent,
            "provider": self.provider,
            "model": self.model,
            "priority": self.priority,
            "onFailure": self.on_failure,
            "delivery": self.delivery,
            "every": self.every,
            "after": self.after,
            "tries": self.tries,
            "review": self.review,
        }
        self._lay_out()
        self.offer_project(None)
        for choice in self._choices.values():
            choice.currentTextChanged.connect(self.changed)
        for typed in (self.not_before, self.budget, self.checks, self.forbidden):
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
        self.budget.setPlaceholderText(tr("No limit, in {currency}").format(currency=settings.currency))

    def offer_project(self, project: ProjectView | None) -> None:
        """Offers only what the folder allows: a branch needs a repository, and a contract must exist."""
        failures = [(tr("Keep the changes"), "keep"), (tr("Roll back"), "rollback")]
        if project and project["hasContract"]:
            self.on_failure.offer([(tr("As the contract says"), ""), *failures])
        else:
            self.on_failure.offer([(tr("Keep the changes"), ""), failures[1]])
        can_branch = bool(project and project["canBranch"])
        was_chosen = bool(self.delivery.value())
        self.delivery.offer(_deliveries() if can_branch else [(tr("In place"), "")])
        self.usual_delivery = project["delivery"] if project and can_branch else ""
        if not was_chosen:
            self.delivery.choose(self.usual_delivery)
        self.delivery.setEnabled(can_branch)
        self.delivery.setToolTip(tooltip("" if can_branch else tr("A branch needs a git repository.")))
        self._save.setEnabled(project is not None)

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
            "check": self.checks.lines(),
            "forbid": self.forbidden.lines(),
        }

    def fill(self, typed: Json) -> None:
        blank = {name: _UNSET.get(name, "") for name in self.typed()}
        self.change(blank | {"delivery": self.usual_delivery} | typed)

    def change(self, typed: Json) -> None:
        """Sets the options that are named, and leaves the others."""
        if typed.get("delivery"):
            self.delivery.offer(_deliveries())
        for name, choice in self._choices.items():
            if name in typed and (typed[name] or choice is not self.delivery):
                choice.choose(typed[name])
        for name, line in (("notBefore", self.not_before), ("maxCost", self.budget)):
            if name in typed:
                line.setText(typed[name])
        for name, box in (("check", self.checks), ("forbid", self.forbidden)):
            if name in typed and box.lines() != list(typed[name]):
                box.setPlainText("\n".join(typed[name]))

    def order(self) -> Json:
        """Raises BadInput."""
        given = {name: value for name, value in self.typed().items() if value}
        if "after" in given:
            given["after"] = given["after"].split(",")
        return given | {"maxCost": typed_amount(self.budget.text())}

    def in_words(self) -> list[str]:
        """What a folder may have filled in, for while the options are folded away."""
        if not self.isHidden():
            return []
        budget = self.budget.text().strip()
        words = [self.agent.value(), budget and tr("Budget: {amount}").format(amount=budget)]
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
        }
        for place, (caption, control) in enumerate(captions.items()):
            grid.addLayout(captioned(caption, control), *divmod(place, _COLUMNS))
            grid.setColumnStretch(place % _COLUMNS, 1)
        grid.addLayout(captioned(tr("Forbidden commands"), self.forbidden), 3, 0, 1, 2)
        grid.addLayout(column(None, self._save), 3, 2, 1, 2)


def split_task(task: TaskDetails) -> tuple[Json, Json]:
    """What the options can show of a task, and the rest of its order, which has to be carried along."""
    contract = task["contract"]
    checks = [one for one in contract["acceptance"] if _is_plain(one, AcceptanceCheck(run="-"), "run")]
    rules = [one for one in contract["forbidden"] if _is_plain(one, ForbiddenRule(pattern="-"), "pattern")]
    not_before = (task["notBefore"] or 0) / 1000
    later = not_before > time.time()
    typed = {
        "agent": task["agent"],
        "provider": task["provider"],
        "model": task["model"],
        "priority": task["priority"],
        "delivery": task["delivery"]["mode"],
        "after": ",".join(task["after"]) if task["startedAt"] is None else "",
        "review": task["secondOpinion"] is not None,
        "onFailure": "rollback" if contract["policy"]["on_failure"] == "rollback" else "",
        "notBefore": time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(not_before)) if later else "",
        "maxCost": f"{task['maxCost']:.12g}" if task["maxCost"] else "",
        "check": [one["run"] for one in checks],
        "forbid": [one["pattern"] for one in rules],
    }
    rest = contract | {
        "acceptance": [one for one in contract["acceptance"] if one not in checks],
        "forbidden": [one for one in contract["forbidden"] if one not in rules],
        "budget": contract["budget"] | {"cost": None},
    }
    carried: Json = {"contract": rest, "timeLimit": task["timeLimit"], "noSnapshot": task["noSnapshot"]}
    if base := task["delivery"]["base"]:
        carried |= {"base": base, "withChanges": task["delivery"].get("withChanges", False)}
    return typed, carried


def _deliveries() -> list[tuple[str, str]]:
    return [(tr("On a branch"), "branch"), (tr("In place"), "in-place")]


def _is_plain(term: Json, model: AcceptanceCheck | ForbiddenRule, key: str) -> bool:
    """Whether one line of a text box says all of it."""
    line = term[key] or ""
    return [line.strip()] == line.splitlines() and term == model.model_dump(mode="json") | {key: line}
