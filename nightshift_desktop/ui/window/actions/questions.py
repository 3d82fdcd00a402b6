"""The actions that cost money, lose work or need a value, and so ask first."""

from functools import partial
from typing import Any

from PySide6.QtWidgets import QCheckBox

from nightshift_desktop.api_types import BudgetView, RollbackPlan, TariffView, TaskView
from nightshift_desktop.contract.words import budget_lines
from nightshift_desktop.engine.service import Service
from nightshift_desktop.errors import BadInput
from nightshift_desktop.snapshots.words import plan_in_words
from nightshift_desktop.text.document import Block
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import headline, money
from nightshift_desktop.ui.window.hub import Hub, Json
from nightshift_desktop.ui.window.parts.controls import Switch, entry, typed_amount
from nightshift_desktop.ui.window.parts.documents import BlocksView
from nightshift_desktop.ui.window.parts.labels import Label
from nightshift_desktop.ui.window.parts.panels import card, panel, row
from nightshift_desktop.ui.window.parts.sheet import Sheet, confirm
from nightshift_desktop.ui.window.settings.key import KeyForm
from nightshift_desktop.ui.window.settings.sandbox import ask_to_agree
from nightshift_desktop.workspaces.rollback_words import kept_blocks

_STEPS_SHOWN = 300


def run_now(hub: Hub, task: TaskView) -> None:
    def ask(tariff: TariffView) -> None:
        if tariff["window"] == "peak":
            text = tr("It costs the peak price, which is {times:g} times the off-peak price.")
        else:
            text = tr("It is off-peak now. If a peak begins, it keeps running at the peak price.")
        confirm(
            hub.window,
            tr("Run it now?"),
            f"{headline(task['prompt'])}\n\n" + text.format(times=tariff["peakMultiplier"]),
            tr("Run now"),
            lambda: hub.call(hub, lambda service: service.run_now(task["id"])),
        )

    hub.call(hub, lambda service: service.tariff(provider=task["provider"]), ask)


def resume(hub: Hub, task: TaskView) -> None:
    def go_on() -> None:
        hub.call(hub, lambda service: service.resume(task["id"]))

    def ask(tariff: TariffView) -> None:
        if tariff["window"] == "peak":
            text = tr("It continues at once, at the peak price for the rest of this peak.")
            confirm(hub.window, tr("Resume at the peak price?"), text, tr("Resume"), go_on)
        else:
            go_on()

    hub.call(hub, lambda service: service.tariff(provider=task["provider"]), ask)


def cancel(hub: Hub, task: TaskView) -> None:
    def stop() -> None:
        hub.call(hub, lambda service: service.cancel(task["id"]))

    if task["status"] == "running":
        text = tr("The agent stops at once. What it has changed stays, and can be rolled back.")
        confirm(hub.window, tr("Cancel the running task?"), text, tr("Cancel task"), stop)
    else:
        stop()


def allow(hub: Hub, task: TaskView) -> None:
    """Opens what the task's sandbox refused, for its project or for it alone, and runs it again."""
    refused = BlocksView()
    refused.show_blocks([Block("code", "\n".join([*task["denied"], *task["deniedPaths"]]))])
    only_this = QCheckBox(tr("Only for this task"))

    async def run_again(service: Service, for_project: bool) -> None:
        if for_project:
            await service.sandbox.allow_denied(task["id"])
        await service.retry(task["id"], allow=True)

    text = tr("Every task in this project will be able to reach these. Settings lists them, under Sandbox.")
    sheet = Sheet(hub.window, tr("Allow what the sandbox refused?"), text, card(refused, margin=2), only_this)
    sheet.accepted.connect(lambda: hub.call(hub, partial(run_again, for_project=not only_this.isChecked())))
    sheet.ask(tr("Allow"), sheet.accept)


def agree(hub: Hub, task: TaskView) -> None:
    ask_to_agree(hub, lambda: hub.call(hub, lambda service: service.retry(task["id"])))


def set_key(hub: Hub, task: TaskView) -> None:
    form = KeyForm(hub, task["provider"])
    title = tr("API key for {provider}").format(provider=task["provider"])
    sheet = Sheet(hub.window, title, tr("The task is retried as soon as the key is stored."), form)
    form.stored.connect(sheet.accept)
    sheet.accepted.connect(lambda: hub.call(hub, lambda service: service.retry(task["id"])))
    form.look()
    sheet.open()
    form.key.setFocus()


def raise_budget(hub: Hub, task: TaskView) -> None:
    async def look(service: Service) -> tuple[Json, BudgetView]:
        return (await service.task(task["id"]))["contract"], (await service.brief(task["id"]))["budget"]

    hub.call(hub, look, lambda found: _ask_budget(hub, task, *found))


def _ask_budget(hub: Hub, task: TaskView, contract: Json, spent: BudgetView) -> None:
    names = {
        "cost": tr("Cost, in {currency}").format(currency=task["currency"]),
        "tokens": tr("Tokens"),
        "context_tokens": tr("Largest context"),
        "minutes": tr("Minutes"),
        "steps": tr("Steps"),
    }
    in_force = contract["budget"] | {"cost": task["maxCost"]}
    limits = {kind: limit for kind, limit in in_force.items() if limit is not None}
    boxes = {kind: entry(tr("No limit"), f"{limit:.12g}") for kind, limit in limits.items()}
    if "cost" in boxes and task["knownCost"] >= limits["cost"]:
        boxes["cost"].setText(f"{task['knownCost'] * 2:.3g}")
    lines = [panel(row(Label(names[kind]), None, box)) for kind, box in boxes.items()]
    sheet = Sheet(hub.window, tr("Retry with a larger budget"), "\n".join(budget_lines(spent)), *lines)

    def retry() -> None:
        try:
            budget: dict[str, Any] = {kind: typed_amount(box.text()) for kind, box in boxes.items()}
            if (budget.get("cost") or float("inf")) <= task["knownCost"]:
                cause = tr("It has already cost {cost}.").format(
                    cost=money(task["knownCost"], task["currency"])
                )
                raise BadInput(cause, tr("Give it more than that."))
        except BadInput as error:
            sheet.problem.complain(error)
            return
        terms = contract | {"budget": budget}
        hub.call(
            sheet,
            lambda service: service.retry(task["id"], contract=terms),
            lambda _: sheet.accept(),
            sheet.problem.complain,
        )

    sheet.ask(tr("Retry"), retry)


def roll_back(hub: Hub, task: TaskView) -> None:
    hub.call(hub, lambda service: service.rollback(task["id"]), lambda plan: _ask_rollback(hub, task, plan))


def bring_back(hub: Hub, task_id: str, snapshot: str) -> None:
    """Undoes a rollback. It overwrites nothing, so it does not ask."""

    def tell(done: RollbackPlan) -> None:
        if done["conflicts"]:
            message = tr("Some of the work is restored. Conflicts left alone: {conflicts}.")
            hub.told.emit(message.format(conflicts=len(done["conflicts"])), "warn")
        else:
            hub.told.emit(tr("The work is restored."), "good")

    hub.call(hub, lambda service: service.rollback(task_id, to=snapshot, yes=True), tell)


def _ask_rollback(hub: Hub, task: TaskView, plan: RollbackPlan) -> None:
    if not plan["steps"] and not plan["conflicts"] and not plan.get("partial"):
        hub.told.emit(tr("There is nothing to roll back."), "accent")
        return
    steps, overwrite = BlocksView(), Switch()
    steps.show_blocks(_plan_blocks(plan))
    body = [card(steps, margin=2)]
    if plan.get("overwritable"):
        overwrite.setAccessibleName(tr("Overwrite my changes to the files in conflict"))
        body.append(panel(row(overwrite, Label(overwrite.accessibleName()), None)))
    text = tr("This undoes what the task did, and keeps what you did since. A snapshot is taken first.")
    sheet = Sheet(hub.window, tr("Roll back this task?"), text, *body)

    def tell(done: RollbackPlan) -> None:
        message = tr("Rolled back. Paths changed: {steps}. Conflicts left alone: {conflicts}.")
        if done.get("partial"):
            message = tr("Partly rolled back. Paths changed: {steps}. Conflicts left alone: {conflicts}.")
        counts = {"steps": len(done["steps"]), "conflicts": len(done["conflicts"])}
        hub.told.emit(message.format(**counts), "warn" if done.get("partial") else "good")

    def carry_out() -> None:
        forced = overwrite.isChecked()
        hub.call(hub, lambda service: service.rollback(task["id"], yes=True, overwrite=forced), tell)

    sheet.accepted.connect(carry_out)
    sheet.ask(tr("Roll back"), sheet.accept)


def _plan_blocks(plan: RollbackPlan) -> list[Block]:
    blocks = []
    for heading, lines, is_conflict in (
        (tr("Left alone"), [block.text for block in kept_blocks(plan)], True),
        (tr("What will be rolled back"), plan_in_words(plan | {"conflicts": []}), False),
    ):
        if lines:
            shown = Block("line", "\n".join(lines[:_STEPS_SHOWN]), "warn" if is_conflict else "")
            blocks += [Block("heading", heading), shown]
        if (more := len(lines) - _STEPS_SHOWN) > 0:
            blocks.append(Block("line", tr("…and {count} more").format(count=more)))
    return blocks
