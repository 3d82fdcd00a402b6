"""The sandbox: `sandbox`, `sandbox agree` and `allow`."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

import click

from nightshift_desktop.api import routes
from nightshift_desktop.cli import client
from nightshift_desktop.cli.output import as_json, say, show_json, show_task
from nightshift_desktop.errors import BadInput
from nightshift_desktop.sandbox.words import openings_in_words, status_in_words
from nightshift_desktop.text.language import tr

if TYPE_CHECKING:
    from nightshift_desktop.api_types import OpeningsView, SandboxView


@click.group(invoke_without_command=True)
@as_json
@click.pass_context
def sandbox(context: click.Context, as_json: bool) -> None:
    """Show what the sandbox enforces on this computer, and what you have allowed."""
    if context.invoked_subcommand is None:
        _show_status(client.call(routes.sandbox), as_json)


@sandbox.command()
@click.option("--revoke", is_flag=True, help="Withdraw your agreement.")
@as_json
def agree(revoke: bool, as_json: bool) -> None:
    """Agree to run tasks without the protections that this computer lacks."""
    _show_status(client.call(routes.agree_to_sandbox, revoke=revoke), as_json)


@click.command()
@click.argument("things", metavar="HOST|PORT|PATH...", nargs=-1)
@click.option(
    "--task", "task_id", metavar="ID", help="Allow what the sandbox refused this task, and run it again."
)
@click.option("--write", is_flag=True, help="Let tasks change the path too, and not only read it.")
@click.option("--revoke", is_flag=True, help="Stop allowing it.")
@click.option("--cwd", default=".", metavar="FOLDER", help="The project.  [default: here]")
@as_json
def allow(
    things: tuple[str, ...], task_id: str | None, write: bool, revoke: bool, cwd: str, as_json: bool
) -> None:
    """Let this project's tasks use a host, a local port or a path."""
    if bool(things) == bool(task_id) or (task_id and (write or revoke)):
        raise BadInput(tr("Name a host, a port or a path, or give --task."))
    if task_id:
        show_task(client.call(routes.allow_denied, task_id=task_id), as_json)
        return
    opened = client.call(
        routes.allow, things=list(map(_spelled_out, things)), cwd=_full(cwd), write=write, revoke=revoke
    )
    if as_json:
        show_json(opened)
    elif openings_in_words(opened):
        _show_openings(opened)
    else:
        say(tr("Nothing extra is allowed in {project}.").format(project=opened["project"]))


def _spelled_out(thing: str) -> str:
    """A path in full, and anything else as it is. The name of a file here, like data.db, is a path."""
    looks_like_path = thing.startswith(("~", ".", "/", os.sep)) or os.path.isabs(thing)
    return _full(thing) if looks_like_path or (os.path.exists(thing) and not thing.isdigit()) else thing


def _full(path: str) -> str:
    return os.path.abspath(os.path.expanduser(path))


def _show_status(status: SandboxView, as_json: bool) -> None:
    if as_json:
        show_json(status)
        return
    for line in status_in_words(status):
        say(line, "yellow" if status["missing"] or not status["enabled"] else "green")
    if status["needsAgreement"]:
        say(tr("To agree, run `nightshift sandbox agree`."))
    for opened in filter(openings_in_words, status["opened"]):
        say()
        _show_openings(opened)


def _show_openings(opened: OpeningsView) -> None:
    project = opened["project"]
    say(
        tr("Allowed in {project}").format(project=project) if project else tr("Allowed everywhere"), bold=True
    )
    for line in openings_in_words(opened).values():
        say(f"  {line}")
