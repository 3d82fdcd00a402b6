"""`trust`: consent to what a project's nightshift.toml runs and loosens."""

import textwrap

import click

from nightshift_desktop.api import routes
from nightshift_desktop.cli import client
from nightshift_desktop.cli.output import as_json, say, show_json
from nightshift_desktop.cli.terminal import full_path
from nightshift_desktop.contract.words import term_blocks
from nightshift_desktop.text.language import tr


@click.command()
@click.option("--cwd", metavar="FOLDER", default=".", help="The project.  [default: here]")
@click.option("--show", is_flag=True, help="Only show what it asks for.")
@click.option("--revoke", is_flag=True, help="Stop trusting it.")
@as_json
def trust(cwd: str, show: bool, revoke: bool, as_json: bool) -> None:
    """Trust this project's nightshift.toml and .mcp.json, as they are now."""
    if show and revoke:
        raise click.UsageError("Give --show or --revoke, not both.")
    if show:
        view = client.call(routes.trust_of, cwd=full_path(cwd))
    else:
        view = client.call(routes.trust, cwd=full_path(cwd), revoke=revoke)
    if as_json:
        show_json(view)
        return
    say(view["file"] or view["project"], bold=True)
    for block in term_blocks(view):
        say(textwrap.indent(block.text, "  ") if block.kind == "code" else block.text)
    if view["trusted"]:
        say(
            tr("Trusted, until any of this changes. To stop trusting it, run `nightshift trust --revoke`."),
            "green",
        )
    elif revoke:
        say(tr("No longer trusted. Tasks and routines that were already added are not affected."), "yellow")
    elif view["runs"] or view["loosens"]:
        say(tr("Not trusted. To allow this, run `nightshift trust`."), "yellow")
