"""Splits a typed or pasted list into one prompt for each item."""

import re
import textwrap
from dataclasses import dataclass, field

from nightshift_desktop.errors import BadInput
from nightshift_desktop.queue.lists.lines import NESTED_FROM, Line, read_lines
from nightshift_desktop.queue.lists.marks import is_struck_out
from nightshift_desktop.text.language import tr

MAX_ITEMS = 200

_RUNNING_TEXT = re.compile(r"[.!?] \w|[。！？].|[,，:：{(]$")
_LONGEST_PLAIN_ITEM = 160


@dataclass(frozen=True)
class Item:
    """One chore."""

    text: str
    """Its line without the mark, and the lines under it."""
    context: str
    """What the list says to all its items, and the heading that this one is under."""

    def prompt(self, is_command: bool = False) -> str:
        """The item comes first, since a task is known by its first line. A command is only joined."""
        if not self.context:
            return self.text
        if is_command:
            return f"{self.context}\n{self.text}"
        return f"{self.text}\n\nThis is one item of a list. Do only this one. The list says:\n{self.context}"


@dataclass(frozen=True)
class Split:
    """A text read as a list."""

    items: tuple[Item, ...]
    ticked: int
    """How many items were left out because they are ticked."""
    is_evident: bool
    """Whether it is plainly a list, and not one prompt of several lines."""

    def prompts(self, is_command: bool = False) -> list[str]:
        """Raises BadInput if there are none, or too many."""
        if len(self.items) > MAX_ITEMS:
            cause = tr("The list has {count} items, and the most at a time is {limit}.")
            raise BadInput(cause.format(count=len(self.items), limit=MAX_ITEMS), tr("Add it in parts."))
        if not self.items and self.ticked:
            raise BadInput(tr("Every item of the list is ticked."), tr("Untick those that are still to do."))
        if not self.items:
            raise BadInput(tr("The list has no items."), tr("Write one chore on each line."))
        return [item.prompt(is_command) for item in self.items]


@dataclass
class _Entry:
    first: Line
    heading: list[Line]
    under: list[Line] = field(default_factory=list)


def split_list(text: str) -> Split:
    """Give it the text unstripped: the first line's indentation counts."""
    lines = read_lines(text)
    is_marked = _is_marked_list(lines)
    starts = _marked_starts(lines) if is_marked else _plain_starts(lines)
    if not starts:
        return Split((), ticked=0, is_evident=False)
    above = lines[: starts[0]]
    entries = _entries(lines, starts)
    if above and above[-1].introduces and entries[-1].heading:
        _head_first_section(entries, above.pop())
    shared = [_joined(above), _joined(_take_closing_words(entries))]

    items = []
    ticked = 0
    for entry in entries:
        mark = entry.first.mark if is_marked else None
        gap = "\n\n" if entry.under and entry.under[0].follows_blank else "\n"
        own = gap.join([mark.text if mark else entry.first.text, _joined(entry.under)]).strip()
        if (mark and mark.is_ticked) or is_struck_out(entry.first.text):
            ticked += 1
        elif own:
            items.append(Item(own, "\n\n".join(filter(None, [*shared, _joined(entry.heading)]))))
    is_evident = len(entries) > 1 if is_marked else _is_plainly_a_list(entries)
    return Split(tuple(items), ticked, is_evident)


def _is_marked_list(lines: list[Line]) -> bool:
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
    margin = min(line.indent for line in lines if line.mark)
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
        elif place - 1 == starts[-1] and _counts_on(lines[place - 1], lines[place]):
            starts.append(place)
    return starts


def _counts_on(before: Line, line: Line) -> bool:
    """Whether a number in another style only continues the count, as "(3)" does straight after "2."."""
    if before.mark is None or line.mark is None:
        return False
    return before.mark.number is not None and line.mark.number == before.mark.number + 1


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
    """Plain lines have context above them only where a colon or a title says so."""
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


def _entries(lines: list[Line], starts: list[int]) -> list[_Entry]:
    entries = []
    heading: list[Line] = []
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
        entry = _Entry(lines[start], heading, lines[start + 1 : end])
        entries.append(entry)
        if end < len(lines):
            heading = _take_heading(entry) or heading
    return entries


def _take_heading(entry: _Entry) -> list[Line]:
    """Removes and returns the lines at the end of an entry that introduce the next ones."""
    for place, line in enumerate(entry.under):
        is_outer = line.indent < entry.first.indent + NESTED_FROM
        is_last = place == len(entry.under) - 1
        if is_outer and line.mark is None and (line.is_title or (line.introduces and is_last)):
            heading = entry.under[place:]
            del entry.under[place:]
            return heading
    return []


def _head_first_section(entries: list[_Entry], heading: Line) -> None:
    for entry in entries:
        entry.heading = entry.heading or [heading]


def _take_closing_words(entries: list[_Entry]) -> list[Line]:
    """A paragraph after the list is for every item, unless other items have such paragraphs too."""
    *earlier, last = entries
    start = _loose_paragraph(last)
    if start is None or not earlier or any(_loose_paragraph(entry) is not None for entry in earlier):
        return []
    closing = last.under[start:]
    del last.under[start:]
    return closing


def _loose_paragraph(entry: _Entry) -> int | None:
    before = entry.first
    for place, line in enumerate(entry.under):
        is_outer = line.indent < entry.first.indent + NESTED_FROM
        if line.follows_blank and is_outer and not (line.is_code or line.mark or before.introduces):
            return place
        before = line
    return None


def _joined(lines: list[Line]) -> str:
    texts = ["\n" * line.follows_blank + " " * line.indent + line.text for line in lines]
    return textwrap.dedent("\n".join(texts)).strip("\n")


def _is_plainly_a_list(entries: list[_Entry]) -> bool:
    """Three or more short lines of words, none of which runs on as prose or code does."""
    return len(entries) >= 3 and all(
        entry.first.text[0].isalpha()
        and len(entry.first.text) <= _LONGEST_PLAIN_ITEM
        and not _RUNNING_TEXT.search(entry.first.text)
        and not entry.under
        for entry in entries
    )
