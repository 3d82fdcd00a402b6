"""`note`: standing notes for a project's agents."""

import textwrap

import click

from nightshift_desktop.api import routes
from nightshift_desktop.cli import client
from nightshift_desktop.cli.output import as_json, say, show_json
from nightshift_desktop.cli.terminal import full_path
from nightshift_desktop.errors import BadInput
from nightshift_desktop.text.language import tr


@click.command()
@click.argument("text", required=False)
@click.option("--list", "lists", is_flag=True, help="Show the notes, with their numbers.")
@click.option("--remove", "number", type=int, metavar="N", help="Remove that note.")
@click.option("--cwd", metavar="FOLDER", default=".", help="The project.  [default: here]")
@as_json
def note(text: str | None, lists: bool, number: int | None, cwd: str, as_json: bool) -> None:
    """Add a note that every later task in this project is given."""
    if [text is not None, lists, number is not None].count(True) > 1:
        raise BadInput(tr("Give a note, --list or --remove, and only one of them."))
    if text is not None:
        view = client.call(routes.add_note, cwd=full_path(cwd), text=text)
    elif number is not None:
        view = client.call(routes.remove_note, cwd=full_path(cwd), number=number)
    else:
        view = client.call(routes.notes, cwd=full_path(cwd))
    if as_json:
        show_json(view)
        return
    heading = tr("Notes for {project}") if view["notes"] else tr("{project} has no notes.")
    say(heading.format(project=view["project"]), bold=bool(view["notes"]))
    for place, one in enumerate(view["notes"], 1):
        say(f"{place:>3}  {textwrap.indent(one, ' ' * 5).lstrip()}")
