"""The morning's decisions: accepting and discarding a task's work."""

import os
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import zip_longest

import click

from nightshift_desktop.api import routes
from nightshift_desktop.api_types import DecisionView, TogetherView
from nightshift_desktop.cli import client
from nightshift_desktop.cli.completion import files, task_ids
from nightshift_desktop.cli.output import as_json, say, show_json, show_task
from nightshift_desktop.cli.terminal import here
from nightshift_desktop.errors import BadInput, ExitCode
from nightshift_desktop.review import decision_words as words
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import duration

_LOOK_AGAIN_S = 0.25
_PROGRESS_AFTER_S = 2
_PROGRESS_EVERY_S = 30
_INDENT = " " * 10

one_task = click.argument("task_id", metavar="ID", shell_complete=task_ids)
some_tasks = click.argument("ids", metavar="ID...", nargs=-1, required=True, shell_complete=task_ids)
dry_run = click.option("--dry-run", is_flag=True, help="Only show what would happen.")


@click.command()
@click.argument("ids", metavar="[ID]...", nargs=-1, shell_complete=task_ids)
@click.option("--all", "everything", is_flag=True, help="Every task here that passed the joint check.")
@click.option("--squash", is_flag=True, help="One commit for each task.")
@click.option("--force", is_flag=True, help="Merge it even if a check then fails on the base.")
@dry_run
@as_json
def accept(
    ids: tuple[str, ...], everything: bool, squash: bool, force: bool, dry_run: bool, as_json: bool
) -> None:
    """Merge a task's branch into its base, or keep what it did in place."""
    if bool(ids) == everything:
        raise BadInput(tr("Say which tasks to accept."), tr("Give their ids, or --all."))
    with progress():
        joints = _together(again=False) if everything and not force else []
        decisions = client.call(
            routes.accept,
            task_ids=list(ids) or None,
            all=everything,
            cwd=here() if everything else None,
            squash=squash,
            force=force,
            dry_run=dry_run,
        )
    for joint in () if as_json else joints:
        _show_troubles(joint)
    if not decisions and not as_json:
        say(tr("No branch here is ready to accept."))
    _report(decisions, as_json, dry_run)


@click.command()
@some_tasks
@dry_run
@as_json
def undo(ids: tuple[str, ...], dry_run: bool, as_json: bool) -> None:
    """Undo an accept. Later commits stay, and nothing that was pushed is rewritten."""
    _report(client.call(routes.undo, task_ids=list(ids), dry_run=dry_run), as_json, dry_run)


@click.command()
@some_tasks
@dry_run
@as_json
def discard(ids: tuple[str, ...], dry_run: bool, as_json: bool) -> None:
    """Drop a task's branch, or roll back what it did in place."""
    _report(client.call(routes.discard, task_ids=list(ids), dry_run=dry_run), as_json, dry_run)


@click.command()
@one_task
@as_json
def restore(task_id: str, as_json: bool) -> None:
    """Restore work that was discarded."""
    _report([client.call(routes.restore, task_id)], as_json)


@click.command()
@one_task
@as_json
def update(task_id: str, as_json: bool) -> None:
    """Have a task's agent update its branch to the base, and resolve the conflicts."""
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
    has_lapsed = task["verdict"] == "unverified" and task["evidence"] is None
    if task["status"] == "done" and has_lapsed and task["contract"]["acceptance"]:
        lines.append(tr("Its checks have not yet run on the remaining files."))
    for line in lines:
        say(_INDENT + line, dim=True)


@click.command()
@click.option("--again", is_flag=True, help="Run the checks again, even if nothing has changed.")
@as_json
def together(again: bool, as_json: bool) -> None:
    """Run the joint check: merge the finished branches in a copy, and run their checks."""
    with progress():
        found = _together(again)
    if as_json:
        show_json(found)
    elif not found:
        say(tr("No branch here is ready to accept."))
    for one in () if as_json else found:
        show_together(one)
    is_troubled = any(one["conflicts"] or one["broken"] or one["heldBack"] or one["problem"] for one in found)
    sys.exit(ExitCode.FAILED if is_troubled else ExitCode.OK)


def show_together(joint: TogetherView) -> None:
    say(tr("{folder}, on {base}").format(folder=joint["folder"], base=joint["base"]), bold=True)
    sentence, tone = words.together_in_words(joint)
    say(sentence, {"good": "green", "warn": "yellow"}.get(tone))
    for task_id in words.landable(joint):
        say(f"  {task_id}  {joint['titles'][task_id]}")
    _show_troubles(joint)


def _together(again: bool) -> list[TogetherView]:
    """Asks for the joint check, and waits for its verdict."""
    found = client.call(routes.together, cwd=here(), again=again)
    while any(one["verdict"] is None for one in found):
        time.sleep(_LOOK_AGAIN_S)
        found = client.call(routes.together, cwd=here())
    return found


@contextmanager
def progress() -> Iterator[None]:
    """Says on standard error, now and then, that the command is still at work."""
    done = threading.Event()
    began = time.monotonic()

    def report() -> None:
        wait_s = _PROGRESS_AFTER_S
        while not done.wait(wait_s):
            message = tr("Merging, and running any checks that are needed… {time}")
            say(message.format(time=duration(time.monotonic() - began)), dim=True, err=True)
            wait_s = _PROGRESS_EVERY_S

    threading.Thread(target=report, daemon=True).start()
    try:
        yield
    finally:
        done.set()


def _report(decisions: Sequence[DecisionView], as_json: bool, dry_run: bool = False) -> None:
    if as_json:
        show_json(decisions)
    else:
        for decision, following in zip_longest(decisions, decisions[1:]):
            _show_decision(decision, following, dry_run)
        for command in () if dry_run else words.undo_commands(decisions):
            say(tr("To undo: {command}").format(command=command), dim=True)
    sys.exit(ExitCode.OK if all(one["ok"] for one in decisions) else ExitCode.FAILED)


def _show_decision(decision: DecisionView, following: DecisionView | None, dry_run: bool) -> None:
    say(f"{decision['id']}  ", bold=True, nl=False)
    say(words.outcome_in_words(decision, dry_run), "green" if decision["ok"] else "red", nl=False)
    say(f"  {decision['title']}")
    if files := words.files_in_words(decision):
        say(_INDENT + files, dim=True)
    # A cause that stopped several in a row is said once, below the last of them.
    is_shared = following and not following["ok"] and following["reason"] == decision["reason"]
    if decision["reason"] and not is_shared:
        say(_INDENT + decision["reason"])
    if decision["warning"]:
        say(_INDENT + decision["warning"], "yellow")


def _show_troubles(joint: TogetherView) -> None:
    for task_id, trouble in words.troubles_in_words(joint).items():
        say(f"{task_id}  {trouble}", "yellow")
        if task_id not in joint["needsEdits"]:
            say(f"  nightshift update {task_id}", dim=True)
    for task_id, trouble in words.held_back_in_words(joint).items():
        say(f"{task_id}  {trouble}", "yellow")
