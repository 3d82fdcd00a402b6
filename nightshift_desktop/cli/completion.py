"""Shell completion: the command that sets it up, and what Tab offers for a task or a path."""

from typing import TYPE_CHECKING

import click

from nightshift_desktop.api import routes
from nightshift_desktop.cli import client
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.tasks.labels import status_name
from nightshift_desktop.text.plain import headline

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

    from nightshift_desktop.api_types import TaskView


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"], case_sensitive=False))
@click.pass_context
def completion(context: click.Context, shell: str) -> None:
    """Print the script that makes Tab complete commands and task ids.

    \b
    bash  Add to ~/.bashrc:  eval "$(nightshift completion bash)"
    zsh   Add to ~/.zshrc:   eval "$(nightshift completion zsh)"
    fish  nightshift completion fish > ~/.config/fish/completions/nightshift.fish
    """
    from click.shell_completion import get_completion_class

    completer = get_completion_class(shell)
    assert completer is not None
    click.echo(completer(context.find_root().command, {}, "nightshift", "_NIGHTSHIFT_COMPLETE").source())


def task_ids(_context: click.Context, _parameter: click.Parameter, typed: str) -> list["CompletionItem"]:
    """The tasks whose id begins as typed. Shells that can will show each one's prompt beside it."""
    from click.shell_completion import CompletionItem

    try:
        state = client.call(routes.state)
    except NightshiftError:
        # An error would land in the middle of the line that is being typed.
        return []
    tasks = state["running"] + state["queue"] + state["history"]
    return [
        CompletionItem(task["id"], help=_hint(task)) for task in tasks if task["id"].startswith(typed.lower())
    ]


def _hint(task: "TaskView") -> str:
    # In fish, a comma would end the hint.
    title = headline(task["title"], 50).replace(",", "")
    return f"{status_name(task['status'])}: {title}"


files = click.Path().shell_complete
folders = click.Path(file_okay=False).shell_complete
task_or_folder = click.argument("run_id", metavar="[ID]", required=False, shell_complete=task_ids)
