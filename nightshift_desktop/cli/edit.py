"""`edit`, which takes `add`'s options, and `compare`, for the tries of one task."""

import re
from collections.abc import Callable, Sequence
from typing import Any

import click
from click.core import ParameterSource

from nightshift_desktop.api import routes
from nightshift_desktop.cli import client
from nightshift_desktop.cli.add import TakingLists, add, given_prompt
from nightshift_desktop.cli.completion import task_ids
from nightshift_desktop.cli.output import as_json, say, show_evidence, show_json, show_task, warn
from nightshift_desktop.cli.terminal import from_terminal, full_path
from nightshift_desktop.errors import BadInput, NotFound
from nightshift_desktop.review.morning_words import tally_in_words, without_declaration
from nightshift_desktop.tasks.second_opinion import opinion_in_words
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import headline

_ONLY_FOR_NEW_TASKS = ("text", "each", "every", "tries", "chore", "session")
_LIKE_AN_ID = re.compile("[0-9a-f]{1,8}", re.IGNORECASE)
_INDENT = " " * 10


@click.command(cls=TakingLists)
@click.argument("task_id", metavar="ID...", shell_complete=task_ids)
@click.argument("words", metavar="[TEXT]", nargs=-1, shell_complete=task_ids)
def edit(task_id: str, words: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Change tasks, with add's options. After a task starts, only its checks and budget can change.

    TEXT is a new prompt. --check, --forbid, --attach and --after replace the task's own, and an empty one
    leaves none.
    """
    more_ids, text = ids_and_text(words, is_task)
    fields = changed_fields(text, options)
    # Every id is looked up first, so that a mistyped one changes nothing.
    ids = [client.call(routes.task, one)["id"] for one in (task_id, *more_ids)] if more_ids else [task_id]
    tasks = []
    for one in dict.fromkeys(ids):
        task = client.call(routes.edit, one, **fields)["task"]
        tasks.append(task)
        if not as_json:
            show_task(task)
        for warning in task["warnings"]:
            warn(warning)
    if as_json:
        show_json(tasks if more_ids else tasks[0])


edit.params += [option for option in add.params if option.name not in _ONLY_FOR_NEW_TASKS]


def is_task(word: str) -> bool:
    try:
        client.call(routes.task, word)
    except NotFound:
        return False
    return True


def ids_and_text(words: Sequence[str], exists: Callable[[str], bool]) -> tuple[list[str], str | None]:
    """Parts the words after the first id into more ids and a new prompt."""
    ids = []
    texts = []
    for word in words:
        # "a3f9" is a mistyped id sooner than a prompt, but "face" is a word.
        is_id = _LIKE_AN_ID.fullmatch(word) and (not word.isalpha() or exists(word))
        if is_id:
            ids.append(word)
        else:
            texts.append(word)
    if len(texts) > 1:
        raise BadInput(tr("A task needs one prompt."), tr("Put the whole prompt in quotes."))
    return ids, texts[0] if texts else None


def changed_fields(text: str | None, options: dict[str, Any]) -> dict[str, Any]:
    """The fields of an order for those of add's options that were typed. Raises BadInput if none was."""
    source_of = click.get_current_context().get_parameter_source
    fields: dict[str, Any] = {
        name: list(filter(None, value)) if isinstance(value, tuple) else value
        for name, value in options.items()
        if source_of(name) is ParameterSource.COMMANDLINE
    }
    if text is not None or "file" in fields:
        fields["prompt"] = given_prompt(text, fields.pop("file", None))
    if "cwd" in fields:
        fields["target"] = {"cwd": full_path(fields.pop("cwd"))}
    if "contract" in fields:
        fields["contract"] = full_path(fields["contract"])
    if "attach" in fields:
        fields["attach"] = [full_path(path) for path in fields["attach"]]
    if "env" in fields:
        fields["env"] = from_terminal(fields["env"])["env"]
    if not fields:
        raise BadInput(
            tr("You did not say what to change."), tr("`nightshift edit --help` lists the options.")
        )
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
        show_evidence(task, _INDENT)
        facts = [tally_in_words(task["changes"])] if task["changes"] else []
        if task["secondOpinion"]:
            facts.append(opinion_in_words(task["secondOpinion"]))
        answer = headline(without_declaration(task["answer"] or ""), 200)
        for line in filter(None, ("  ·  ".join(facts), answer)):
            say(_INDENT + line, dim=True)
    if len(tries) == 1:
        say(tr("It has no other tries to compare with. `add --tries N` makes several."), dim=True)
    else:
        say(tr("Read one with `diff ID`. `accept ID` merges it, and discards the others."), dim=True)
