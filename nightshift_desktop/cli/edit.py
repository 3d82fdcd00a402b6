"""`edit`, which takes `add`'s options, and `compare`, for the tries of one task."""

import os
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from nightshift_desktop.api import routes
from nightshift_desktop.cli import client
from nightshift_desktop.cli.completion import task_ids
from nightshift_desktop.cli.output import as_json, say, show_json, show_task, warn
from nightshift_desktop.cli.paths import full_path
from nightshift_desktop.cli.queue import add, typed_prompt
from nightshift_desktop.cli.terminal import from_terminal
from nightshift_desktop.errors import BadInput
from nightshift_desktop.review.headline import opinion_in_words, tally_in_words, without_declaration
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import headline, read_prompt_file

_ONLY_FOR_NEW_TASKS = ("each", "every", "tries", "chore", "session")
_INDENT = " " * 10


@click.command()
@click.argument("task_id", metavar="ID", shell_complete=task_ids)
@click.pass_context
def edit(context: click.Context, /, task_id: str, as_json: bool, **options: Any) -> None:
    """Change a task with add's options. Once it has begun, only its checks and budget.

    TEXT is a new prompt. --check, --forbid, --attach and --after replace the task's own, and an empty one
    leaves none.
    """
    typed = [name for name in options if context.get_parameter_source(name) is ParameterSource.COMMANDLINE]
    if not typed:
        raise BadInput(tr("Nothing to change was given."), tr("`nightshift edit --help` lists the options."))
    task = client.call(routes.edit, task_id, **_as_fields({name: options[name] for name in typed}))["task"]
    show_task(task, as_json)
    for warning in task["warnings"]:
        warn(warning)


edit.params += [option for option in add.params if option.name not in _ONLY_FOR_NEW_TASKS]


def _as_fields(typed: dict[str, Any]) -> dict[str, Any]:
    fields: dict[str, Any] = {
        name: list(filter(None, one)) if isinstance(one, tuple) else one for name, one in typed.items()
    }
    if "text" in fields:
        fields["prompt"] = typed_prompt(fields.pop("text"))
    if "file" in fields:
        fields["prompt"] = read_prompt_file(Path(os.path.expanduser(fields.pop("file"))))
    if "cwd" in fields:
        fields["target"] = {"cwd": full_path(fields.pop("cwd"))}
    if "contract" in fields:
        fields["contract"] = full_path(fields["contract"])
    if "attach" in fields:
        fields["attach"] = [full_path(path) for path in fields["attach"]]
    if "env" in fields:
        fields["env"] = from_terminal(fields["env"])["env"]
    return fields


@click.command()
@click.argument("task_id", metavar="ID", shell_complete=task_ids)
@as_json
def compare(task_id: str, as_json: bool) -> None:
    """Show the tries of a task side by side, the best first."""
    tries = client.call(routes.tries, task_id)
    if as_json:
        show_json(tries)
        return
    for task in tries:
        show_task(task)
        facts = [tally_in_words(task["changes"])] if task["changes"] else []
        if task["secondOpinion"]:
            facts.append(opinion_in_words(task["secondOpinion"]))
        answer = headline(without_declaration(task["answer"] or ""), 200)
        for line in filter(None, ("  ·  ".join(facts), answer)):
            say(_INDENT + line, dim=True)
    if len(tries) == 1:
        say(tr("It has no other tries to compare with. `add --tries N` makes several."), dim=True)
    else:
        say(tr("Read one with `diff ID`. `accept ID` lands it, and discards the others."), dim=True)
