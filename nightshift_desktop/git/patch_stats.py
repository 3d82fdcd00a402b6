"""Counts the lines that a patch adds and removes."""

import re
from typing import TypedDict

from nightshift_desktop.api_types import DiffView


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
