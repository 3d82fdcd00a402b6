"""`try`: a shell, or one command, in a ready copy of a task's work."""

import os
import signal
import subprocess
import sys

import click

from nightshift_desktop.api import routes
from nightshift_desktop.api_types import TryView
from nightshift_desktop.cli import client
from nightshift_desktop.cli.completion import task_ids
from nightshift_desktop.cli.output import as_json, say, show_json, show_task, warn
from nightshift_desktop.cli.review import progress
from nightshift_desktop.cli.terminal import here
from nightshift_desktop.errors import BadInput
from nightshift_desktop.git.program import without_git_locations
from nightshift_desktop.review.decision_words import trying_in_words
from nightshift_desktop.system.environment import child_environment
from nightshift_desktop.system.find_program import find_program, startable
from nightshift_desktop.system.terminal_variables import toolchain_variables
from nightshift_desktop.text.language import tr


@click.command("try")
@click.argument("words", metavar="ID|--all [-- COMMAND...]", nargs=-1, shell_complete=task_ids)
@click.option(
    "--all", "everything", is_flag=True, help="Every task in this repository that passes the joint check."
)
@as_json
def try_work(words: tuple[str, ...], everything: bool, as_json: bool) -> None:
    """Open a shell, or run a command, in a copy of a task's work. It runs outside the sandbox."""
    if not words and not everything:
        raise BadInput(tr("Say which work to try."), tr("Give a task's id, or --all."))
    task_id = None if everything else words[0]
    command = list(words if everything else words[1:])
    if as_json and command:
        raise BadInput(
            tr("--json only makes the copy and describes it."), tr("Leave out the command, or --json.")
        )
    own = without_git_locations(child_environment())
    toolchains = toolchain_variables(own) | {"PATH": os.environ.get("PATH", "")}
    with progress():
        view = client.call(
            routes.try_work, task_id, all=everything, cwd=here() if everything else None, variables=toolchains
        )
    if as_json:
        show_json(view)
        return
    say(view["folder"], bold=True, err=True)
    say(trying_in_words(view), "yellow", err=True)
    if view["problem"]:
        warn(view["problem"])
    if not command:
        say(tr("Leave this shell with `exit`."), dim=True, err=True)
    before = task_id and client.call(routes.task, task_id)["delivery"]["commit"]
    others = {name: value for name, value in own.items() if name not in toolchains}
    code = _run(command, view, others | view["variables"] | {"PWD": view["folder"]})
    if task_id:
        with progress():
            task = client.call(routes.done_trying, task_id)
        if task["delivery"]["commit"] != before:
            say(tr("Your commits were added to the task's branch."), "green")
            show_task(task)
    sys.exit(code)


def _run(command: list[str], view: TryView, variables: dict[str, str]) -> int:
    shell = (
        variables.get("COMSPEC", "cmd.exe")
        if sys.platform == "win32"
        else variables.get("SHELL") or "/bin/sh"
    )
    name, *arguments = command or [shell]
    program = find_program(
        os.path.join(view["folder"], name) if os.path.dirname(name) else name, variables["PATH"]
    )
    if program is None:
        raise BadInput(tr("The program {program} was not found.").format(program=name))
    # Ctrl+C is for the command. Unlike an ignored signal, a handler is not passed on to it.
    signal.signal(signal.SIGINT, lambda *_: None)
    try:
        code = subprocess.call(startable([program, *arguments], variables), cwd=view["folder"], env=variables)
    except OSError as error:
        raise BadInput(
            tr("{program} did not start: {error}.").format(program=name, error=error.strerror)
        ) from None
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
    return code if code >= 0 else 128 - code
