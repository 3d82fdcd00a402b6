"""How things stand: `status`."""

import time

import click

from nightshift_desktop.api import routes
from nightshift_desktop.cli import client
from nightshift_desktop.cli.output import as_json, say, show_json, show_task, show_window, warn_of_problems
from nightshift_desktop.cli.terminal import here
from nightshift_desktop.contract.words import budget_lines
from nightshift_desktop.tasks.provider_words import provider_states_in_words, spent_today
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import duration, money

_QUEUED_SHOWN = 20


@click.command()
@as_json
def status(as_json: bool) -> None:
    """Show the countdown, the queue and held requests. Also this folder's open run."""
    state = client.call(routes.state, cwd=here())
    if as_json:
        return show_json(state)
    show_window(state, time.time())
    if state["paused"]:
        say(tr("The queue is paused."), "yellow")
    for line in provider_states_in_words(state, in_full=True):
        say(line, "yellow")
    tasks = [task for task in state["history"] if task["needsAttention"]] + state["running"]
    say()
    for task in tasks + state["queue"][:_QUEUED_SHOWN]:
        show_task(task)
    if len(state["queue"]) > _QUEUED_SHOWN:
        say(tr("…and {count} more").format(count=len(state["queue"]) - _QUEUED_SHOWN))
    if not tasks and not state["queue"]:
        say(tr("The queue is empty."))
    for held in state["held"]:
        line = tr("{id}  held for {time}  {client}  {model}  {reason}")
        say(line.format(time=duration(time.time() - held["since"] / 1000), **held), "yellow")
    if state["dailyBudget"] is not None and state["spentToday"] is not None:
        spent = spent_today(state)
        limit = money(state["dailyBudget"], state["currency"])
        say(tr("Spent today: {spent} of {limit}").format(spent=spent, limit=limit))
    if run := state["run"]:
        say("\n" + tr("Run {id} is open in {folder}").format(**run), bold=True)
        say("\n".join(budget_lines(run["budget"])))
    return warn_of_problems(state)
