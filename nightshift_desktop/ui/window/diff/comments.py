"""Comments on lines, and the one reply that they gather into."""

from collections.abc import Mapping
from typing import NamedTuple

from nightshift_desktop.git.patch import FileDiff, Line

_LONGEST_QUOTE = 200


class Place(NamedTuple):
    """The line that a comment is about."""

    path: str
    number: int
    is_removed: bool
    code: str


def place_of(file: FileDiff, line: Line) -> Place | None:
    """Where a line is, or None if it is in neither version of the file."""
    number = line.new or line.old
    return Place(file.path, number, line.kind == "removed", line.text) if number else None


def gathered(reply: str, comments: Mapping[Place, str]) -> str:
    """What the agent is told. Each comment quotes its line, which may have moved by the time it is read."""
    parts = [reply.strip()] if reply.strip() else []
    if comments:
        parts.append("Comments on lines of your changes:")
    for place, comment in sorted(comments.items()):
        line = f"removed line {place.number}" if place.is_removed else f"line {place.number}"
        parts.append(f"{place.path}, {line}:\n> {place.code.strip()[:_LONGEST_QUOTE]}\n{comment.strip()}")
    return "\n\n".join(parts)
