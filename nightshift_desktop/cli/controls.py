"""The queue's controls."""

import re
from typing import cast

import click

from nightshift_desktop.api import routes
from nightshift_desktop.api_types import Controlled, QueuePause, TaskDetails
from nightshift_desktop.cli import client
from nightshift_desktop.cli.add import given_prompt
from nightshift_desktop.cli.completion import files, task_ids
from nightshift_desktop.cli.edit import is_task
from nightshift_desktop.cli.output import as_json, say, show_json, show_task
from nightshift_desktop.cli.terminal import full_path
from nightshift_desktop.errors import BadInput
from nightshift_desktop.text.language import tr

one_task = click.argument("task_id", metavar="ID", shell_complete=task_ids)
task_or_queue = click.argument("task_id", metavar="[ID]", required=False, shell_complete=task_ids)
new_budget = click.option(
    "--max-cost", type=float, metavar="N", help="A new budget, for all its attempts together."
)


def _show(answer: Controlled, as_json: bool, of_held_request: str = "") -> None:
    result = answer["task"]
    if as_json:
        show_json(result)
    elif "status" in result:
        show_task(cast(TaskDetails, result))
    elif "paused" in result:
        paused = cast(QueuePause, result)["paused"]
        say(tr("The queue is paused.") if paused else tr("The queue is no longer paused."))
    else:
        say(f"{result['id']}  {of_held_request}")


@click.command()
@one_task
@as_json
def cancel(task_id: str, as_json: bool) -> None:
    """Cancel a task, or reject a held request."""
    _show(client.call(routes.cancel, task_id), as_json, tr("Rejected."))


@click.command("run-now")
@one_task
@as_json
def run_now(task_id: str, as_json: bool) -> None:
    """Start a task now, even at peak price."""
    _show(client.call(routes.run_now, task_id), as_json)


@click.command()
@one_task
@new_budget
@click.option("--contract", metavar="F", shell_complete=files, help="A new contract.")
@click.option("--allow", is_flag=True, help="Allow what the sandbox refused, for this task only.")
@as_json
def retry(task_id: str, max_cost: float | None, contract: str | None, allow: bool, as_json: bool) -> None:
    """Queue a task again. It resumes its conversation."""
    _show(
        client.call(routes.retry, task_id, max_cost=max_cost, contract=full_path(contract), allow=allow),
        as_json,
    )


@click.command()
@one_task
@click.argument("text")
@new_budget
@click.option("--remember", is_flag=True, help="Also keep it as a note for later tasks in this project.")
@as_json
def reply(task_id: str, text: str, max_cost: float | None, remember: bool, as_json: bool) -> None:
    """Answer a task's agent, and queue it again."""
    if re.fullmatch("[0-9a-f]{8}", text) and is_task(text):
        cause = tr("{id} is a task's id, and a reply goes to one task.").format(id=text)
        raise BadInput(cause, tr("Reply to each task separately."))
    _show(
        client.call(routes.reply, task_id, text=given_prompt(text), max_cost=max_cost, remember=remember),
        as_json,
    )


@click.command()
@task_or_queue
@as_json
def pause(task_id: str | None, as_json: bool) -> None:
    """Pause a task, a held request, or with no ID the queue. A task stops at its next step."""
    _show(client.call(routes.pause, task_id), as_json, tr("Held until you resume it."))


@click.command()
@task_or_queue
@as_json
def resume(task_id: str | None, as_json: bool) -> None:
    """Resume the queue, or one task or held request. Resuming one during a peak costs the peak price."""
    _show(client.call(routes.resume, task_id), as_json, tr("Released."))


@click.command()
@one_task
@as_json
def keep(task_id: str, as_json: bool) -> None:
    """Keep what a failed or blocked task changed. Later tasks may then use its folder."""
    _show(client.call(routes.keep, task_id), as_json)
