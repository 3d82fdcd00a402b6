"""`routines`: listing and changing them."""

from typing import Any

import click

from nightshift_desktop.api import routes
from nightshift_desktop.api_types import RoutineView
from nightshift_desktop.cli import client
from nightshift_desktop.cli.add import TakingLists, add
from nightshift_desktop.cli.edit import changed_fields, ids_and_text
from nightshift_desktop.cli.output import as_json, say, show_json
from nightshift_desktop.routines import words
from nightshift_desktop.routines.periods import every_in_words
from nightshift_desktop.text.language import tr

_ONLY_FOR_THE_FIRST_RUN = ("text", "each", "chore", "session", "notBefore", "after", "withChanges")


@click.group(invoke_without_command=True)
@as_json
@click.pass_context
def routines(context: click.Context, as_json: bool) -> None:
    """List the routines that `add --every` made, or change one."""
    if context.invoked_subcommand is None:
        _show_routines(client.call(routes.routines), as_json)


@routines.command("pause")
@click.argument("routine_id", metavar="ID")
@as_json
def pause_routine(routine_id: str, as_json: bool) -> None:
    """Queue no more of its tasks until it is resumed."""
    _show_routines(client.call(routes.pause_routine, id=routine_id), as_json)


@routines.command("resume")
@click.argument("routine_id", metavar="ID")
@as_json
def resume_routine(routine_id: str, as_json: bool) -> None:
    """Resume it from its next evening."""
    _show_routines(client.call(routes.resume_routine, id=routine_id), as_json)


@routines.command("remove")
@click.argument("routine_id", metavar="ID")
@as_json
def remove_routine(routine_id: str, as_json: bool) -> None:
    """Delete it. The tasks that it has made stay."""
    _show_routines(client.call(routes.remove_routine, id=routine_id), as_json)


@routines.command("edit", cls=TakingLists)
@click.argument("routine_id", metavar="ID...")
@click.argument("typed", metavar="[TEXT]", nargs=-1)
def edit_routine(routine_id: str, typed: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Change routines for their later runs, with add's options. TEXT is a new prompt."""
    found = client.call(routes.routines)
    more_ids, text = ids_and_text(typed, lambda word: any(one["id"].startswith(word) for one in found))
    fields = changed_fields(text, options)
    for one in (routine_id, *more_ids):
        found = client.call(routes.edit_routine, id=one, **fields)
    _show_routines(found, as_json)


edit_routine.params += [option for option in add.params if option.name not in _ONLY_FOR_THE_FIRST_RUN]


@routines.command("chores")
@as_json
def list_chores(as_json: bool) -> None:
    """List the ready-made chores that `add --chore` takes."""
    chores = client.call(routes.chores)
    if as_json:
        return show_json(chores)
    for chore in chores:
        say(f"{chore['name']:14}", bold=True, nl=False)
        say(f"{chore['title']}  ·  {every_in_words(chore['every'])}")
    return say(tr("Start one with: nightshift add --chore lint --every night"), dim=True)


def _show_routines(found: list[RoutineView], as_json: bool) -> None:
    if as_json:
        return show_json(found)
    if not found:
        say(tr('No routines. Start one with: nightshift add "what to do" --every night'))
    for routine in found:
        say(f"{routine['id']}  ", bold=True, nl=False)
        say(routine["title"])
        facts = filter(None, [routine["folder"], *words.routine_in_words(routine)])
        say(f"{'':10}{'  ·  '.join(facts)}", dim=True)
        if skipped := words.skipped_in_words(routine):
            say(f"{'':10}{skipped}", "yellow")
    return None
