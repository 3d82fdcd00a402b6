"""The unchanged lines that a diff leaves out, and putting some of them in."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from nightshift_desktop.git.patch import FileDiff, Line, displayed

LINES_AT_ONCE = 20
# A patch has this many unchanged lines after a change, unless the file ends sooner.
_CONTEXT_IN_PATCH = 3


class Gap(NamedTuple):
    """The lines `first` to `last` of the new file. `last` is None if they run to its end.

    `at` is the index of the hunk's header that stands for them, or one past the file's last line.
    """

    at: int
    first: int
    last: int | None
    old_minus_new: int

    def holds(self, number: int) -> bool:
        return self.first <= number and (self.last is None or number <= self.last)

    def next_to_show(self) -> list[range]:
        """The lines beside the changes on either side, or all of them if few are left."""
        below_change = range(self.first, self.first + LINES_AT_ONCE)
        if self.last is None:
            return [below_change]
        above_change = range(self.last + 1 - LINES_AT_ONCE, self.last + 1)
        if self.last - self.first < 2 * LINES_AT_ONCE:
            return [range(self.first, self.last + 1)]
        return [above_change] if self.first == 1 else [below_change, above_change]


def gap_at(file: FileDiff, index: int) -> Gap | None:
    """The gap that the line at this index stands for. One past the last line asks for the file's rest."""
    lines = file.lines
    before = lines[index - 1] if index else None
    first = (before.new or 0) + 1 if before else 1
    if index == len(lines):
        context = [line for line in lines[-_CONTEXT_IN_PATCH:] if line.kind == "context"]
        if file.reaches_end or len(context) < _CONTEXT_IN_PATCH:
            return None
        return Gap(index, first, None, _old_minus_new(lines[-1]))
    if lines[index].kind != "hunk" or index + 1 == len(lines) or lines[index + 1].kind != "context":
        return None
    after = lines[index + 1]
    last = (after.new or 0) - 1
    return Gap(index, first, last, _old_minus_new(after)) if last >= first else None


def gap_holding(file: FileDiff, number: int) -> Gap | None:
    """The gap in which that line of the new file is."""
    return next((gap for gap in _gaps(file) if gap.holds(number)), None)


def insert_context(file: FileDiff, wanted: range, texts: Sequence[str]) -> None:
    """Puts the new file's lines into the diff. There are fewer `texts` than `wanted` if the file ends."""
    gap = gap_holding(file, wanted.start)
    if gap is None:
        return
    lines = [
        Line("context", displayed(text), number + gap.old_minus_new, number)
        for number, text in zip(wanted, texts, strict=False)
        if gap.holds(number)
    ]
    if gap.last is None:
        is_past_the_end = not texts and wanted.start > gap.first
        file.reaches_end = len(texts) < len(wanted) and not is_past_the_end
    elif gap.holds(wanted.start + len(lines)):
        lines.append(file.lines[gap.at])
    if texts and wanted.start > gap.first:
        lines.insert(0, Line("hunk", ""))
    file.lines = [*file.lines[: gap.at], *lines, *file.lines[gap.at + 1 :]]


def _gaps(file: FileDiff) -> Iterator[Gap]:
    headers = [index for index, line in enumerate(file.lines) if line.kind == "hunk"]
    return filter(None, (gap_at(file, index) for index in (*headers, len(file.lines))))


def _old_minus_new(line: Line) -> int:
    return (line.old or 0) - (line.new or 0)
