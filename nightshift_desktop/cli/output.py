"""Printing. Everything passes through `printable`, so no agent's text can drive the terminal."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import click

from nightshift_desktop.language import tr
from nightshift_desktop.text import headline, printable
from nightshift_desktop.wording import cost_of, result_name, standing

if TYPE_CHECKING:
    from nightshift_desktop._shapes import FindingView, State, TaskView

as_json = click.option("--json", "as_json", is_flag=True, help="Print only JSON.")

COLOURS = {
    "running": "cyan", "paused": "yellow", "blocked": "red", "failed": "red", "done": "green",
    "ok": "green", "attention": "yellow", "unverifiable": "yellow", "error": "red", "refused": "red",
    "proceed": "green", "warn": "yellow", "refuse": "red",
}  # fmt: skip


def say(text: str = "", colour: str | None = None, **style: Any) -> None:
    click.secho(printable(text), fg=colour, **style)


def warn(text: str) -> None:
    say(text, "yellow", err=True)


def show_json(value: Any) -> None:
    # ASCII only, so that no control character is printed as itself.
    click.echo(json.dumps(value, indent=2))


def show_task(task: TaskView, as_json: bool = False) -> None:
    if as_json:
        return show_json(task)
    unproven = task["status"] == "done" and task["verdict"] != "passed"
    say(f"{task['id']}  ", bold=True, nl=False)
    say(standing(task), "yellow" if unproven else COLOURS.get(task["status"]), nl=False)
    say(f"  {headline(task['prompt'])}", nl=False)
    say(f"  {cost_of(task)}" if task["requests"] or task["unpricedRequests"] else "", dim=True)
    if task["reason"]:
        say(f"{'':10}{headline(task['reason'], 600)}", dim=True)
    return None


def show_findings(findings: Iterable[FindingView]) -> None:
    for finding in findings:
        say(f"{result_name(finding['result']):13}", COLOURS.get(finding["result"]), nl=False)
        say(f"{headline(finding['check'], 40):18} {finding['detail']}".rstrip())


def warn_of_problems(state: State) -> None:
    for problem in state["problems"]:
        warn(problem)
    if not state["appRunning"]:
        warn(not_running())


def not_running() -> str:
    return tr(
        "Nightshift is not running, so nothing will run until you start `nightshift` or `nightshift serve`."
    )
