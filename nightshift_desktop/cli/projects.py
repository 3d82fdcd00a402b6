"""`checks`: what a project has, remembers and suggests."""

import click

from nightshift_desktop.api import routes
from nightshift_desktop.api_types import ProjectView
from nightshift_desktop.cli import client
from nightshift_desktop.cli.output import as_json, say, show_json, warn
from nightshift_desktop.cli.terminal import full_path
from nightshift_desktop.text.language import tr


@click.command()
@click.option("--cwd", metavar="FOLDER", default=".", help="The project.  [default: here]")
@click.option("--save", is_flag=True, help="Add the checks to its nightshift.toml.")
@click.option(
    "--check",
    multiple=True,
    metavar="CMD",
    help="With --save: save this command instead of the suggested ones.",
)
@as_json
def checks(cwd: str, save: bool, check: tuple[str, ...], as_json: bool) -> None:
    """Show this project's checks, and suggest more from its files."""
    if check and not save:
        raise click.UsageError("--check goes with --save.")
    project = client.call(routes.project, cwd=full_path(cwd))
    if save:
        project = client.call(
            routes.save_project, cwd=project["folder"], check=list(check) or project["suggestedChecks"]
        )
    return show_json(project) if as_json else _show_checks(project)


def _show_checks(project: ProjectView) -> None:
    remembered = project["remembered"]["check"]
    groups = {
        tr("In nightshift.toml, for every task:"): project["contractChecks"],
        tr("Last used in the window, and given to an agent's task that has no check:"): remembered,
        tr("Suggested; --save adds them to nightshift.toml:"): project["suggestedChecks"],
    }
    for heading, commands in groups.items():
        if commands:
            say(heading, bold=True)
            say("\n".join(f"  {command}" for command in commands))
    if not any(groups.values()):
        say(tr("This folder has no checks, and its files suggest none. Add one with --save --check CMD."))
    for warning in project["contractWarnings"]:
        warn(warning)
