"""Printing. Everything passes through `printable`, so no agent's text can drive the terminal."""

from __future__ import annotations

import json
import textwrap
from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import click

from nightshift_desktop.contract.words import result_name
from nightshift_desktop.home import Home
from nightshift_desktop.pricing.words import cost_of, countdown, window_name
from nightshift_desktop.tasks.labels import is_verified, standing
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import headline, printable

if TYPE_CHECKING:
    from nightshift_desktop.api_types import Enqueued, FindingView, Phase, State, TaskView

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
    unproven = task["status"] == "done" and not is_verified(task)
    say(f"{task['id']}  ", bold=True, nl=False)
    say(standing(task), "yellow" if unproven else COLOURS.get(task["status"]), nl=False)
    say(f"  {task['title']}", nl=False)
    say(f"  {cost_of(task)}" if task["requests"] or task["unpricedRequests"] else "", dim=True)
    if task["reason"]:
        say(f"{'':10}{headline(task['reason'], 600)}", dim=True)
    return None


def show_evidence(task: TaskView, indent: str = "") -> None:
    """The reasons for the task's level, with any output that it came with."""
    # It loads the stored form of a task, which the quick commands do without.
    from nightshift_desktop.evidence.words import evidence_blocks

    for block in evidence_blocks(task["evidence"]) if task["evidence"] else ():
        if block.kind == "code":
            say(textwrap.indent(block.text, indent + "    "), dim=True)
        else:
            say(indent + block.text, "yellow" if block.tone == "warn" else None)


def show_findings(findings: Iterable[FindingView]) -> None:
    for finding in findings:
        say(f"{result_name(finding['result']):13}", COLOURS.get(finding["result"]), nl=False)
        say(f"{headline(finding['check'], 40):18} {finding['detail']}".rstrip())


def warn_of_problems(state: State | Enqueued) -> None:
    for problem in state["problems"]:
        if problem not in state["advice"] or _is_news(problem):
            warn(problem)
    if not state["appRunning"]:
        warn(not_running())


def _is_news(advice: str) -> bool:
    """Whether no command has given this advice yet. `status --json` always has it."""
    told = Home.find().root / "advice"
    with suppress(OSError):
        if told.read_text(encoding="utf-8") == advice:
            return False
    with suppress(OSError):
        told.write_text(advice, encoding="utf-8")
    return True


def not_running() -> str:
    return tr(
        "Nightshift is not running, so nothing will run until you start `nightshift` or `nightshift serve`."
    )


def show_window(state: Phase, now: float) -> None:
    """Says whether it is peak, and when that changes."""
    say(window_name(state), "yellow" if state["window"] == "peak" else "green", bold=True, nl=False)
    say(f"  ·  {countdown(state, now)}")
