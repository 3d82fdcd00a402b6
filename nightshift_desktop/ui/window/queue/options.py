"""The composer's further options, and how they become an order and come back from a task."""

import time

from PySide6.QtWidgets import QGridLayout, QWidget

from nightshift_desktop._shapes import TaskDetails
from nightshift_desktop.contract.terms import AcceptanceCheck, ForbiddenRule
from nightshift_desktop.language import tr
from nightshift_desktop.settings.model import Settings
from nightshift_desktop.ui.window.hub import Json
from nightshift_desktop.ui.window.parts.controls import Choice, TextBox, entry, typed_amount
from nightshift_desktop.ui.window.parts.panels import captioned


class Options(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.agent, self.provider, self.model = Choice(), Choice(), Choice(placeholder="")
        self.priority = Choice([(tr("Normal"), 0), (tr("High"), 1), (tr("Low"), -1)])
        self.not_before, self.budget = entry(tr("22:30, or in 2h")), entry()
        self.on_failure = Choice(
            [
                (tr("Default"), ""),
                (tr("Keep the changes"), "keep"),
                (tr("Roll back"), "rollback"),
            ]
        )
        self.checks = TextBox(tr("One command a line, such as: pytest -q"), 2)
        self.forbidden = TextBox(tr("One regex a line, such as: git push"), 2)
        self._choices = {
            "agent": self.agent,
            "provider": self.provider,
            "model": self.model,
            "priority": self.priority,
            "onFailure": self.on_failure,
        }
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(8)
        for caption, control, place in (
            (tr("Agent"), self.agent, (0, 0, 1, 1)),
            (tr("Provider"), self.provider, (0, 1, 1, 1)),
            (tr("Model"), self.model, (0, 2, 1, 1)),
            (tr("Priority"), self.priority, (0, 3, 1, 1)),
            (tr("Not before"), self.not_before, (0, 4, 1, 1)),
            (tr("Checks that must pass"), self.checks, (1, 0, 2, 2)),
            (tr("Forbidden commands"), self.forbidden, (1, 2, 2, 2)),
            (tr("Budget"), self.budget, (1, 4, 1, 1)),
            (tr("If it fails"), self.on_failure, (2, 4, 1, 1)),
        ):
            grid.addLayout(captioned(caption, control), *place)
            grid.setColumnStretch(place[1], 1)
        for box in (self.checks, self.forbidden):
            box.setMaximumHeight(box.height() * 2)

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

    def typed(self) -> Json:
        return {name: choice.value() for name, choice in self._choices.items()} | {
            "notBefore": self.not_before.text().strip(),
            "maxCost": self.budget.text(),
            "check": self.checks.lines(),
            "forbid": self.forbidden.lines(),
        }

    def fill(self, typed: Json) -> None:
        for name, choice in self._choices.items():
            choice.choose(typed.get(name, 0 if choice is self.priority else ""))
        self.not_before.setText(typed.get("notBefore", ""))
        self.budget.setText(typed.get("maxCost", ""))
        self.checks.setPlainText("\n".join(typed.get("check", ())))
        self.forbidden.setPlainText("\n".join(typed.get("forbid", ())))

    def order(self) -> Json:
        """Raises BadInput."""
        given = {name: value for name, value in self.typed().items() if value}
        return given | {"maxCost": typed_amount(self.budget.text())}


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
    return typed, {"contract": rest, "timeLimit": task["timeLimit"], "noSnapshot": task["noSnapshot"]}


def _is_plain(term: Json, model: AcceptanceCheck | ForbiddenRule, key: str) -> bool:
    """Whether one line of a text box says all of it."""
    line = term[key] or ""
    return [line.strip()] == line.splitlines() and term == model.model_dump(mode="json") | {key: line}
