"""What can be done to several tasks at once. Whatever costs money or stops work is asked about once."""

from collections.abc import Sequence

from nightshift_desktop.api_types import TaskView
from nightshift_desktop.engine.service import Service
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.text.language import tr
from nightshift_desktop.ui.window.actions.edit_several import can_edit, edit
from nightshift_desktop.ui.window.actions.one_task import Action, actions_for
from nightshift_desktop.ui.window.hub import Hub
from nightshift_desktop.ui.window.parts.sheet import confirm


def actions_for_several(hub: Hub, tasks: Sequence[TaskView]) -> dict[str, Action]:
    """The actions for a selection of tasks.

    Each acts on those of the tasks that allow it, and says how many they are.
    """
    texts = {
        "run_now": tr("Run {count} now…"),
        "pause": tr("Pause {count}"),
        "resume": tr("Resume {count}"),
        "retry": tr("Retry {count}"),
        "cancel": tr("Cancel {count}"),
    }
    allowed = [(task, actions_for(hub, task)) for task in tasks]

    def action(name: str, fitting: list[TaskView]) -> Action:
        return Action(texts[name].format(count=len(fitting)), lambda: _ask(hub, name, fitting))

    fitting = {name: [task for task, actions in allowed if name in actions] for name in texts}
    # Work that is done is run again one task at a time.
    fitting["retry"] = [task for task in fitting["retry"] if task["status"] != "done"]
    offers = {name: action(name, some) for name, some in fitting.items() if some}
    if editable := [task for task in tasks if can_edit(task)]:
        offers["edit"] = Action(tr("Edit {count}…").format(count=len(editable)), lambda: edit(hub, editable))
    return offers


def _ask(hub: Hub, name: str, tasks: list[TaskView]) -> None:
    def carry_out() -> None:
        hub.call(hub, lambda service: _order_each(hub, service, name, tasks))

    async def is_peak(service: Service) -> bool:
        tariffs = [await service.tariff(provider=one) for one in {task["provider"] for task in tasks}]
        return any(tariff["window"] == "peak" for tariff in tariffs)

    def ask_if(at_peak: bool) -> None:
        if at_peak:
            text = tr("They continue at once, at the peak price for the rest of this peak.")
            confirm(hub.window, tr("Resume at the peak price?"), text, tr("Resume"), carry_out)
        else:
            carry_out()

    if name == "run_now":
        text = tr("They do not wait for off-peak hours. Whatever runs in a peak costs the peak price.")
        confirm(hub.window, tr("Run them now?"), text, tr("Run now"), carry_out)
    elif name == "resume":
        hub.call(hub, is_peak, ask_if)
    elif name == "cancel" and any(task["status"] == "running" for task in tasks):
        text = tr("The agent stops at once. What it has changed stays, and can be rolled back.")
        confirm(hub.window, tr("Cancel the running task?"), text, tr("Cancel task"), carry_out)
    else:
        carry_out()


async def _order_each(hub: Hub, service: Service, name: str, tasks: list[TaskView]) -> None:
    """Gives an order to each task. One that has moved on meanwhile does not stop the rest."""
    # Stopping goes from the back, or a waiting task could start in the place of one just stopped.
    for task in reversed(tasks) if name in ("pause", "cancel") else tasks:
        try:
            await getattr(service, name)(task["id"])
        except NightshiftError as error:
            hub.complain(error)
