"""What a task or a folder's run did: `brief`."""

import asyncio
import sys

import click

from nightshift_desktop.cli.client import own_service
from nightshift_desktop.cli.completion import task_or_folder
from nightshift_desktop.cli.output import as_json, show_json
from nightshift_desktop.cli.terminal import here
from nightshift_desktop.errors import ExitCode
from nightshift_desktop.review.brief_words import brief_blocks
from nightshift_desktop.tasks.results import is_doubtful
from nightshift_desktop.text.document import render


@click.command()
@task_or_folder
@click.option("--close", is_flag=True, help="Run the checks, and end this folder's run.")
@click.option("--format", "form", type=click.Choice(["text", "md", "html", "json"], case_sensitive=False))
@as_json
def brief(run_id: str | None, close: bool, form: str | None, as_json: bool) -> None:
    """Show a task's brief: its checks, changes, refused commands and cost. With no ID, this folder's run."""

    found = asyncio.run(own_service().brief(run_id, here(), close))
    if as_json or form == "json":
        show_json(found)
    else:
        click.echo(render(brief_blocks(found), form or "text"), nl=False)
    if found["verdict"] == "failed" or found["status"] in ("failed", "blocked"):
        sys.exit(ExitCode.FAILED)
    is_in_doubt = found["coverage"]["missing"] or is_doubtful(found["evidence"])
    sys.exit(ExitCode.DEGRADED if is_in_doubt else ExitCode.OK)
