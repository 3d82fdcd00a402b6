"""`add`. An option with the name of a field of `Order` is sent as that field."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from nightshift_desktop.api import routes
from nightshift_desktop.cli import client
from nightshift_desktop.cli.completion import files, folders, task_ids
from nightshift_desktop.cli.output import as_json, say, show_json, show_task, warn, warn_of_problems
from nightshift_desktop.cli.terminal import env_option, from_terminal, full_path
from nightshift_desktop.contract.words import untrusted_in_words
from nightshift_desktop.errors import BadInput
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import (
    MAX_PROMPT_BYTES,
    checked_prompt,
    decoded,
    headline,
    money,
    read_text_file,
)

if TYPE_CHECKING:
    from nightshift_desktop.api_types import TaskDetails

_LIST_ITEM = re.compile(r"-(?!-)\S*\s")


def given_prompt(text: str | None, file: str | None = None, chore: str | None = None) -> str:
    """The prompt from one of its sources, not stripped, since a list's first indentation counts."""
    if [text, file, chore].count(None) != 2:
        remedy = tr("Give it as text, as - for standard input, or by --file.")
        raise BadInput(tr("A task needs one prompt."), remedy)
    if chore is not None:
        from nightshift_desktop.routines.templates import chore_named

        return chore_named(chore).prompt
    if file is not None:
        prompt = read_text_file(Path(os.path.expanduser(file)), MAX_PROMPT_BYTES)
    elif text == "-":
        prompt = decoded(sys.stdin.buffer.read(MAX_PROMPT_BYTES + 1), MAX_PROMPT_BYTES, tr("The prompt"))
    else:
        prompt = text or ""
    checked_prompt(prompt)
    return prompt


class TakingLists(click.Command):
    """A command whose TEXT may begin with a dash, as a list does. click would take that for an option."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        options = [one for one in self.params if isinstance(one, click.Option) and not one.is_flag]
        take_a_value = {name for option in options for name in option.opts}
        guarded = [
            f"\n{argument}" if _LIST_ITEM.match(argument) and before not in take_a_value else argument
            for before, argument in zip(["", *args], args, strict=False)
        ]
        return super().parse_args(ctx, guarded)


@click.command(cls=TakingLists)
@click.argument("text", required=False)
@click.option("--file", metavar="F", shell_complete=files, help="Read the prompt from this file.")
@click.option("--chore", metavar="NAME", help="A ready-made prompt: dependencies, lint, tests or docs.")
@click.option("--each", is_flag=True, help="One task for each item of the list, up to 200.")
@click.option("--every", metavar="WHEN", help="A routine: night, weekday, week, or days such as mon,thu.")
@click.option(
    "--attach", multiple=True, metavar="F", shell_complete=files, help="A file for the agent; 25 MB in all."
)
@click.option(
    "--cwd", metavar="FOLDER", shell_complete=folders, default=".", help="Where it works.  [default: here]"
)
@click.option("--session", metavar="ID", help="Continue this conversation, in its own folder.")
@click.option("--agent", help="dsh, claude, codex, opencode, shell, or one of your own.")
@click.option("--provider")
@click.option("--model")
@click.option("--priority", type=int, default=0, help="Higher goes first.")
@click.option("--not-before", "notBefore", metavar="TIME", help='Such as 22:30, "tomorrow 9am" or "in 2h".')
@click.option(
    "--time-limit", "timeLimit", type=float, metavar="S", help="Seconds of running, not of being held."
)
@click.option("--no-snapshot", "noSnapshot", is_flag=True, help="Run without a way to undo it.")
@click.option("--contract", metavar="F", shell_complete=files, help="Instead of the nearest nightshift.toml.")
@click.option(
    "--check", multiple=True, metavar="CMD", help='A command that must pass at the end. "" is none.'
)
@click.option("--forbid", multiple=True, metavar="REGEX", help="Commands that are always refused.")
@click.option(
    "--max-cost", "maxCost", type=float, metavar="N", help="Its budget.  [default: queue.task_budget]"
)
@click.option("--on-failure", "onFailure", metavar="keep|rollback", help="What becomes of failed work.")
@click.option(
    "--branch",
    "delivery",
    flag_value="branch",
    help="Work in a private copy, and leave a branch.  [default for an agent in a git folder]",
)
@click.option("--in-place", "delivery", flag_value="in-place", help="Work in the folder itself.")
@click.option(
    "--base", metavar="REF", help="The branch to start from, such as origin/main.  [default: this one]"
)
@click.option("--with-changes", "withChanges", is_flag=True, help="Start from your uncommitted edits too.")
@click.option("--setup", metavar="CMD", help="Prepares the private copy, before the agent.")
@click.option(
    "--after",
    multiple=True,
    metavar="ID",
    shell_complete=task_ids,
    help="Wait for it, and build on its work.",
)
@click.option("--review", is_flag=True, help="Have a second model's opinion sent back to it, once.")
@click.option("--tries", type=int, metavar="N", help="Up to 5 branches to choose from, sharing its budget.")
@env_option
@as_json
def add(
    text: str | None,
    file: str | None,
    cwd: str,
    session: str | None,
    contract: str | None,
    as_json: bool,
    chore: str | None = None,
    attach: tuple[str, ...] = (),
    **rest: Any,
) -> None:
    """Queue a task. TEXT is the prompt; - reads it from standard input."""
    prompt = given_prompt(text, file, chore)
    rest["check"] = rest["check"] or None
    rest["attach"] = [full_path(path) for path in attach]
    target = (
        {"mode": "fresh", "cwd": full_path(cwd)}
        if session is None
        else {"mode": "continue", "sessionId": session}
    )
    rest |= from_terminal(rest.get("env", ()))
    added = client.call(routes.enqueue, prompt=prompt, target=target, contract=full_path(contract), **rest)
    if as_json:
        show_json(added["tasks"] if rest.get("each") or rest.get("tries") else added["task"])
    else:
        for task in added["tasks"]:
            show_task(task)
        # On standard error, since scripts read the id from standard output.
        for line in dict.fromkeys(line for task in added["tasks"] for line in _terms_in_words(task)):
            say(f"{'':10}{line}", dim=True, err=True)
    if rest["each"]:
        _show_skipped(prompt)
    warnings = [warning for task in added["tasks"] for warning in task["warnings"]]
    for task in added["tasks"]:
        if untrusted := task["contract"].get("untrusted"):
            warnings.append(untrusted_in_words(untrusted))
    for warning in dict.fromkeys(warnings):
        warn(warning)
    warn_of_problems(added)


def _terms_in_words(task: TaskDetails) -> Iterator[str]:
    """Where a new task works, its checks and its budget, so that a mistake is seen while someone is there."""
    yield tr("Folder: {folder}").format(folder=task["target"]["cwd"])
    base = task["delivery"]["base"]
    if remote := task["delivery"].get("remoteBase"):
        words = tr("It works on a branch, from {remote} as fetched when it starts, and lands on {base}.")
        yield words.format(remote=remote, base=base)
    elif base:
        yield tr("It works on a branch, from {base}.").format(base=base)
    else:
        yield tr("It works in place, in the folder itself.")
    checks = task["contract"]["acceptance"]
    for check in checks:
        yield tr("Check: {run}").format(run=headline(check["run"], 200))
    if task["usesRememberedChecks"]:
        yield tr('The checks are those remembered for this folder. --check "" leaves them out.')
    if not checks:
        yield tr("No check, so nothing will verify the work. Add one with --check.")
    if task["maxCost"]:
        yield tr("Budget: {amount}").format(amount=money(task["maxCost"], task["currency"]))


def _show_skipped(text: str) -> None:
    """Says which lines of a list did not become tasks, and why."""
    from nightshift_desktop.queue.lists.split import split_list

    split = split_list(text)
    if not split.skipped:
        return
    say(split.skipped_in_words(), err=True)
    for skipped in split.skipped:
        say(f"  {headline(skipped.text, 70)}  ({skipped.reason.words})", err=True, dim=True)
