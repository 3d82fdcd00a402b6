"""A diff in the terminal: in colour, as a summary of lines, and through a pager."""

import os
import re
import shutil
import sys
from collections.abc import Iterator
from typing import TypedDict

import click

from nightshift_desktop._shapes import DiffView
from nightshift_desktop.language import tr
from nightshift_desktop.text import printable
from nightshift_desktop.wording import change_name

_LONGEST_BAR = 30
_LINE_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


class FileStat(TypedDict):
    """The lines that a file gained and lost. None if the patch lacks some, as for a binary or huge file."""

    path: str
    kind: str
    added: int | None
    removed: int | None


def file_stats(diff: DiffView) -> list[FileStat]:
    sections = re.split(r"(?m)^diff --git ", diff["patch"])[1:]
    counts = {_path_of(section): _counted(section) for section in sections}
    stats: list[FileStat] = []
    for change in diff["changes"]:
        added, removed = counts.get(change["path"]) or (None, None)
        if "added" in change:
            added = change["added"]
            removed = change["removed"]
        stats.append({"path": change["path"], "kind": change["kind"], "added": added, "removed": removed})
    return stats


def _path_of(section: str) -> str:
    if renamed := re.search(r"(?m)^rename to (.*)", section):
        return renamed[1]
    # The first line is "a/PATH b/PATH", and a path may itself hold " b/".
    both = section.partition("\n")[0]
    return both[2 : len(both) // 2]


def _counted(section: str) -> tuple[int, int] | None:
    preamble, _, hunks = section.rstrip("\n").partition("\n@@")
    if not hunks:
        # A last line that is not one of git's headers says why the contents are not shown.
        only_headers = re.match(r"a/|(new|deleted|old) |index |rename ", preamble.rpartition("\n")[2])
        return (0, 0) if only_headers else None
    signs = [line[:1] for line in hunks.split("\n")[1:]]
    if not set(signs) <= {"+", "-", " ", "@", "\\", ""}:
        return None
    return signs.count("+"), signs.count("-")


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
        colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    if pager and sys.stdout.isatty() and len(lines) >= shutil.get_terminal_size().lines:
        # Click then starts `less` so that it shows colours, and takes them out for a pager that cannot.
        click.echo_via_pager("\n".join(lines), color=None if colour else False)
    else:
        click.echo("\n".join(lines), color=colour)
