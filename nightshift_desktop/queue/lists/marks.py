"""The marks that begin a list's items, as people type them in English and Chinese."""

import re
import unicodedata
from dataclasses import dataclass
from enum import Enum, auto

_HAN = "\u3400-\u9fff"
_NUMERAL = "[一二三四五六七八九十]{1,3}"
_EMOJI_STYLE = "[\ufe0e\ufe0f]?"

# In the order in which they are tried. Marks of one style are siblings; another style may be a sub-list.
_STYLES = {
    "bullet": (
        rf"[-*+–—−－＊](?:\s+|$|(?=[\[{_HAN}]))"
        r"|-(?=[A-Za-z]{3}[a-z]* )"
        rf"|[•·◦▪▫‣⁃●○■◆◇・➢➤►▶→\uf0b7\uf0a7]{_EMOJI_STYLE}"
    ),
    "number": (
        r"\d{1,3}[.．。](?!\d)|\d{1,3}\\\."
        r"|\d{1,3}\s?[)）、]|\d{1,3}[:：，](?!\d)|\d{1,3}\s[-–—]\s|\d{1,3}\t|\d\ufe0f?\u20e3"
    ),
    "bracketed number": r"[(（\[【]\d{1,3}[)）\]】][.、]?",
    "circled number": "[①-⑳⑴-⒛❶-❿][.、]?",
    "numeral": rf"{_NUMERAL}[、.．]|第{_NUMERAL}[、，,:：]",
    "bracketed numeral": rf"[(（]{_NUMERAL}[)）]、?",
    "letter": rf"\(?[A-Za-z](?:[.)]\s|[、）]|[.)](?=[{_HAN}]))",
}
_MARKS = {style: re.compile(pattern) for style, pattern in _STYLES.items()}
# A bracket that a parenthesis follows is a Markdown link.
_BOX = re.compile(rf"[\[【［]\s*([xXvVoｘＸ]|[^\w\s\]】］]?){_EMOJI_STYLE}\s*[\]】］](?!\()")
_SYMBOL = re.compile(f"([☐□⬜🔲☑☒✅✔✓√❌✘✗🚫]){_EMOJI_STYLE}")
_EMPTY = ("", "☐", "□", "⬜", "🔲")
_TICKED = tuple("xXvVｘＸ×☑☒✅✔✓√")


class Box(Enum):
    OPEN = auto()
    TICKED = auto()
    OTHER = auto()
    """Such as [-] or [~], which mean cancelled to some people and begun to others."""


@dataclass(frozen=True)
class Marked:
    """A line that begins an item."""

    style: str
    text: str
    number: int | None = None
    box: Box | None = None
    is_checklist: bool = False
    """Whether its box shows that the list's chores all have one. A "✅" before a finished bullet does not."""


def read_mark(line: str) -> Marked | None:
    """The mark that `line` begins with, if any. `line` has no indentation."""
    style = None
    text = line
    number = None
    for name, mark in _MARKS.items():
        if found := mark.match(line):
            style = name
            text = line[found.end() :].strip()
            number = _number_in(found[0])
            break
    in_brackets = _BOX.match(text)
    if found := in_brackets or _SYMBOL.match(text):
        box = _box_holding(found[1])
        is_checklist = bool(in_brackets) or box is Box.OPEN
        return Marked(style or "bullet", text[found.end() :].strip(), number, box, is_checklist)
    if style is None:
        return None
    return Marked(style, text, number)


def _box_holding(sign: str) -> Box:
    if sign in _EMPTY:
        return Box.OPEN
    return Box.TICKED if sign in _TICKED else Box.OTHER


def _number_in(mark: str) -> int | None:
    if digits := re.search(r"\d+", mark):
        return int(digits[0])
    numerals = [sign for sign in mark if sign.isnumeric()]
    return int(unicodedata.numeric(numerals[0])) if len(numerals) == 1 else None
