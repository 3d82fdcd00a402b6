"""Syntax colours and changed words, worked out on a thread of their own for the lines in sight."""

import re
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from difflib import SequenceMatcher
from functools import cache, lru_cache
from itertools import groupby
from pathlib import PurePosixPath
from typing import NamedTuple

from pygments.lexer import Lexer
from pygments.lexers import get_lexer_for_filename
from pygments.util import ClassNotFound
from PySide6.QtCore import QObject, QTimer, Signal

from nightshift_desktop.git.patch import FileDiff, Line

_LINES_AT_ONCE = 200
# A lexer's patterns can take very long over a minified line, and Python runs nothing else meanwhile.
_LONGEST_LEXED = 300
_LEAST_SHARED = 0.4
_WORD = re.compile(r"[A-Za-z0-9_]+|\s+|.")
_TONES = {
    "Token.Comment": "muted",
    "Token.Keyword": "keyword",
    "Token.Operator.Word": "keyword",
    "Token.Literal.String": "string",
    "Token.Literal.Number": "number",
    "Token.Name.Builtin": "number",
    "Token.Name.Constant": "number",
    "Token.Name.Attribute": "number",
    "Token.Name.Function": "definition",
    "Token.Name.Class": "definition",
    "Token.Name.Decorator": "definition",
    "Token.Name.Tag": "definition",
    "Token.Generic.Heading": "definition",
    "Token.Generic.Subheading": "definition",
}


class Span(NamedTuple):
    """A stretch of a line, and the theme's colour for it."""

    start: int
    end: int
    tone: str = ""


class Style(NamedTuple):
    """How one line is drawn."""

    colours: Sequence[Span] = ()
    changed_words: Sequence[Span] = ()


class _Worker(QObject):
    """Colours lines on a thread of its own.

    Outlives every view, so that its thread never holds the last reference to a widget.
    """

    finished = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.pool = ThreadPoolExecutor(1, "colouring")


@cache
def worker() -> _Worker:
    """The shared worker. Its `finished` says that there are new styles to paint."""
    return _Worker()


class Styles:
    """The styles of one diff. A line is plain until its style is ready."""

    def __init__(self) -> None:
        self._batches: dict[tuple[FileDiff, int], Future[list[Style]]] = {}
        self._wanted: set[tuple[FileDiff, int]] = set()

    def forget(self, file: FileDiff) -> None:
        """Drops the styles of a file whose lines have changed."""
        self._batches = {key: batch for key, batch in self._batches.items() if key[0] is not file}

    def of(self, file: FileDiff, index: int) -> Style:
        start = index - index % _LINES_AT_ONCE
        batch = self._batches.get((file, start))
        if batch is None:
            if not self._wanted:
                # This is asked while painting, which would have to share Python's lock with the worker.
                QTimer.singleShot(0, worker(), self._start_wanted)
            self._wanted.add((file, start))
        if batch is None or not batch.done() or batch.exception():
            return Style()
        return batch.result()[index - start]

    def _start_wanted(self) -> None:
        while self._wanted:
            file, start = self._wanted.pop()
            batch = worker().pool.submit(styles_of, file.path, file.lines[start : start + _LINES_AT_ONCE])
            self._batches[file, start] = batch
        # The one thread works in order, so this paints once, when it has nothing left to do.
        worker().pool.submit(worker().finished.emit)


def styles_of(path: str, lines: Sequence[Line]) -> list[Style]:
    """The style of each line of a file.

    Each side of each hunk is lexed as a whole, so that a string of several lines keeps its colour.
    """
    colours: dict[int, list[Span]] = {}
    if lexer := _lexer_for(PurePosixPath(path).name):
        for is_code, hunk in groupby(range(len(lines)), lambda at: lines[at].kind not in ("hunk", "note")):
            places = list(hunk) if is_code else []
            for other_side in ("added", "removed"):
                side = [at for at in places if lines[at].kind != other_side]
                colours.update(zip(side, _colours(lexer, [lines[at].text for at in side]), strict=False))
    words: dict[int, list[Span]] = {}
    for old, new in _replaced_lines(lines):
        words[old], words[new] = changed_words(lines[old].text, lines[new].text)
    return [Style(colours.get(at, ()), words.get(at, ())) for at in range(len(lines))]


def changed_words(old: str, new: str) -> tuple[list[Span], list[Span]]:
    """What differs in each line. Nothing is marked in lines that have little in common."""
    if max(len(old), len(new)) > _LONGEST_LEXED:
        return [], []
    old_words = _WORD.findall(old)
    new_words = _WORD.findall(new)
    gone: list[Span] = []
    come: list[Span] = []
    for tag, *ends in SequenceMatcher(None, old_words, new_words, autojunk=False).get_opcodes():
        if tag != "equal":
            gone += _span(old_words, ends[0], ends[1])
            come += _span(new_words, ends[2], ends[3])
    shared = len(old.strip()) - sum(span.end - span.start for span in gone)
    if shared < _LEAST_SHARED * min(len(old.strip()), len(new.strip())):
        return [], []
    return gone, come


def _span(words: list[str], first: int, last: int) -> list[Span]:
    start = sum(map(len, words[:first]))
    return [Span(start, start + sum(map(len, words[first:last])))] if last > first else []


def _replaced_lines(lines: Sequence[Line]) -> Iterator[tuple[int, int]]:
    """Pairs each run of removed lines with the run of added lines after it."""
    removed: list[int] = []
    for kind, run in groupby(range(len(lines)), lambda at: lines[at].kind):
        places = list(run)
        if kind == "added":
            yield from zip(removed, places, strict=False)
        removed = places if kind == "removed" else []


def _colours(lexer: "Lexer", texts: list[str]) -> list[list[Span]]:
    source = "".join(f"{text}\n" if len(text) <= _LONGEST_LEXED else "\n" for text in texts)
    lines: list[list[Span]] = [[]]
    column = 0
    for _, token, text in lexer.get_tokens_unprocessed(source):
        tone = _tone_of(str(token))
        for number, part in enumerate(text.split("\n")):
            if number:
                lines.append([])
                column = 0
            if part and tone:
                lines[-1].append(Span(column, column + len(part), tone))
            column += len(part)
    return lines


@cache
def _tone_of(token: str) -> str:
    return next((tone for family, tone in _TONES.items() if token.startswith(family)), "")


@lru_cache(64)
def _lexer_for(name: str) -> "Lexer | None":
    try:
        return get_lexer_for_filename(name)
    except ClassNotFound:
        return None
