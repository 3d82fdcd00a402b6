"""The morning's decisions: accepting, discarding and publishing a task's work."""

import os
import sys
import time
from collections.abc import Sequence
from itertools import zip_longest

import click

from nightshift_desktop.api import routes
from nightshift_desktop.api_types import DecisionView, PullRequestView, TogetherView
from nightshift_desktop.cli import client
from nightshift_desktop.cli.completion import files, task_ids
from nightshift_desktop.cli.output import as_json, say, show_json, show_task, warn
from nightshift_desktop.cli.paths import here
from nightshift_desktop.errors import BadInput, ExitCode
from nightshift_desktop.review.joint_check_words import held_back_in_words, troubles_in_words
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import headline

_LOOK_AGAIN_S = 0.25
_SHOWN_LINES = 20

one_task = click.argument("task_id", metavar="ID", shell_complete=task_ids)


@click.command()
@click.argument("ids", metavar="[ID]...", nargs=-1, shell_complete=task_ids)
@click.option("--all", "everything", is_flag=True, help="All that passed together in this repository.")
@click.option("--squash", is_flag=True, help="One commit for each task.")
@as_json
def accept(ids: tuple[str, ...], everything: bool, squash: bool, as_json: bool) -> None:
    """Land a task's branch on its base, or keep what it did in place."""
    if bool(ids) == everything:
        raise BadInput(tr("Say which tasks to accept."), tr("Give their ids, or --all."))
    joints = []
    if ids:
        decisions = client.call(routes.accept, task_ids=list(ids), squash=squash)
    else:
        joints = _together(again=False, quietly=as_json)
        decisions = client.call(routes.accept, all=True, cwd=here(), squash=squash)
    for joint in () if as_json else joints:
        _show_troubles(joint)
    if not decisions and not as_json:
        say(tr("No branch here is ready to accept."))
    _report(decisions, as_json)


@click.command()
@click.argument("ids", metavar="ID...", nargs=-1, required=True, shell_complete=task_ids)
@as_json
def discard(ids: tuple[str, ...], as_json: bool) -> None:
    """Drop a task's branch, or roll back what it did in place."""
    _report(client.call(routes.discard, task_ids=list(ids)), as_json)


@click.command()
@one_task
@as_json
def restore(task_id: str, as_json: bool) -> None:
    """Bring back work that was discarded."""
    _report([client.call(routes.restore, task_id)], as_json)


@click.command()
@one_task
@as_json
def update(task_id: str, as_json: bool) -> None:
    """Have a task's agent bring its branch up to date, and resolve the conflicts."""
    show_task(client.call(routes.update, task_id), as_json)


@click.command("leave-out")
@one_task
@click.argument("paths", metavar="[FILE]...", nargs=-1, shell_complete=files)
@as_json
def leave_out(task_id: str, paths: tuple[str, ...], as_json: bool) -> None:
    """Leave files out of what is accepted, named as `diff` names them. With none, put them all back."""
    named = [os.path.normpath(path).replace(os.sep, "/") for path in paths]
    task = client.call(routes.leave_out, task_id, paths=named)
    show_task(task, as_json)
    if as_json:
        return
    left_out = ", ".join(task["delivery"].get("leftOut", ()))
    lines = [tr("Left out: {files}").format(files=left_out) if left_out else tr("No file is left out.")]
    if task["status"] == "done" and task["verdict"] == "unverified" and task["contract"]["acceptance"]:
        lines.append(tr("It is unverified until its checks have run on what is left."))
    for line in lines:
        say(f"{'':10}{line}", dim=True)


@click.command()
@click.option("--again", is_flag=True, help="Run the checks again, though nothing has changed.")
@as_json
def together(again: bool, as_json: bool) -> None:
    """Show whether this repository's branches merge, and pass their checks together."""
    found = _together(again, quietly=as_json)
    if as_json:
        show_json(found)
    elif not found:
        say(tr("No branch here is ready to accept."))
    for one in () if as_json else found:
        show_together(one)
    is_troubled = any(one["conflicts"] or one["broken"] or one["heldBack"] or one["problem"] for one in found)
    sys.exit(ExitCode.FAILED if is_troubled else ExitCode.OK)


@click.command()
@one_task
@click.option("--yes", is_flag=True, help="Publish without asking.")
@as_json
def pr(task_id: str, yes: bool, as_json: bool) -> None:
    """Push a task's branch and open a draft pull request. Shows what it will publish first."""
    request = client.call(routes.pr, task_id)
    if not as_json:
        _show_publication(request)
    if not yes and not as_json and sys.stdin.isatty():
        yes = click.confirm(tr("Publish this?"))
    if yes:
        request = client.call(routes.pr, request["id"], yes=True)
    if as_json:
        show_json(request)
    else:
        _show_outcome(request)
    sys.exit(ExitCode.OK if yes else ExitCode.NEEDS_YES)


def _together(again: bool, quietly: bool) -> list[TogetherView]:
    """Waits for the checks, which may take longer than one request may."""
    found = client.call(routes.together, cwd=here(), again=again)
    if not quietly and any(one["verdict"] is None for one in found):
        say(tr("Running the checks on the merged branches…"), dim=True, err=True)
    while any(one["verdict"] is None for one in found):
        time.sleep(_LOOK_AGAIN_S)
        found = client.call(routes.together, cwd=here())
    return found


def _report(decisions: Sequence[DecisionView], as_json: bool) -> None:
    if as_json:
        show_json(decisions)
    else:
        for decision, following in zip_longest(decisions, decisions[1:]):
            _show_decision(decision)
            # A cause that stopped several in a row is said once, below the last of them.
            is_shared = following and not following["ok"] and following["reason"] == decision["reason"]
            if decision["reason"] and not is_shared:
                say(f"{'':10}{decision['reason']}")
            if decision["warning"]:
                say(f"{'':10}{decision['warning']}", "yellow")
        for command in _undo_commands(decisions):
            say(tr("To undo: {command}").format(command=command), dim=True)
    sys.exit(ExitCode.OK if all(one["ok"] for one in decisions) else ExitCode.FAILED)


def _undo_commands(decisions: Sequence[DecisionView]) -> list[str]:
    """One for each discarded task, and one for each base, where the first landing's undoes them all."""
    commands: dict[str, str] = {}
    for decision in decisions:
        if command := decision["undo"]:
            # A landing's command names the place, and then the commit to go back to.
            place = command.rpartition(" ")[0] if decision["review"] == "accepted" else command
            commands.setdefault(place, command)
    return list(commands.values())


def _show_decision(decision: DecisionView) -> None:
    say(f"{decision['id']}  ", bold=True, nl=False)
    say(_outcome(decision), "green" if decision["ok"] else "red", nl=False)
    say(f"  {decision['title']}")


def _outcome(decision: DecisionView) -> str:
    if not decision["ok"]:
        return tr("Not done")
    if decision["review"] == "accepted":
        return tr("Landed on {base}").format(base=decision["base"]) if decision["commit"] else tr("Accepted")
    return tr("Discarded") if decision["review"] == "discarded" else tr("Restored")


def show_together(joint: TogetherView) -> None:
    say(tr("{folder}, on {base}").format(folder=joint["folder"], base=joint["base"]), bold=True)
    if joint["problem"]:
        warn(joint["problem"])
    elif joint["verdict"] == "unverified":
        say(tr("Merge cleanly, but have no checks: {count}").format(count=len(joint["tasks"])), "yellow")
    elif joint["tasks"]:
        say(tr("Merge cleanly and pass together: {count}").format(count=len(joint["tasks"])), "green")
    for task_id in joint["tasks"]:
        say(f"  {task_id}  {joint['titles'][task_id]}")
    _show_troubles(joint)


def _show_troubles(joint: TogetherView) -> None:
    for task_id, trouble in troubles_in_words(joint).items():
        say(f"{task_id}  {trouble}", "yellow")
        say(f"  nightshift update {task_id}", dim=True)
    for task_id, trouble in held_back_in_words(joint).items():
        say(f"{task_id}  {trouble}", "yellow")


def _show_publication(request: PullRequestView) -> None:
    heading = tr("{branch} goes to {address}, for a draft pull request into {base}.")
    say(heading.format(**request), bold=True)
    for title, lines in ((tr("Commits"), request["commits"]), (tr("Files"), request["files"])):
        say(f"\n{title} ({len(lines)})", bold=True)
        for line in lines[:_SHOWN_LINES] + ["…"] * (len(lines) > _SHOWN_LINES):
            say(f"  {headline(line, 200)}")
    say(f"\n{request['title']}", bold=True)
    say(f"{request['body']}\n")


def _show_outcome(request: PullRequestView) -> None:
    if request["problem"]:
        warn(request["problem"])
    if not request["pushed"]:
        warn(tr("Nothing was published. To publish it, add --yes."))
    elif request["opened"]:
        say(tr("The pull request is at {url}").format(url=request["url"]), "green")
    elif request["url"]:
        say(tr("Pushed. Open the pull request at {url}").format(url=request["url"]), "green")
    else:
        say(tr("Pushed."), "green")
