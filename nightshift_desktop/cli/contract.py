"""Working under a contract without the queue: `init`, `preflight`, `check`, `step` and `skill`.

They work in this process, so the app need not be running.
"""

import asyncio
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import click

from nightshift_desktop.bundled import resource
from nightshift_desktop.cli.client import own_service
from nightshift_desktop.cli.output import COLOURS, as_json, say, show_findings, show_json, warn
from nightshift_desktop.cli.terminal import here
from nightshift_desktop.contract.check_causes import checked, shown
from nightshift_desktop.contract.saving import make_branches_the_default
from nightshift_desktop.contract.words import coverage_in_words
from nightshift_desktop.errors import BadInput, ExitCode
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import unwritable


def _command_line(words: tuple[str, ...]) -> str:
    """Joins a program and its arguments into a command line. One word alone is already a line."""
    join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    return words[0] if len(words) == 1 else join(words)


@click.command()
@click.option("--branch", is_flag=True, help="Make branches the default for tasks in this project.")
@as_json
def init(as_json: bool, branch: bool = False) -> None:
    """Write a nightshift.toml here, to fill in."""
    path = Path(here(), "nightshift.toml")
    try:
        if branch:
            make_branches_the_default(path)
        else:
            with path.open("xb") as file:
                file.write(resource("nightshift.toml").read_bytes())
    except FileExistsError:
        raise BadInput(tr("{path} already exists.").format(path=path), tr("Edit it instead.")) from None
    except OSError as error:
        raise unwritable(path, error) from None
    if as_json:
        result, _ = asyncio.run(own_service().runs.preflight(path.parent))
        show_json({**result, "path": str(path)})
    elif branch:
        say(tr("Wrote {path}. Tasks added here now work on branches.").format(path=path))
    else:
        say(
            tr(
                "Wrote {path}. Put your tests under [[acceptance]] in it, then run `nightshift trust`."
            ).format(path=path)
        )


@click.command()
@as_json
def preflight(as_json: bool) -> None:
    """Look for problems in the contract and this folder, then open a run."""
    result, record = asyncio.run(own_service().runs.open(Path(here())))
    if as_json:
        show_json({**result, "runId": record and record.id})
    else:
        show_findings(result["findings"])
        say(f"\n{result['decision']}: {coverage_in_words(result['coverage'])}", COLOURS[result["decision"]])
        if record:
            message = tr("Run {id} is open. Every change here counts as its work until `brief --close`.")
            say(message.format(id=record.id))
    if result["decision"] == "refuse":
        sys.exit(ExitCode.REFUSED)
    sys.exit(ExitCode.DEGRADED if result["coverage"]["missing"] else ExitCode.OK)


@click.command(context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@click.argument("command", nargs=-1, required=True)
@as_json
def check(command: tuple[str, ...], as_json: bool) -> None:
    """Ask the guard whether it would allow a command here. Runs nothing."""
    verdict = asyncio.run(own_service().check(_command_line(command), here()))
    if as_json:
        show_json(verdict)
    else:
        say(f"{verdict['decision']} ({verdict['level']})", COLOURS[verdict["decision"]], bold=True)
        say(verdict["reason"])
    sys.exit(ExitCode.REFUSED if verdict["decision"] == "refuse" else ExitCode.OK)


@click.command(context_settings={"allow_interspersed_args": False})
@click.option("--verify", metavar="CHECK", help="A command that must pass afterwards.")
@click.argument("command", nargs=-1, required=True)
def step(verify: str | None, command: tuple[str, ...]) -> None:
    """Run a command under the contract, and roll it back if it fails."""
    # A caller's time limit ends a step as Ctrl-C does: in good order.
    for name in ("SIGTERM", "SIGHUP"):
        signal.signal(getattr(signal, name, signal.SIGTERM), signal.default_int_handler)
    result = own_service().runs.step(Path(here()), _command_line(command), verify)
    if result.verdict.decision == "warn":
        warn(result.verdict.reason)
    if result.rolled_back:
        exited = checked(_command_line(command), "failed", "", "exited", exitCode=result.exit_code)
        failure = shown(result.check or exited)
        say(failure["output"], err=True, nl=False)
        message = tr("`{run}` failed ({detail}), so the step was rolled back.")
        if result.rollback and result.rollback.get("partial"):
            from nightshift_desktop.workspaces.rollback_words import kept_blocks

            for block in kept_blocks(result.rollback):
                warn(block.text)
            message = tr("`{run}` failed ({detail}), and the step could only partly be rolled back.")
        warn(message.format(run=failure["run"], detail=failure["detail"]))
        sys.exit(ExitCode.FAILED)


@click.command()
def skill() -> None:
    """Print a SKILL.md that teaches an agent these commands."""
    click.echo(resource("SKILL.md").read_bytes(), nl=False)
