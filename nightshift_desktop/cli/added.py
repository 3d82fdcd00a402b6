"""What `add` says of a new task, so that a wrong folder or a missing check is seen while someone is there."""

from collections.abc import Sequence

from nightshift_desktop.api_types import TaskDetails
from nightshift_desktop.cli.output import say
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import headline


def show_terms(tasks: Sequence[TaskDetails]) -> None:
    """On standard error, since scripts read the id from standard output."""
    lines = [tr("Folder: {folder}").format(folder=task["target"]["cwd"]) for task in tasks]
    checks = [check["run"] for task in tasks for check in task["contract"].get("acceptance", ())]
    lines += [tr("Check: {run}").format(run=headline(check, 200)) for check in checks]
    if not checks:
        lines.append(tr("No check, so nothing will verify the work. Add one with --check."))
    for line in dict.fromkeys(lines):
        say(f"{'':10}{line}", dim=True, err=True)


def show_skipped(text: str) -> None:
    """Says which lines of a list did not become tasks, and why."""
    from nightshift_desktop.queue.lists.split import split_list

    split = split_list(text)
    if not split.skipped:
        return
    say(split.skipped_in_words(), err=True)
    for skipped in split.skipped:
        say(f"  {headline(skipped.text, 70)}  ({skipped.reason.words})", err=True, dim=True)
