"""How things stand, what they cost, and what the tariff says."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING

import click

from nightshift_desktop.api import routes
from nightshift_desktop.cli import client
from nightshift_desktop.cli.output import as_json, say, show_json, show_task, warn_of_problems
from nightshift_desktop.cli.paths import here
from nightshift_desktop.tasks.provider_words import scope_of, spent_today, standings_in_words
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import duration, money
from nightshift_desktop.text.wording import budget_lines, countdown, window_name

if TYPE_CHECKING:
    from nightshift_desktop.api_types import Phase

_QUEUED_SHOWN = 20


@click.command()
@as_json
def status(as_json: bool) -> None:
    """Show the countdown, the queue and held requests. Also this folder's open run."""
    state = client.call(routes.state, cwd=here())
    if as_json:
        return show_json(state)
    _show_window(state, time.time())
    if state["paused"]:
        say(tr("The queue is paused."), "yellow")
    for line in standings_in_words(state, in_full=True):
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


@click.command()
@click.option("--date", metavar="D", help="Such as 2026-12-31.  [default: the latest]")
@click.option(
    "--format", "form", type=click.Choice(["text", "md", "html", "csv", "json"], case_sensitive=False)
)
@as_json
def report(date: str | None, form: str | None, as_json: bool) -> None:
    """Show the savings report."""
    found = client.call(routes.report, date=date)
    if as_json or form == "json":
        return show_json(found)
    from nightshift_desktop.reports.savings import render_report

    # As bytes, so that no platform rewrites the line ends of a CSV.
    return click.echo(render_report(found, form or "text").encode(), nl=False)


@click.command()
@click.option("--at", metavar="ISO", help="Another moment than now.")
@click.option("--provider")
@click.option("--model", help="Another model than the provider's default, where their hours differ.")
@as_json
def tariff(at: str | None, provider: str | None, as_json: bool, model: str | None = None) -> None:
    """Show the hours, the prices, and why this tariff applies."""
    found = client.call(routes.tariff, at=at, provider=provider, model=model)
    if as_json:
        return show_json(found)
    _show_window(found, found["at"] / 1000)
    reasons = {
        "explicit": tr("{provider} has the tariff {tariff}, because config.toml says so."),
        "endpoint": tr("{provider} has the tariff {tariff}, because of its URL's host."),
        "none": tr("{provider} has no tariff: it is never held, and its cost is unknown or only estimated."),
    }
    say(reasons[found["matchedBy"]].format(**found))
    if found["peak"]:
        hours = tr("Peak is {hours} in {timezone}, at {peakMultiplier:g} times the price.")
        say(hours.format(hours=", ".join(found["peak"]), **found))
    for line in scope_of(found):
        say(line, dim=True)
    if found["prices"]:
        say("\n" + tr("Per million tokens in this window, in {currency}:").format(**found))
    line = tr("{uncachedInput} input, {cacheRead} cache read, {cacheWrite} cache write, {output} output")
    for model, prices in found["prices"].items():
        say(f"  {model:20}" + line.format(**{kind: f"{price:g}" for kind, price in prices.items()}))
    return None


def _show_window(state: Phase, now: float) -> None:
    say(window_name(state), "yellow" if state["window"] == "peak" else "green", bold=True, nl=False)
    say(f"  ·  {countdown(state, now)}")
