"""Where each row of a diff goes: the list of files, then each file with its lines and comments."""

from bisect import bisect_right
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby, zip_longest
from typing import Literal, NamedTuple

from PySide6.QtGui import QFont, QFontMetrics, QFontMetricsF
from wcwidth import wcwidth

from nightshift_desktop.git.patch import FileDiff
from nightshift_desktop.ui.window.diff.comments import Place, place_of
from nightshift_desktop.ui.window.diff.context import gap_at
from nightshift_desktop.ui.window.parts.labels import fixed_font, font

FILES_LISTED = 8
# Qt's layouts hold nothing taller than 524,287 pixels.
_TALLEST = 480_000

_FEWEST_COLUMNS_A_SIDE = 45
_AMPLE_COLUMNS_A_SIDE = 80

RowKind = Literal["entry", "more", "space", "file", "line", "gap", "comment", "cut"]
Side = Literal["old", "new"]


class Row(NamedTuple):
    """One row of a diff. `line` and `replaced` index `file.lines`.

    An `entry` names a file in the list, `file` heads its lines, and `gap` stands for lines that are left out.
    """

    kind: RowKind
    file: FileDiff
    line: int = 0
    replaced: int | None = None
    """Side by side, the removed line that is beside this added one."""

    def line_on(self, side: Side) -> int:
        """The index of its line on that side, or of its only line."""
        return self.replaced if side == "old" and self.replaced is not None else self.line


@dataclass(frozen=True)
class Measures:
    """Sizes in pixels, for the fonts in use and a view of some width."""

    width: int
    code_font: QFont
    character: float
    line: int
    entry: int
    heading: int
    comment: int
    number: int
    numbers: int = 2
    """How many line numbers stand before a line."""

    @classmethod
    def of(cls, files: Sequence[FileDiff], width: int) -> "Measures":
        code_font = fixed_font()
        code = QFontMetricsF(code_font)
        text = QFontMetrics(font()).height()
        last_lines = (line for file in files for line in file.lines[-3:])
        highest = max((max(line.old or 0, line.new or 0) for line in last_lines), default=0)
        character = code.horizontalAdvance("0")
        return cls(
            width=width,
            code_font=code_font,
            character=character,
            line=round(code.height()) + 4,
            entry=text + 8,
            heading=text + 18,
            comment=3 * text + 32,
            number=round(character * max(2, len(str(highest)))) + 10,
        )

    @property
    def code_left(self) -> int:
        """Returns where the code begins, after the line numbers and the sign."""
        return self.numbers * self.number + round(2 * self.character) + 4

    @property
    def columns(self) -> int:
        return max(20, int((self.width - self.code_left - 8) / self.character))

    @cached_property
    def half(self) -> "Measures":
        """The measures of one side."""
        return replace(self, width=self.width // 2, numbers=1)

    @property
    def allows_two_sides(self) -> bool:
        return self.half.columns >= _FEWEST_COLUMNS_A_SIDE

    @property
    def suits_two_sides(self) -> bool:
        """Whether most lines of code fit on one side without wrapping."""
        return self.half.columns >= _AMPLE_COLUMNS_A_SIDE


def line_starts(text: str, columns: int) -> Sequence[int]:
    """Where each piece of a wrapped line begins: after a space, if one is near the end of the room."""
    starts = [0]
    if len(text) <= columns and text.isascii():
        return starts
    while (end := _end_of_room(text, starts[-1], columns)) < len(text):
        space = text.rfind(" ", end - (end - starts[-1]) // 3, end)
        starts.append(end if space < 0 else space + 1)
    return starts


def _end_of_room(text: str, start: int, columns: int) -> int:
    """Where the text stops fitting into the columns. A Chinese character takes two."""
    if text.isascii() or 2 * (len(text) - start) <= columns:
        return start + columns
    used = 0
    for at in range(start, len(text)):
        used += max(0, wcwidth(text[at]))
        if used > columns:
            return at
    return len(text)


class Rows:
    """The rows of a diff, from top to bottom."""

    def __init__(
        self,
        files: Sequence[FileDiff],
        measures: Measures,
        folded: Collection[str] = (),
        commented: Collection[Place] = (),
        lists_all: bool = False,
        side_by_side: bool = False,
    ) -> None:
        self.side_by_side = side_by_side
        self.measures = measures
        self.all: list[Row] = []
        self.tops = [0]
        """One more than there are rows: the last is the whole height."""
        self.headings: dict[FileDiff, int] = {}
        self.comments: dict[Place, int] = {}
        if len(files) > 1:
            self._add_list(files, lists_all)
        room = _TALLEST - len(files) * (measures.heading + 2 * measures.entry)
        for file in files:
            if self.all:
                self._add(Row("space", file), 10)
            self.headings[file] = len(self.all)
            self._add(Row("file", file), measures.heading)
            if file.path in folded:
                self._add_notes(file)
            else:
                self._add_lines(file, [place for place in commented if place.path == file.path], room)

    @property
    def height(self) -> int:
        return self.tops[-1]

    def at(self, y: int) -> int:
        """The index of the row at that height, or of the nearest."""
        return min(max(0, bisect_right(self.tops, y) - 1), len(self.all) - 1)

    def has_two_sides(self, row: Row) -> bool:
        """Whether the row is drawn in halves. A new or deleted file has one version, and the whole width."""
        is_code = row.kind in ("line", "comment") and row.file.lines[row.line].kind not in ("hunk", "note")
        return is_code and self._is_split(row.file)

    def _is_split(self, file: FileDiff) -> bool:
        return self.side_by_side and file.change in ("modified", "renamed")

    def _add(self, row: Row, height: int) -> None:
        self.all.append(row)
        self.tops.append(self.tops[-1] + height)

    def _add_list(self, files: Sequence[FileDiff], lists_all: bool) -> None:
        listed = files if lists_all or len(files) <= FILES_LISTED + 1 else files[:FILES_LISTED]
        for file in listed:
            self._add(Row("entry", file), self.measures.entry)
        if len(listed) < len(files):
            self._add(Row("more", files[0], len(files) - len(listed)), self.measures.entry)

    def _add_notes(self, file: FileDiff) -> None:
        """A note, such as that the diff was cut short, comes last and is never folded away."""
        if file.lines and file.lines[-1].kind == "note":
            pieces = len(line_starts(file.lines[-1].text, self.measures.columns))
            self._add(Row("line", file, len(file.lines) - 1), pieces * self.measures.line)

    def _add_lines(self, file: FileDiff, commented: Collection[Place], room: int) -> None:
        is_split = self._is_split(file)
        whole_columns = self.measures.columns
        code_columns = self.measures.half.columns if is_split else whole_columns
        rows = _paired(file) if is_split else (Row("line", file, index) for index in range(len(file.lines)))
        for row in rows:
            line = file.lines[row.line]
            if self.tops[-1] > room:
                self._add(Row("cut", file), self.measures.entry)
                return
            if line.kind == "hunk" and gap_at(file, row.line):
                self._add(Row("gap", file, row.line), self.measures.entry)
                continue
            columns = whole_columns if line.kind in ("hunk", "note") else code_columns
            pieces = len(line_starts(line.text, columns))
            if row.replaced is not None:
                pieces = max(pieces, len(line_starts(file.lines[row.replaced].text, columns)))
            self._add(row, pieces * self.measures.line)
            if commented:
                self._add_comments(row, commented)
        if gap_at(file, len(file.lines)):
            self._add(Row("gap", file, len(file.lines)), self.measures.entry)

    def _add_comments(self, row: Row, commented: Collection[Place]) -> None:
        for index in dict.fromkeys((row.line_on("old"), row.line)):
            place = place_of(row.file, row.file.lines[index])
            if place and place in commented:
                self.comments[place] = len(self.all)
                self._add(Row("comment", row.file, index), self.measures.comment)


def _paired(file: FileDiff) -> Iterator[Row]:
    """The file's lines, with each run of removed lines beside the added ones that follow it."""
    lines = file.lines
    for is_change, run in groupby(range(len(lines)), lambda at: lines[at].kind in ("added", "removed")):
        places = list(run)
        if not is_change:
            yield from (Row("line", file, at) for at in places)
            continue
        removed = [at for at in places if lines[at].kind == "removed"]
        added = [at for at in places if lines[at].kind == "added"]
        for old, new in zip_longest(removed, added):
            yield Row("line", file, old) if new is None else Row("line", file, new, old)
