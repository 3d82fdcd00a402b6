"""The evening's commands: the forecast, routines, what a project suggests, and notices."""

import sys

import click

from nightshift_desktop.api import routes
from nightshift_desktop.api_types import AddressView, ProjectView, RoutineView
from nightshift_desktop.cli import client
from nightshift_desktop.cli.output import as_json, say, show_json
from nightshift_desktop.cli.paths import full_path
from nightshift_desktop.errors import ExitCode
from nightshift_desktop.forecast import words
from nightshift_desktop.routines.periods import every_in_words
from nightshift_desktop.text.language import tr

_LONGEST_URL = 5000


@click.command()
@as_json
def tonight(as_json: bool) -> None:
    """Say what will run tonight, when, for how much, and what would stop it."""
    night = client.call(routes.tonight)
    if as_json:
        return show_json(night)
    say(words.tonight_headline(night), bold=True)
    if night["tasks"]:
        say("  ·  ".join(words.costs_in_words(night)))
    if later := words.later_in_words(night):
        say(later, dim=True)
    if night["tasks"] and night["ready"]:
        say(words.readiness_in_words(night), "green")
    for finding in night["findings"]:
        say(f"- {finding['detail']}", "red" if finding["result"] == "error" else "yellow")
    return None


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
    """Go on from its next evening."""
    _show_routines(client.call(routes.resume_routine, id=routine_id), as_json)


@routines.command("remove")
@click.argument("routine_id", metavar="ID")
@as_json
def remove_routine(routine_id: str, as_json: bool) -> None:
    """End it. The tasks that it has made stay."""
    _show_routines(client.call(routes.remove_routine, id=routine_id), as_json)


@routines.command("edit")
@click.argument("routine_id", metavar="ID")
@click.argument("prompt", metavar="[TEXT]", required=False)
@click.option("--every", metavar="WHEN", help="night, weekday, week, or days such as mon,thu.")
@click.option("--check", multiple=True, metavar="CMD", help="Replaces its checks.")
@click.option("--max-cost", "maxCost", type=float, metavar="N", help="Its budget for each run.")
@click.option("--agent")
@click.option("--provider")
@click.option("--model")
@as_json
def edit_routine(routine_id: str, check: tuple[str, ...], as_json: bool, **changes: object) -> None:
    """Change it for its later runs. TEXT is a new prompt."""
    _show_routines(client.call(routes.edit_routine, id=routine_id, check=check or None, **changes), as_json)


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
    return say(tr("Start one with: nightshift add --chore lint --every night --branch"), dim=True)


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


@click.command()
@click.option("--cwd", metavar="FOLDER", default=".", help="The project.  [default: here]")
@click.option("--save", is_flag=True, help="Add the checks to its nightshift.toml.")
@click.option("--check", multiple=True, metavar="CMD", help="With --save: this, and not the suggested ones.")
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
    groups = {
        tr("In nightshift.toml, for every task:"): project["contractChecks"],
        tr("Remembered by the window:"): project["remembered"]["check"],
        tr("Suggested; --save adds them to nightshift.toml:"): project["suggestedChecks"],
    }
    for heading, commands in groups.items():
        if commands:
            say(heading, bold=True)
            say("\n".join(f"  {command}" for command in commands))
    if not any(groups.values()):
        say(tr("This folder has no checks, and its files suggest none. Add one with --save --check CMD."))


@click.group()
def notify() -> None:
    """Send notices to a phone or a chat."""


@notify.command("add")
@click.argument("url", default="-")
@as_json
def add_address(url: str, as_json: bool) -> None:
    """Keep an Apprise URL in the keyring. Leave it out to be asked, and spare your shell's history."""
    if url == "-":
        url = click.prompt("URL", hide_input=True) if sys.stdin.isatty() else sys.stdin.read(_LONGEST_URL)
    _show_addresses(client.call(routes.add_address, url=url), as_json)
    if not as_json:
        say(tr("It is stored. `nightshift notify test` sends a notice."))


@notify.command("list")
@as_json
def list_addresses(as_json: bool) -> None:
    """Show where notices go, without the URLs."""
    _show_addresses(client.call(routes.addresses), as_json)


@notify.command("remove")
@click.argument("address", metavar="[ID]", default="")
@as_json
def remove_address(address: str, as_json: bool) -> None:
    """Delete an address, given its id or its URL."""
    _show_addresses(client.call(routes.remove_address, id=address), as_json)


@notify.command("test")
@as_json
def test_addresses(as_json: bool) -> None:
    """Send a notice to every address. Exits with 1 unless all took it."""
    addresses = client.call(routes.test_addresses)
    _show_addresses(addresses, as_json)
    sys.exit(ExitCode.OK if all(one["outcome"] == "ok" for one in addresses) else ExitCode.FAILED)


@notify.command("deliver", hidden=True)
def deliver_notice() -> None:
    """The short-lived process in which Apprise runs."""
    from nightshift_desktop.notices.sender import deliver

    deliver()


def _show_addresses(addresses: list[AddressView], as_json: bool) -> None:
    if as_json:
        return show_json(addresses)
    if not addresses:
        say(tr("Notices are off. Turn them on with: nightshift notify add URL"))
    for address in addresses:
        say(f"{address['id']}  ", bold=True, nl=False)
        say(words.address_in_words(address), {None: None, "ok": "green"}.get(address["outcome"], "red"))
    return None
