"""The marks that begin a list's items, as people type them in English and Chinese."""

import re
from dataclasses import dataclass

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
_BOX = re.compile(
    rf"[\[【［]\s*(?P<tick>[xXｘＸ×√✓✔]?){_EMOJI_STYLE}\s*[\]】］](?!\()"
    rf"|(?:[☐□⬜🔲]|(?P<ticked_box>[☑☒✅✔✓√])){_EMOJI_STYLE}"
)
_STRUCK_OUT = re.compile(r"~~[^~]+~~")


@dataclass(frozen=True)
class Marked:
    """A line that begins an item."""

    style: str
    text: str
    is_ticked: bool
    number: int | None = None


def read_mark(line: str) -> Marked | None:
    """The mark that `line` begins with, if any. `line` has no indentation."""
    style = None
    text = line
    number = None
    for name, mark in _MARKS.items():
        if found := mark.match(line):
            style = name
            text = line[found.end() :].strip()
            digits = re.search(r"\d+", found[0])
            number = int(digits[0]) if digits else None
            break
    if box := _BOX.match(text):
        text = text[box.end() :].strip()
        is_ticked = bool(box["tick"] or box["ticked_box"]) or is_struck_out(text)
        return Marked(style or "bullet", text, is_ticked, number)
    if style is None:
        return None
    return Marked(style, text, is_struck_out(text), number)


def is_struck_out(text: str) -> bool:
    return _STRUCK_OUT.fullmatch(text) is not None
