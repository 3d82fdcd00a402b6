"""`morning`: the inbox, in the terminal."""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING

import click

from nightshift_desktop.api import routes
from nightshift_desktop.cli import client
from nightshift_desktop.cli.output import as_json, say, show_evidence, show_json, show_task
from nightshift_desktop.cli.review import show_together
from nightshift_desktop.pricing.words import cached_in_words, cost_of
from nightshift_desktop.review.decision_words import kept_files_lines
from nightshift_desktop.review.morning_words import (
    morning_headline,
    rank_in_words,
    tally_in_words,
    without_declaration,
)
from nightshift_desktop.sandbox.words import denied_lines
from nightshift_desktop.tasks.results import declared_in
from nightshift_desktop.tasks.second_opinion import opinion_in_words
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import headline

if TYPE_CHECKING:
    from nightshift_desktop.api_types import Morning, TaskView

_INDENT = " " * 10
_ANSWER_WIDTH = 300


@click.command()
@as_json
def morning(as_json: bool) -> None:
    """Show everything that you have not reviewed, with what needs you first."""
    found = client.call(routes.morning)
    if as_json:
        show_json(found)
        return
    say(morning_headline(found), bold=True)
    _show_inbox(found)
    if found["notRun"]:
        say("\n" + tr("Not run yet"), bold=True)
    for task in found["notRun"]:
        show_task(task)
    if found["tasks"]:
        say("\n" + tr("These cost {cost}.").format(cost=cost_of(found)), dim=True)
        say(tr("Read one with `show ID` and `diff ID`. Then `accept`, `discard` or `reply`."), dim=True)


def _show_inbox(found: Morning) -> None:
    by_repository: defaultdict[str, list[TaskView]] = defaultdict(list)
    for task in found["tasks"]:
        by_repository[task["repository"]].append(task)
    for repository, tasks in by_repository.items():
        say(f"\n{headline(repository, 300)}", bold=True)
        for task in tasks:
            _show_row(task)
        for together in found["together"]:
            if together["folder"] == repository:
                say()
                show_together(together)


def _show_row(task: TaskView) -> None:
    show_task(task)
    show_evidence(task, _INDENT)
    facts = [tally_in_words(task["changes"])] if task["changes"] and task["changes"]["files"] else []
    if branch := task["delivery"]["branch"]:
        facts.append(branch)
    if task["rank"]:
        facts.append(rank_in_words(task))
    if task["secondOpinion"]:
        facts.append(opinion_in_words(task["secondOpinion"]))
    if cached := cached_in_words(task["cachedShare"]):
        facts.append(cached)
    if facts:
        say(_INDENT + "  ".join(facts), dim=True)
    if task["update"]:
        say(_INDENT + task["update"]["summary"], dim=True)
    for line in (*task["warnings"], *denied_lines(task), *kept_files_lines(task["id"], task["keptFiles"])):
        say(_INDENT + line, "yellow")
    gave_up_on_a_check = task["status"] == "failed" and declared_in(task["answer"] or "") is not None
    if task["answer"] and (task["result"] in ("question", "gave_up", "no_change") or gave_up_on_a_check):
        say(_INDENT + _ending_of(task["answer"]))


def _ending_of(answer: str) -> str:
    """A question, or a reason for giving up, comes last."""
    words = " ".join(without_declaration(answer[-4 * _ANSWER_WIDTH :]).split())
    return words if len(words) <= _ANSWER_WIDTH else "…" + words[-_ANSWER_WIDTH:]
