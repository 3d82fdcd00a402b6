"""The contract's commands. They work in this process, so the app need not be running."""

import asyncio
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import click

from nightshift_desktop.api_types import RollbackPlan
from nightshift_desktop.bundled import resource
from nightshift_desktop.cli.client import own_service
from nightshift_desktop.cli.completion import task_ids
from nightshift_desktop.cli.diff import page, patch_lines, stat_lines
from nightshift_desktop.cli.output import COLOURS, as_json, say, show_findings, show_json, warn
from nightshift_desktop.cli.paths import here
from nightshift_desktop.contract.check_causes import checked, shown
from nightshift_desktop.errors import BadInput, ExitCode
from nightshift_desktop.git.patch_stats import file_stats
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import printable, unwritable
from nightshift_desktop.text.wording import coverage_in_words, plan_in_words

task_or_folder = click.argument("run_id", metavar="[ID]", required=False, shell_complete=task_ids)


def _command_line(words: tuple[str, ...]) -> str:
    """One word is a whole command line. Several are a program and its arguments, and stay so."""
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
            from nightshift_desktop.workspaces.branch.init import make_branches_the_default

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
        say(tr("Wrote {path}. Fill it in, then run `nightshift preflight`.").format(path=path))


@click.command()
@as_json
def preflight(as_json: bool) -> None:
    """Check the contract and this folder, and open a run under it."""
    result, record = asyncio.run(own_service().runs.open(Path(here())))
    if as_json:
        show_json({**result, "runId": record and record.id})
    else:
        show_findings(result["findings"])
        say(f"\n{result['decision']}: {coverage_in_words(result['coverage'])}", COLOURS[result["decision"]])
        if record:
            say(tr("Run {id} is open. It owns every change here until `brief --close`.").format(id=record.id))
    if result["decision"] == "refuse":
        sys.exit(ExitCode.REFUSED)
    sys.exit(ExitCode.DEGRADED if result["coverage"]["missing"] else ExitCode.OK)


@click.command(context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@click.argument("command", nargs=-1, required=True)
@as_json
def check(command: tuple[str, ...], as_json: bool) -> None:
    """Ask what the guard would say to a command here. Runs nothing."""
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
    """Run a command under the contract. Guard, snapshot, run, verify, and roll back on failure."""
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
            from nightshift_desktop.review.rollback_words import kept_blocks

            for block in kept_blocks(result.rollback):
                warn(block.text)
            message = tr("`{run}` failed ({detail}), and the step could only partly be rolled back.")
        warn(message.format(run=failure["run"], detail=failure["detail"]))
        sys.exit(ExitCode.FAILED)


@click.command()
@task_or_folder
@click.option("--close", is_flag=True, help="Run acceptance, and end this folder's run.")
@click.option("--format", "form", type=click.Choice(["text", "md", "html", "json"], case_sensitive=False))
@as_json
def brief(run_id: str | None, close: bool, form: str | None, as_json: bool) -> None:
    """Show the morning brief of a task, or of this folder's run."""
    from nightshift_desktop.review.brief_words import brief_blocks
    from nightshift_desktop.text.document import render

    found = asyncio.run(own_service().brief(run_id, here(), close))
    if as_json or form == "json":
        show_json(found)
    else:
        click.echo(render(brief_blocks(found), form or "text"), nl=False)
    if found["verdict"] == "failed" or found["status"] in ("failed", "blocked"):
        sys.exit(ExitCode.FAILED)
    sys.exit(ExitCode.DEGRADED if found["coverage"]["missing"] else ExitCode.OK)


@click.command()
@task_or_folder
@click.option("--since", metavar="COMMIT", help="On a branch: only what came after this commit.")
@click.option("--stat", is_flag=True, help="Only how many lines each file gained and lost.")
@click.option("--new", is_flag=True, help="Only what it changed since you last replied or retried.")
@click.option("--color/--no-color", "colour", default=None, help="[default: in a terminal]")
@click.option("--no-pager", is_flag=True, help="Print it all at once, however long it is.")
@as_json
def diff(
    run_id: str | None,
    as_json: bool,
    stat: bool = False,
    colour: bool | None = None,
    no_pager: bool = False,
    since: str | None = None,
    new: bool = False,
) -> None:
    """Show what a task, or this folder's run, changed."""
    from nightshift_desktop.review.rollback_words import diff_notes

    found = asyncio.run(own_service().diff(run_id, here(), "look" if new else since))
    lines = [click.style(printable(note.text), "yellow") for note in diff_notes(found)]
    if lines and found["changes"]:
        lines.append("")
    if found["changes"]:
        lines += stat_lines(file_stats(found)) if stat else patch_lines(found)
    if as_json:
        show_json({**found, "stat": file_stats(found)} if stat else found)
    elif lines:
        page(lines, colour, pager=not no_pager)
    else:
        say(tr("Nothing was changed."))


@click.command()
@task_or_folder
@click.option("--to", metavar="SNAPSHOT", help="One that the brief lists.  [default: the start]")
@click.option("--yes", is_flag=True, help="Carry the plan out.")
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
    from nightshift_desktop.review.rollback_words import kept_blocks

    if plan["steps"]:
        say("\n".join(plan_in_words(plan | {"conflicts": []})))
    else:
        say(tr("Nothing can be undone.") if plan.get("partial") else tr("There is nothing to undo."))
    for block in kept_blocks(plan):
        say(block.text, "yellow")
    if plan.get("overwritable"):
        warn(tr("What someone else may have changed is left alone. To undo that as well, add --overwrite."))
    if plan["steps"] and plan["done"] and plan.get("partial"):
        message = tr("Partly rolled back. To undo that: nightshift rollback {id} --to {undo} --yes")
        say(message.format(**plan), "yellow")
    elif plan["steps"] and plan["done"]:
        message = tr("Rolled back. To undo that: nightshift rollback {id} --to {undo} --yes")
        say(message.format(**plan), "green")
    elif plan["steps"]:
        say(tr("Nothing was changed. To carry this out, add --yes."), "yellow")


@click.command()
def skill() -> None:
    """Print a SKILL.md that teaches an agent these commands."""
    click.echo(resource("SKILL.md").read_bytes(), nl=False)
