"""The words with which work leaves the review: `message` and `pr`."""

import sys
from pathlib import Path

import click

from nightshift_desktop.api import routes
from nightshift_desktop.api_types import PullRequestView
from nightshift_desktop.cli import client
from nightshift_desktop.cli.completion import task_ids
from nightshift_desktop.cli.output import as_json, say, show_json, warn
from nightshift_desktop.cli.review import one_task, progress
from nightshift_desktop.cli.terminal import here
from nightshift_desktop.errors import BadInput, ExitCode
from nightshift_desktop.review import decision_words as words
from nightshift_desktop.text.document import render
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import decoded, read_text_file

_MAX_FILE_BYTES = 256 * 1024


@click.command()
@one_task
@click.argument("text", required=False)
@click.option("--edit", is_flag=True, help="Change it in your editor.")
@click.option("--reset", is_flag=True, help="Go back to the task's own commits.")
@as_json
def message(task_id: str, text: str | None, edit: bool, reset: bool, as_json: bool) -> None:
    """Show or change a task's commit message. If you change it, the work is merged as one commit."""
    if [text is not None, edit, reset].count(True) > 1:
        raise BadInput(tr("Give a message, --edit or --reset, and only one of them."))
    view = client.call(routes.commit_message, task_id)
    if text == "-":
        text = _text_of(text)
    if edit:
        text = click.edit(view["message"] + "\n")
    if text is not None or reset:
        view = client.call(routes.edit_commit_message, view["id"], text=text)
    if as_json:
        show_json(view)
        return
    say(view["message"])
    if view["edited"]:
        say(tr("Accepting merges the work as one commit, with this message."), dim=True, err=True)


@click.command()
@click.argument("task_id", metavar="[ID]", required=False, shell_complete=task_ids)
@click.option("--all", "everything", is_flag=True, help="One for every task that passes the joint check.")
@click.option("--title", metavar="TEXT", help="Its title.  [default: the commit's subject]")
@click.option("--body-file", metavar="FILE", help="Its description, or - for standard input.")
@click.option("--yes", is_flag=True, help="Publish without asking.")
@as_json
def pr(
    task_id: str | None, everything: bool, title: str | None, body_file: str | None, yes: bool, as_json: bool
) -> None:
    """Push a task's branch and open a draft pull request. Shows what it will publish first."""
    if bool(task_id) == everything:
        raise BadInput(tr("Say which work to publish."), tr("Give a task's id, or --all."))
    body = None if body_file is None else _text_of(body_file)
    cwd = here() if everything else None

    def ask(yes: bool = False, fingerprint: str | None = None) -> PullRequestView:
        return client.call(routes.pr, task_id, yes, fingerprint, everything, cwd, title=title, body=body)

    with progress():
        request = ask()
    if not as_json:
        say(render(words.publication_blocks(request), "text"))
    if not yes and not as_json and sys.stdin.isatty():
        yes = click.confirm(tr("Publish this?"))
    if yes:
        request = ask(yes=True, fingerprint=request["fingerprint"])
    if as_json:
        show_json(request)
    else:
        _show_outcome(request)
    sys.exit(ExitCode.OK if yes else ExitCode.NEEDS_YES)


def _text_of(file: str) -> str:
    if file == "-":
        return decoded(sys.stdin.buffer.read(_MAX_FILE_BYTES + 1), _MAX_FILE_BYTES, tr("The text"))
    return read_text_file(Path(file).expanduser(), _MAX_FILE_BYTES)


def _show_outcome(request: PullRequestView) -> None:
    if request["problem"]:
        warn(request["problem"])
    if request["pushed"]:
        say(words.published_in_words(request), "green")
    else:
        warn(tr("Nothing was published. To publish it, add --yes."))
