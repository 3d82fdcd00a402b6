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
        remedy = tr("Give it as an argument, with --file, or as - to read standard input.")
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
@click.option("--each", is_flag=True, help="Treat the prompt as a list: one task per item, up to 200.")
@click.option(
    "--every", metavar="WHEN", help="Repeat it every night, weekday or week, or on days such as mon,thu."
)
@click.option(
    "--attach",
    multiple=True,
    metavar="F",
    shell_complete=files,
    help="A file to give to the agent. At most 25 MB in total.",
)
@click.option(
    "--cwd",
    metavar="FOLDER",
    shell_complete=folders,
    default=".",
    help="The folder to work in.  [default: here]",
)
@click.option("--session", metavar="ID", help="Continue this conversation, in its own folder.")
@click.option("--agent", help="dsh, claude, codex, opencode, shell, or one of your own.")
@click.option("--provider")
@click.option("--model")
@click.option("--priority", type=int, default=0, help="A number. Higher goes first.")
@click.option(
    "--not-before",
    "notBefore",
    metavar="TIME",
    help='The earliest start, such as 22:30, "tomorrow 9am" or "in 2h".',
)
@click.option(
    "--time-limit",
    "timeLimit",
    type=float,
    metavar="S",
    help="Stop it after this many seconds. Time spent waiting does not count.",
)
@click.option(
    "--no-snapshot",
    "noSnapshot",
    is_flag=True,
    help="Take no snapshots, so work in place cannot be rolled back.",
)
@click.option(
    "--contract",
    metavar="F",
    shell_complete=files,
    help="Use this file instead of the nearest nightshift.toml.",
)
@click.option(
    "--check",
    multiple=True,
    metavar="CMD",
    help='A command that must pass on the work, such as your tests. "" for none.',
)
@click.option(
    "--forbid", multiple=True, metavar="REGEX", help="Refuse every command that matches this regex."
)
@click.option(
    "--max-cost",
    "maxCost",
    type=float,
    metavar="N",
    help="The most that it may cost.  [default: queue.task_budget]",
)
@click.option(
    "--on-failure", "onFailure", metavar="keep|rollback", help="Keep or roll back its changes if it fails."
)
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
@click.option(
    "--setup", metavar="CMD", help="A command that prepares the task's copy, before the agent starts."
)
@click.option(
    "--after",
    multiple=True,
    metavar="ID",
    shell_complete=task_ids,
    help="Wait for that task, and build on its work.",
)
@click.option(
    "--review", is_flag=True, help="Have a model review the diff, and send its findings to the agent once."
)
@click.option(
    "--tries", type=int, metavar="N", help="Run it up to 5 times, on a branch each. They split --max-cost."
)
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
        words = tr(
            "It works on a branch, from {remote} as fetched when it starts. Accepting merges it into {base}."
        )
        yield words.format(remote=remote, base=base)
    elif base:
        yield tr("It works on a branch, from {base}.").format(base=base)
    else:
        yield tr("It works in place, in the folder itself.")
    checks = task["contract"]["acceptance"]
    for check in checks:
        yield tr("Check: {run}").format(run=headline(check["run"], 200))
    if task["usesRememberedChecks"]:
        yield tr('These checks were last used in this folder. To run without them, give --check "".')
    if not checks:
        yield tr("No check, so nothing will test the work. Add one with --check.")
    if task["budgetApplies"]:
        yield tr("Budget: {amount}").format(amount=money(task["maxCost"], task["currency"]))
    if task["routine"]:
        yield tr("This is the first run of a routine. `nightshift routines` shows when it repeats.")


def _show_skipped(text: str) -> None:
    """Says which lines of a list did not become tasks, and why."""
    from nightshift_desktop.queue.lists.split import split_list

    split = split_list(text)
    if not split.skipped:
        return
    say(split.skipped_in_words(), err=True)
    for skipped in split.skipped:
        say(f"  {headline(skipped.text, 70)}  ({skipped.reason.words})", err=True, dim=True)
