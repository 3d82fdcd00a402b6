"""Undoing work that was done in place: `rollback`."""

import asyncio
import sys

import click

from nightshift_desktop.api_types import RollbackPlan
from nightshift_desktop.cli.client import own_service
from nightshift_desktop.cli.completion import task_or_folder
from nightshift_desktop.cli.output import as_json, say, show_json, warn
from nightshift_desktop.cli.terminal import here
from nightshift_desktop.errors import ExitCode
from nightshift_desktop.snapshots.words import plan_in_words
from nightshift_desktop.text.language import tr
from nightshift_desktop.workspaces.rollback_words import kept_blocks


@click.command()
@task_or_folder
@click.option("--to", metavar="SNAPSHOT", help="A snapshot that the brief lists.  [default: the start]")
@click.option("--yes", is_flag=True, help="Roll back, instead of only showing the plan.")
@click.option("--overwrite", is_flag=True, help="Also undo files that you changed afterwards.")
@as_json
def rollback(run_id: str | None, to: str | None, yes: bool, overwrite: bool, as_json: bool) -> None:
    """Undo what a task, or this folder's run, changed. Without --yes, only shows the plan."""
    plan = asyncio.run(own_service().rollback(run_id, here(), to, yes, overwrite))
    if as_json:
        show_json(plan)
    else:
        _show_plan(plan)
    if not yes and (plan["steps"] or plan["conflicts"]):
        sys.exit(ExitCode.NEEDS_YES)
    sys.exit(ExitCode.FAILED if plan["conflicts"] or plan.get("partial") else ExitCode.OK)


def _show_plan(plan: RollbackPlan) -> None:

    if plan["steps"]:
        say("\n".join(plan_in_words(plan | {"conflicts": []})))
    else:
        say(tr("Nothing can be undone.") if plan.get("partial") else tr("There is nothing to undo."))
    for block in kept_blocks(plan):
        say(block.text, "yellow")
    if plan.get("overwritable"):
        warn(
            tr("Files that someone else may have changed are left alone. To undo those too, add --overwrite.")
        )
    if plan["steps"] and plan["done"] and plan.get("partial"):
        message = tr("Partly rolled back. To undo that: nightshift rollback {id} --to {undo} --yes")
        say(message.format(**plan), "yellow")
    elif plan["steps"] and plan["done"]:
        message = tr("Rolled back. To undo that: nightshift rollback {id} --to {undo} --yes")
        say(message.format(**plan), "green")
    elif plan["steps"]:
        say(tr("Nothing was changed. To roll back, add --yes."), "yellow")
