"""Sets the folder, the checks or the budget of several tasks at once."""

import os
from collections.abc import Sequence

from nightshift_desktop.api_types import TaskView
from nightshift_desktop.engine.service import Service
from nightshift_desktop.errors import BadInput, NightshiftError
from nightshift_desktop.tasks.status import WAITING
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import headline
from nightshift_desktop.ui.window.hub import Hub, Json
from nightshift_desktop.ui.window.parts.controls import TextBox, button, choose_folder, entry, typed_amount
from nightshift_desktop.ui.window.parts.labels import Label
from nightshift_desktop.ui.window.parts.panels import captioned, column, panel, row
from nightshift_desktop.ui.window.parts.sheet import Sheet
from nightshift_desktop.ui.window.task_status import awaits_review, title_of

_TITLES_SHOWN = 3


def can_edit(task: TaskView) -> bool:
    """Whether new checks or a new budget can still matter to the task."""
    return task["status"] in (*WAITING, "blocked") or awaits_review(task)


def edit(hub: Hub, tasks: Sequence[TaskView]) -> None:
    """Asks for the new values. A box that is left empty changes nothing."""
    unchanged = tr("Unchanged")
    folder = entry(unchanged)
    folder.setAccessibleName(tr("Folder"))
    checks = TextBox(unchanged, 3)
    budget = entry(unchanged)
    choose = button(tr("Choose…"), lambda: choose_folder(sheet, folder.text(), folder.setText))
    place = panel(column(Label(tr("Folder"), "muted", 0.92), row(folder, choose, grow=folder), gap=3))
    terms = column(
        captioned(tr("Checks, one per line, to replace the current ones"), checks),
        captioned(tr("Budget for each, in {currency}").format(currency=tasks[0]["currency"]), budget),
        gap=12,
    )
    text = tr("What you leave empty stays as it is.")
    if any(task["startedAt"] for task in tasks):
        place.setEnabled(False)
        text += " " + tr("Some have begun, so the folder cannot change.")
    sheet = Sheet(hub.window, tr("Edit {count} tasks").format(count=len(tasks)), text, place, panel(terms))

    def tell(refusals: dict[str, list[str]]) -> None:
        if refusals:
            sheet.problem.say(_refusals_in_words(refusals))
        else:
            hub.told.emit(tr("Tasks changed: {count}").format(count=len(tasks)), "good")
            sheet.accept()

    def save() -> None:
        try:
            changes = _changes(folder.text().strip(), checks.lines(), budget.text())
        except BadInput as error:
            sheet.problem.complain(error)
        else:
            hub.call(sheet, lambda service: _amend_each(service, tasks, changes), tell)

    checks.submitted.connect(save)
    sheet.ask(tr("Save"), save)
    if not place.isEnabled():
        checks.setFocus()


def _changes(folder: str, checks: list[str], budget: str) -> Json:
    changes: Json = {}
    if folder:
        changes["target"] = {"cwd": os.path.expanduser(folder)}
    if checks:
        changes["check"] = checks
    if (amount := typed_amount(budget)) is not None:
        changes["maxCost"] = amount
    if not changes:
        raise BadInput(tr("You did not say what to change."))
    return changes


async def _amend_each(service: Service, tasks: Sequence[TaskView], changes: Json) -> dict[str, list[str]]:
    """Changes each task that can be. Gives the titles of the others, by the reason."""
    refusals: dict[str, list[str]] = {}
    for task in tasks:
        try:
            await service.amend(task["id"], changes)
        except NightshiftError as error:
            refusals.setdefault(str(error), []).append(headline(title_of(task), 30))
    return refusals


def _refusals_in_words(refusals: dict[str, list[str]]) -> str:
    lines = []
    for reason, titles in list(refusals.items())[:_TITLES_SHOWN]:
        named = ", ".join(titles[:_TITLES_SHOWN] + ["…"] * (len(titles) > _TITLES_SHOWN))
        lines.append(tr("Not changed: {titles}. {reason}").format(titles=named, reason=reason))
    return "\n".join(lines)
