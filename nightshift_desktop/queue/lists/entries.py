"""Finds where each entry of a list begins, and which of the other lines belong to it or to them all."""

import re
import textwrap
from dataclasses import dataclass, field

from nightshift_desktop.queue.lists.lines import NESTED_FROM, Line

_RUNNING_TEXT = re.compile(r"[.!?] \w|[。！？].|[,，:：{(]$")
_LONGEST_PLAIN_ITEM = 160


@dataclass
class Entry:
    """One line of a list, with the heading above it and the lines under it. It may be no chore."""

    first: Line
    heading: list[Line]
    under: list[Line] = field(default_factory=list)


def entries_of(lines: list[Line], is_marked: bool) -> tuple[list[Entry], list[list[Line]]]:
    """The entries, and the passages before and after them."""
    starts = _marked_starts(lines) if is_marked else _plain_starts(lines)
    if not starts:
        return [], [lines]
    above = lines[: starts[0]]
    entries = _entries(lines, starts)
    if above and above[-1].introduces and entries[-1].heading:
        _head_first_section(entries, above.pop())
    return entries, [above, _take_closing_words(entries)]


def is_marked_list(lines: list[Line]) -> bool:
    """Marks that are only indented under plain lines are those lines' details."""
    marked = [place for place, line in enumerate(lines) if line.mark]
    if not marked:
        return False
    margin = min(lines[place].indent for place in marked) - NESTED_FROM
    outer = [
        place
        for place, line in enumerate(lines)
        if line.indent <= margin and not line.is_code and not line.introduces
    ]
    if len(marked) == 1:
        mark = lines[marked[0]].mark
        is_an_initial = mark is not None and mark.style == "letter"
        return not outer and not is_an_initial
    return not any(marked[0] < place < marked[-1] or _runs_on(lines, place, marked) for place in outer)


def _runs_on(lines: list[Line], place: int, marked: list[int]) -> bool:
    return place > marked[-1] and not lines[place].follows_blank


def _marked_starts(lines: list[Line]) -> list[int]:
    margin = min((line.indent for line in lines if line.mark), default=0)
    outermost = {
        place: line.mark.style
        for place, line in enumerate(lines)
        if line.mark and line.indent < margin + NESTED_FROM
    }
    last_of_style = {style: place for place, style in outermost.items()}
    starts: list[int] = []
    style_now = ""
    for place, style in outermost.items():
        if not starts or style == style_now or _begins_another_list(lines, place, last_of_style[style_now]):
            starts.append(place)
            style_now = style
        elif _counts_on(lines[starts[-1]], lines[starts[-1] + 1 : place], lines[place]):
            starts.append(place)
    return starts


def _counts_on(item: Line, between: list[Line], line: Line) -> bool:
    """Whether a number in another style continues the count, as "(3)" does after "2.", and no sub-list."""
    if item.mark is None or line.mark is None or item.mark.number is None:
        return False
    styles_between = {one.mark.style for one in between if one.mark and one.indent == line.indent}
    return line.mark.number == item.mark.number + 1 and line.mark.style not in styles_between


def _begins_another_list(lines: list[Line], place: int, end_of_this_list: int) -> bool:
    """A mark of another style is otherwise a sub-list that was not indented."""
    if place < end_of_this_list:
        return False
    before = lines[place - 1]
    if before.is_title:
        return True
    if before.introduces:
        return before.mark is None and before.follows_blank
    return lines[place].follows_blank


def _plain_starts(lines: list[Line]) -> list[int]:
    first = _length_of_introduction(lines)
    prose = {
        place: line
        for place, line in enumerate(lines)
        if place >= first and not line.is_code and not line.is_title
    }
    margin = min((line.indent for line in prose.values()), default=0)
    return [
        place
        for place, line in prose.items()
        if line.indent < margin + NESTED_FROM and not (place > first and _heads_plain_lines(lines, place))
    ]


def _heads_plain_lines(lines: list[Line], place: int) -> bool:
    line = lines[place]
    if not (line.introduces and line.follows_blank) or place + 1 == len(lines):
        return False
    following = lines[place + 1]
    return not following.is_code and following.indent < line.indent + NESTED_FROM


def _length_of_introduction(lines: list[Line]) -> int:
    """Counts the lines that introduce a list.

    Plain lines have context above them only where a colon or a title says so.
    """
    for place, line in enumerate(lines[:-1]):
        if line.introduces and not line.is_title:
            rest = lines[place + 1 :]
            has_own_details = rest[0].is_code or rest[0].indent >= line.indent + NESTED_FROM
            has_siblings = any(not one.is_code and one.indent <= line.indent for one in rest)
            is_item = rest[0].is_code or (has_own_details and has_siblings)
            return 0 if is_item else place + 1
        if place and not lines[place - 1].is_title and not line.follows_blank:
            break
    return 0


def _entries(lines: list[Line], starts: list[int]) -> list[Entry]:
    entries = []
    heading: list[Line] = []
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
        entry = Entry(lines[start], heading, lines[start + 1 : end])
        entries.append(entry)
        if end < len(lines):
            heading = _take_heading(entry) or heading
    return entries


def _take_heading(entry: Entry) -> list[Line]:
    """Removes and returns the lines at the end of an entry that introduce the next ones."""
    for place, line in enumerate(entry.under):
        is_outer = line.indent < entry.first.indent + NESTED_FROM
        is_last = place == len(entry.under) - 1
        if is_outer and line.mark is None and (line.is_title or (line.introduces and is_last)):
            heading = entry.under[place:]
            del entry.under[place:]
            return heading
    return []


def _head_first_section(entries: list[Entry], heading: Line) -> None:
    for entry in entries:
        entry.heading = entry.heading or [heading]


def _take_closing_words(entries: list[Entry]) -> list[Line]:
    """Removes and returns the text after the list.

    A paragraph after the list is for every item, unless other items have such paragraphs too.
    """
    *earlier, last = entries
    start = _loose_paragraph(last)
    if start is None or not earlier or any(_loose_paragraph(entry) is not None for entry in earlier):
        return []
    closing = last.under[start:]
    del last.under[start:]
    return closing


def _loose_paragraph(entry: Entry) -> int | None:
    before = entry.first
    for place, line in enumerate(entry.under):
        is_outer = line.indent < entry.first.indent + NESTED_FROM
        if line.follows_blank and is_outer and not (line.is_code or line.mark or before.introduces):
            return place
        before = line
    return None


def joined(lines: list[Line]) -> str:
    texts = ["\n" * line.follows_blank + " " * line.indent + line.text for line in lines]
    return textwrap.dedent("\n".join(texts)).strip("\n")


def is_plainly_a_list(entries: list[Entry]) -> bool:
    """Whether these are three or more short lines of words, none of which runs on as prose or code does."""
    return len(entries) >= 3 and all(
        entry.first.text[0].isalpha()
        and len(entry.first.text) <= _LONGEST_PLAIN_ITEM
        and not _RUNNING_TEXT.search(entry.first.text)
        and not entry.under
        for entry in entries
    )
