"""What was changed, in colour, as a summary of lines, or through a pager: `diff`."""

import asyncio
import os
import shutil
import sys
from collections.abc import Iterator

import click

from nightshift_desktop.api_types import DiffView
from nightshift_desktop.cli.client import own_service
from nightshift_desktop.cli.completion import task_or_folder
from nightshift_desktop.cli.output import as_json, say, show_json
from nightshift_desktop.cli.terminal import here
from nightshift_desktop.git.patch import FileStat, file_stats
from nightshift_desktop.review.decision_words import kept_files_lines
from nightshift_desktop.snapshots.words import change_name
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import printable
from nightshift_desktop.workspaces.rollback_words import diff_notes

_LONGEST_BAR = 30
_LINE_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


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

    found = asyncio.run(own_service().diff(run_id, here(), "look" if new else since))
    lines = [click.style(printable(note.text), "yellow") for note in diff_notes(found)]
    lines += [
        click.style(line, "yellow") for line in kept_files_lines(found["id"], found.get("keptFiles", ()))
    ]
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


def stat_lines(stats: list[FileStat]) -> Iterator[str]:
    """A line for each file, with the path last so that long and wide names leave the columns alone."""
    largest = max((one["added"] or 0) + (one["removed"] or 0) for one in stats)
    scale = min(1, _LONGEST_BAR / max(1, largest))
    digits = len(str(largest)) + 1
    bar_width = min(largest, _LONGEST_BAR + 1)
    for one in stats:
        pluses = _bar("+", one["added"], scale)
        minuses = _bar("-", one["removed"], scale)
        added = "?" if one["added"] is None else f"+{one['added']}"
        removed = "?" if one["removed"] is None else f"-{one['removed']}"
        gains = click.style(f"{added:>{digits}}", "green")
        losses = click.style(f"{removed:>{digits}}", "red")
        bar = click.style(pluses, "green") + click.style(minuses.ljust(bar_width - len(pluses)), "red")
        yield f"{gains} {losses}  {bar}  {change_name(one['kind'])}: {printable(one['path'])}"
    total = tr("Files: {files}, lines added: {added}, lines removed: {removed}").format(
        files=len(stats),
        added=sum(one["added"] or 0 for one in stats),
        removed=sum(one["removed"] or 0 for one in stats),
    )
    yield click.style(total, bold=True)
    if any(one["added"] is None for one in stats):
        yield click.style(tr("? is a file whose lines are not counted: binary, or too large."), dim=True)


def _bar(sign: str, count: int | None, scale: float) -> str:
    return sign * max(1, int(count * scale)) if count else ""


def patch_lines(diff: DiffView) -> Iterator[str]:
    """The changed files, then the patch."""
    for change in diff["changes"]:
        yield click.style(printable(f"{change_name(change['kind'])}: {change['path']}"), bold=True)
    yield ""
    in_header = False
    for line in printable(diff["patch"]).removesuffix("\n").split("\n"):
        if line.startswith(("diff --git ", "@@")):
            in_header = line.startswith("diff")
        yield click.style(line, bold=True) if in_header else click.style(line, _LINE_COLOURS.get(line[:1]))


def page(lines: list[str], colour: bool | None, pager: bool) -> None:
    """Prints the lines, through the user's pager if they do not fit the terminal."""
    if colour is None:
        is_plain = os.environ.get("NO_COLOR") or click.get_current_context().color is False
        colour = sys.stdout.isatty() and not is_plain
    if pager and sys.stdout.isatty() and len(lines) >= shutil.get_terminal_size().lines:
        # Click then starts `less` so that it shows colours, and takes them out for a pager that cannot.
        click.echo_via_pager("\n".join(lines), color=None if colour else False)
    else:
        click.echo("\n".join(lines), color=colour)
