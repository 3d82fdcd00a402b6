"""The ignored files that a task made."""

import os

import click

from nightshift_desktop.api import routes
from nightshift_desktop.cli import client
from nightshift_desktop.cli.completion import task_ids
from nightshift_desktop.cli.output import as_json, say, show_json
from nightshift_desktop.cli.terminal import full_path
from nightshift_desktop.errors import BadInput
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import headline


@click.command()
@click.argument("task_id", metavar="ID", shell_complete=task_ids)
@click.argument("paths", metavar="[FILE]...", nargs=-1)
@click.option("--add", is_flag=True, help="Commit them on the task's branch.")
@click.option("--save", "folder", metavar="FOLDER", help="Copy them into this folder.")
@as_json
def kept(task_id: str, paths: tuple[str, ...], add: bool, folder: str | None, as_json: bool) -> None:
    """List the git-ignored files that a task made, add them to its branch, or save them."""
    if add and folder is not None:
        raise BadInput(tr("Give --add or --save, not both."), tr("Run the command once for each."))
    named = [os.path.normpath(path).replace(os.sep, "/") for path in paths]
    if add:
        task = client.call(routes.add_kept_files, task_id, paths=named)
        lines = [tr("Added to {branch}.").format(branch=task["delivery"]["branch"])]
        lines += [tr("Still kept: {path}").format(path=path) for path in task["keptFiles"]]
    elif folder is not None:
        task = client.call(routes.save_kept_files, task_id, folder=full_path(folder), paths=named)
        lines = [tr("Saved in {folder}.").format(folder=full_path(folder))]
    else:
        task = client.call(routes.task, task_id)
        lines = task["keptFiles"] or [tr("Task {id} has no kept files.").format(id=task["id"])]
    if as_json:
        show_json(task)
        return
    for line in lines:
        say(headline(line, 4000))
