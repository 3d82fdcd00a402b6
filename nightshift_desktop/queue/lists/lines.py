"""Reads a list's text into lines, each with its indentation and its mark, and says which are code."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from nightshift_desktop.queue.lists.marks import Box, Marked, read_mark

# People line up "9." under "10.", and leave stray spaces. Two spaces are meant.
NESTED_FROM = 2

_LINE_END = re.compile("\r\n|[\n\r\x0b\x0c\x85\u2028\u2029]")
_INVISIBLE = "\ufeff\u200b\u200e\u200f\u2060"
_FENCE = re.compile(r"(`{3,}+)[^`]*$|(~{3,}+)[^~]*$")
_FENCE_OF_PROSE = re.compile(r"(```+)(?:markdown|md|text|txt|plaintext)?", re.IGNORECASE)
_RULE = re.compile(r"(?:[-*_=—] *){3,}")
_UNDERLINE = re.compile("={3,}")
_TITLE = re.compile(r"#{1,6}\s|\*\*[^*]+\*\*$|【[^】]+】$")
_TABLE_OR_TAG = re.compile(r"\|.*\||</?(?:details|summary|div|p|br|img)\b.*>")
_FIELD = re.compile(r"[\w-]+ ?[:=](?: .*)?")
_NUMBER_BEFORE_DIGIT = re.compile(r"(\d{1,3})[.．。](\d.*)")


@dataclass(frozen=True)
class Line:
    """A line that says something. `text` has no indentation."""

    number: int
    indent: int
    text: str
    is_code: bool
    """Whether it is code, a table's row or an HTML tag, none of which begins an item."""
    follows_blank: bool
    mark: Marked | None

    @property
    def is_title(self) -> bool:
        return not self.is_code and self.mark is None and bool(_TITLE.match(self.text))

    @property
    def is_open_box(self) -> bool:
        return self.mark is not None and self.mark.box is Box.OPEN

    @property
    def introduces(self) -> bool:
        return self.is_title or (not self.is_code and self.text.endswith((":", "：")))


def read_lines(text: str) -> list[Line]:
    """Drops front matter and comments. A blank line or a rule is noted on the line after it."""
    rows = [_indent_and_text(raw) for raw in _LINE_END.split(text)]
    rows = _with_hashed_title(_without_front_matter(_unwrapped(rows)))
    return _with_hidden_numbers(list(_lines_in(rows)))


def _indent_and_text(raw: str) -> tuple[int, str]:
    raw = raw.lstrip(_INVISIBLE)
    margin = raw[: len(raw) - len(raw.lstrip())]
    indent = len(margin.replace("\u3000", "  ").expandtabs(4))
    return indent, raw.strip().strip(_INVISIBLE).strip()


def _unwrapped(rows: list[tuple[int, str]]) -> list[tuple[int, str]]:
    """A list that was copied from a chat may come in a code block."""
    filled = [place for place, (_, text) in enumerate(rows) if text]
    opening = _FENCE_OF_PROSE.fullmatch(rows[filled[0]][1]) if filled else None
    if opening is None:
        return rows
    closings = [place for place in filled[1:] if _closes(opening[1], rows[place][1])]
    inside = rows[filled[0] + 1 : filled[-1]]
    is_wrapped = closings == filled[-1:] and any(read_mark(text) for _, text in inside)
    return inside if is_wrapped else rows


def _without_front_matter(rows: list[tuple[int, str]]) -> list[tuple[int, str]]:
    """Drops the block of YAML or TOML in which a Markdown file may describe itself."""
    texts = [text for _, text in rows]
    start = next((place for place, text in enumerate(texts) if text), 0)
    fence, *rest = texts[start:]
    if fence not in ("---", "+++") or fence not in rest or not _FIELD.fullmatch(rest[0]):
        return rows
    end = start + 1 + rest.index(fence)
    return [(0, ""), *rows[end + 1 :]]


def _with_hashed_title(rows: list[tuple[int, str]]) -> list[tuple[int, str]]:
    """Turns an underlined first line into a `#` title.

    Where there are more such rules, they only part the items.
    """
    underlines = [place for place, (_, text) in enumerate(rows) if _UNDERLINE.fullmatch(text)]
    indent, first = rows[0]
    if underlines != [1] or not first[:1].isalpha() or read_mark(first):
        return rows
    return [(indent, f"# {first}"), *rows[1:]]


def _lines_in(rows: list[tuple[int, str]]) -> Iterator[Line]:
    last_comment_end = max((place for place, (_, text) in enumerate(rows) if "-->" in text), default=-1)
    fence = ""
    in_comment = False
    follows_blank = False
    for place, (indent, text) in enumerate(rows):
        if not fence and (in_comment or (text.startswith("<!--") and place <= last_comment_end)):
            _, ending, after = text.partition("-->")
            in_comment = not ending
            text = after.strip()
            if not text:
                continue
        if fence:
            yield Line(place, indent, text, is_code=True, follows_blank=False, mark=None)
            fence = "" if _closes(fence, text) else fence
        elif not text or _RULE.fullmatch(text):
            follows_blank = True
        else:
            mark = read_mark(text)
            opening = _FENCE.match(mark.text if mark else text)
            fence = (opening[1] or opening[2]) if opening else ""
            is_code = mark is None and bool(fence or _TABLE_OR_TAG.fullmatch(text))
            yield Line(place, indent, text, is_code, follows_blank, mark)
            follows_blank = False


def _closes(fence: str, text: str) -> bool:
    """A typed block often ends on its last line of code."""
    return text.endswith(fence) and (not text.strip(fence[0]) or text.count(fence[0]) == len(fence))


def _with_hidden_numbers(lines: list[Line]) -> list[Line]:
    """Marks the numbered items that look like decimals.

    Alone, "2.404 page" begins with a decimal. Where a count lacks its 2, it is an item.
    """
    numbered = {
        place: line.mark.number
        for place, line in enumerate(lines)
        if line.mark and line.mark.style == "number"
    }
    if not numbered:
        return lines
    margin = min(lines[place].indent for place in numbered)
    coming = list(reversed(numbered.values()))
    expected = 1
    for place, line in enumerate(lines):
        if place in numbered:
            expected = (coming.pop() or 0) + 1
            continue
        hidden = _NUMBER_BEFORE_DIGIT.fullmatch(line.text)
        if hidden is None or line.is_code or line.indent >= margin + NESTED_FROM:
            continue
        is_lacking = coming[-1] != expected if coming else not line.follows_blank
        if is_lacking and int(hidden[1]) == expected:
            lines[place] = replace(line, mark=Marked("number", hidden[2], number=expected))
            expected += 1
    return lines
