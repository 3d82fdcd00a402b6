"""Paints one row of a diff."""

from itertools import pairwise
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QFontMetricsF, QPainter

from nightshift_desktop.git.patch import FileDiff, Line
from nightshift_desktop.snapshots.words import change_name
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import headline
from nightshift_desktop.ui.theme import colour, tint
from nightshift_desktop.ui.window.diff.colouring import Span, Style
from nightshift_desktop.ui.window.diff.context import Gap
from nightshift_desktop.ui.window.diff.rows import Measures, Side, line_starts
from nightshift_desktop.ui.window.parts.glyphs import fill_rounded, paint_glyph
from nightshift_desktop.ui.window.parts.labels import font

_MIDDLE = Qt.AlignmentFlag.AlignVCenter
_TONES = {"added": "good", "removed": "bad", "hunk": "accent"}
_SIGNS = {"added": "+", "removed": "−"}


class Marks(NamedTuple):
    """What the user has done with a file."""

    is_folded: bool
    is_viewed: bool
    is_left_out: bool


def viewed_area(heading: QRect) -> QRect:
    """Where a file's heading has the box that marks it as viewed, with its caption."""
    width = QFontMetrics(font(0.92)).horizontalAdvance(tr("Viewed")) + 38
    return QRect(heading.right() - width, heading.top(), width, heading.height())


def switch_area(heading: QRect) -> QRect:
    """Where a file's heading has the switch that leaves it out, with its caption."""
    width = QFontMetrics(font(0.92)).horizontalAdvance(tr("Leave out")) + 52
    return QRect(viewed_area(heading).left() - width, heading.top(), width, heading.height())


def side_area(area: QRect, side: Side) -> QRect:
    """One half of a row."""
    half = area.width() // 2
    return area.adjusted(half, 0, 0, 0) if side == "new" else QRect(area.x(), area.y(), half, area.height())


def paint_entry(painter: QPainter, area: QRect, file: FileDiff, marks: Marks) -> None:
    """Paints a line of the list of files."""
    middle = QPointF(area.left() + 16, QRectF(area).center().y())
    paint_glyph(painter, "tick" if marks.is_viewed else "read", middle, 13, colour("muted"))
    _paint_name(painter, area.adjusted(30, 0, -10, 0), file, marks, is_heading=False)


def paint_gap(painter: QPainter, area: QRect, gap: Gap, header: str) -> None:
    """Paints the row that stands for unchanged lines. `header` is the next hunk's, or empty."""
    painter.fillRect(area, tint("accent", 0.06))
    paint_glyph(painter, "expand", QPointF(area.left() + 16, QRectF(area).center().y()), 14, colour("accent"))
    words = gap_in_words(gap)
    paint_remark(painter, area.adjusted(22, 0, 0, 0), words, "accent")
    used = painter.fontMetrics().horizontalAdvance(words)
    enclosing_function = header.removeprefix("@@").partition("@@")[2].strip()
    paint_remark(painter, area.adjusted(used + 38, 0, 0, 0), enclosing_function, "muted")


def gap_in_words(gap: Gap) -> str:
    if gap.last is None:
        return tr("Show the lines below")
    return tr("Unchanged lines: {count}").format(count=f"{gap.last - gap.first + 1:,}")


def paint_remark(painter: QPainter, area: QRect, text: str, tone: str) -> None:
    painter.setFont(font(0.95))
    painter.setPen(colour(tone))
    room = area.adjusted(8, 0, -8, 0)
    shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, room.width())
    painter.drawText(room, _MIDDLE, shown)


def paint_heading(painter: QPainter, area: QRect, file: FileDiff, marks: Marks, can_leave_out: bool) -> None:
    painter.fillRect(area, colour("card"))
    fill_rounded(painter, QRectF(area), 6, colour("window"), colour("border"))
    arrow = QPointF(area.left() + 16, QRectF(area).center().y())
    if file.added or file.removed:
        paint_glyph(painter, "folded" if marks.is_folded else "chevron", arrow, 14, colour("muted"))
    room = area.adjusted(30, 0, -10, 0)
    _paint_viewed_box(painter, viewed_area(area), marks.is_viewed)
    room.setRight(viewed_area(area).left() - 6)
    if can_leave_out:
        _paint_switch(painter, switch_area(area), marks.is_left_out)
        room.setRight(switch_area(area).left() - 6)
    _paint_name(painter, room, file, marks, is_heading=True)


def paint_line(
    painter: QPainter, area: QRect, line: Line, style: Style, measures: Measures, side: Side | None = None
) -> None:
    """Paints a line with both its numbers, or with that of one side."""
    tone = _TONES.get(line.kind)
    if tone:
        painter.fillRect(area, tint(tone, 0.06 if line.kind == "hunk" else 0.1))
    painter.setFont(measures.code_font)
    painter.setPen(colour("muted"))
    cell = QRect(area.left(), area.top(), measures.number - 4, measures.line)
    numbers = {None: (line.old, line.new), "old": (line.old,), "new": (line.new,)}
    for number in numbers[side]:
        if number:
            painter.drawText(cell, Qt.AlignmentFlag.AlignRight | _MIDDLE, str(number))
        cell.translate(measures.number, 0)
    if line.kind in _SIGNS:
        painter.setPen(colour(tone or ""))
        painter.drawText(cell.translated(4, 0), _MIDDLE, _SIGNS[line.kind])
    if line.kind in ("hunk", "note"):
        style = Style([Span(0, len(line.text), "muted")])
    piece = QRectF(area.left() + measures.code_left, area.top(), 0, measures.line)
    for start, end in pairwise([*line_starts(line.text, measures.columns), len(line.text)]):
        _paint_piece(painter, piece, line.text, Span(start, end, tone or ""), style)
        piece.translate(0, measures.line)


def paint_comment_offer(painter: QPainter, area: QRect, measures: Measures) -> None:
    """The plus beside the line under the pointer."""
    left = area.left() + measures.numbers * measures.number
    square = QRectF(left, area.top() + 1, measures.line - 2, measures.line - 2)
    fill_rounded(painter, square, 4, colour("button"))
    paint_glyph(painter, "plus", square.center(), 12, QColor("white"))


def _paint_piece(painter: QPainter, area: QRectF, text: str, piece: Span, style: Style) -> None:
    """The part of a line that fits on one line of the screen."""
    metrics = QFontMetricsF(painter.font())
    baseline = area.top() + (area.height() - metrics.height()) / 2 + metrics.ascent()

    def left_of(column: int) -> float:
        return area.left() + metrics.horizontalAdvance(text[piece.start : column])

    def within(span: Span) -> Span:
        return Span(max(span.start, piece.start), min(span.end, piece.end), span.tone)

    def write(span: Span) -> None:
        if span.start < span.end:
            painter.setPen(colour(span.tone))
            painter.drawText(QPointF(left_of(span.start), baseline), text[span.start : span.end])

    for word in map(within, style.changed_words):
        if word.start < word.end:
            left = left_of(word.start)
            mark = QRectF(left, area.top() + 1, left_of(word.end) - left, area.height() - 2)
            fill_rounded(painter, mark, 2, tint(piece.tone, 0.24))
    written = piece.start
    for span in map(within, style.colours):
        if span.start < span.end:
            write(Span(written, span.start))
            write(span)
            written = span.end
    write(Span(written, piece.end))


def _paint_name(painter: QPainter, area: QRect, file: FileDiff, marks: Marks, is_heading: bool) -> None:
    is_left_out = marks.is_left_out
    painter.setFont(font(0.92))
    room = QRect(area)
    facts = [
        (f"−{file.removed:,}" if file.removed else "", "bad"),
        (f"+{file.added:,}" if file.added else "", "good"),
        (tr("left out") if is_left_out and not is_heading else _kind_of(file), "muted"),
    ]
    for text, tone in facts:
        if text:
            painter.setPen(colour(tone))
            painter.drawText(room, Qt.AlignmentFlag.AlignRight | _MIDDLE, text)
            room.setRight(room.right() - painter.fontMetrics().horizontalAdvance(text) - 8)
    letters = font(0.95, bold=is_heading)
    letters.setStrikeOut(is_left_out)
    painter.setFont(letters)
    painter.setPen(colour("muted" if is_left_out or marks.is_viewed else "text"))
    name = headline(f"{file.old_path} → {file.path}" if file.old_path else file.path, 600)
    shown = painter.fontMetrics().elidedText(name, Qt.TextElideMode.ElideLeft, room.width())
    painter.drawText(room, _MIDDLE, shown)


def _kind_of(file: FileDiff) -> str:
    if file.is_generated:
        return tr("generated")
    if file.change == "renamed":
        return tr("renamed")
    return "" if file.change == "modified" else change_name(file.change)


def _paint_viewed_box(painter: QPainter, area: QRect, is_on: bool) -> None:
    box = QRectF(area.left() + 8, QRectF(area).center().y() - 7, 14, 14)
    fill_rounded(painter, box, 3, colour("button" if is_on else "card"), None if is_on else colour("muted"))
    if is_on:
        paint_glyph(painter, "tick", box.center(), 12, QColor("white"))
    painter.setFont(font(0.92))
    painter.setPen(colour("text" if is_on else "muted"))
    painter.drawText(area.adjusted(28, 0, 0, 0), _MIDDLE, tr("Viewed"))


def _paint_switch(painter: QPainter, area: QRect, is_on: bool) -> None:
    painter.setFont(font(0.92))
    painter.setPen(colour("text" if is_on else "muted"))
    painter.drawText(area.adjusted(8, 0, 0, 0), _MIDDLE, tr("Leave out"))
    track = QRectF(area.right() - 36, QRectF(area).center().y() - 8, 28, 16)
    fill_rounded(painter, track, 8, colour("button" if is_on else "border"))
    knob = QRectF(track.left() + (14 if is_on else 2), track.top() + 2, 12, 12)
    fill_rounded(painter, knob, 6, QColor("white"))
