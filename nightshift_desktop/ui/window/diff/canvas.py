"""The diff as one tall widget inside a scrolling page: what is folded, chosen and commented on."""

from collections.abc import Collection, Mapping, Sequence

from PySide6.QtCore import QEvent, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QRegion, QResizeEvent
from PySide6.QtWidgets import QWidget

from nightshift_desktop.git.patch import FileDiff
from nightshift_desktop.text.language import tr
from nightshift_desktop.ui.theme import colour, tint
from nightshift_desktop.ui.window.diff import painting
from nightshift_desktop.ui.window.diff.colouring import Styles, worker
from nightshift_desktop.ui.window.diff.comments import CommentBox, Place, place_of
from nightshift_desktop.ui.window.diff.context import gap_at, insert_context
from nightshift_desktop.ui.window.diff.rows import Measures, Row, Rows, Side
from nightshift_desktop.ui.window.parts.glyphs import fill_rounded


class DiffCanvas(QWidget):
    """Lays out and paints a diff. `DiffLines` adds the pointer and the keys."""

    comments_changed = Signal()
    laid_out = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.files: Sequence[FileDiff] = ()
        self.rows = Rows((), Measures.of((), 0))
        self.folded: set[str] = set()
        self.left_out: frozenset[str] = frozenset()
        self.viewed: frozenset[str] = frozenset()
        """The fingerprints of the files that are marked as viewed."""
        self.can_leave_out = False
        self.can_comment = False
        self.current = 0
        """The row that the keys act on. The rows from `anchor` to it are selected."""
        self.anchor = 0
        self.side: Side = "new"
        """The side that the keys act on, where a row has two."""
        self.hovered: int | None = None
        self.hovered_side: Side = "new"
        self._wants_two_sides: bool | None = None
        self._lists_all = False
        self._styles = Styles()
        self._boxes: dict[Place, CommentBox] = {}
        self.setFixedHeight(0)
        worker().finished.connect(self._repaint)

    @property
    def comments(self) -> dict[Place, str]:
        """The comments that are not empty."""
        texts = {place: box.toPlainText() for place, box in self._boxes.items()}
        return {place: text for place, text in texts.items() if text.strip()}

    def show_files(self, files: Sequence[FileDiff]) -> None:
        """Shows these files. One that was shown before stays folded or open, unless it has changed."""
        known = {file.fingerprint for file in self.files}
        kept = {file.path for file in files if file.fingerprint in known} & self.folded
        new = (file for file in files if file.fingerprint not in known)
        self.folded = kept | {file.path for file in new if self._starts_folded(file)}
        self.files = files
        self._styles = Styles()
        self._lists_all = self._lists_all and bool(files)
        self._lay_out()

    def show_viewed(self, fingerprints: frozenset[str]) -> None:
        """Replaces the marks. A file folds when it gets one, and opens when it loses it."""
        changed = fingerprints ^ self.viewed
        self.viewed = fingerprints
        for file in self.files:
            if file.fingerprint in changed:
                self.folded.discard(file.path)
                if self._starts_folded(file):
                    self.folded.add(file.path)
        if changed:
            self._lay_out()

    def show_side_by_side(self, is_wanted: bool) -> None:
        """Takes the user's choice, which holds wherever there is room. Until then, the width decides."""
        self._wants_two_sides = is_wanted
        self._lay_out()

    def show_context(self, file: FileDiff, parts: Mapping[range, Sequence[str]]) -> None:
        """Puts unchanged lines into a file, by their numbers. The keys stay on what is left of the gap."""
        if file not in self.files:
            return
        index = self.current
        was_on_gap = self.rows.all[index].kind == "gap"
        for numbers, texts in parts.items():
            insert_context(file, numbers, texts)
        self._styles.forget(file)
        self._lay_out()
        if was_on_gap:
            nearby = range(index, min(index + sum(map(len, parts)) + 1, len(self.rows.all)))
            gaps = (at for at in nearby if self.rows.all[at].kind == "gap" and self.rows.all[at].file is file)
            self.current = self.anchor = next(gaps, min(index, len(self.rows.all) - 1))

    def show_left_out(self, paths: Collection[str], can_change: bool) -> None:
        self.left_out = frozenset(paths)
        self.can_leave_out = can_change
        self.update()

    def show_comments(self, comments: Mapping[Place, str]) -> None:
        """Replaces all the comments."""
        for place in list(self._boxes):
            self._remove_box(place)
        for place, text in comments.items():
            self._add_box(place).setPlainText(text)
        self._lay_out()
        self.comments_changed.emit()

    def write_comment(self, row: Row) -> CommentBox | None:
        """Puts the cursor in the comment on that row's line. None if it can have none."""
        place = place_of(row.file, row.file.lines[row.line_on(self.side)]) if row.kind == "line" else None
        if place is None or not self.can_comment:
            return None
        box = self._boxes.get(place) or self._add_box(place)
        self._lay_out()
        box.setFocus()
        return box

    def fold(self, file: FileDiff, is_folded: bool) -> None:
        self.folded = self.folded | {file.path} if is_folded else self.folded - {file.path}
        self._lay_out()

    def list_all_files(self) -> None:
        self._lists_all = True
        self._lay_out()

    def area_of(self, index: int) -> QRect:
        top = self.rows.tops[index]
        return QRect(0, top, self.width(), self.rows.tops[index + 1] - top)

    def side_of(self, row: Row, wanted: Side) -> Side | None:
        """The wanted side, or the other if only that has a line. None for a row that is not in halves."""
        if not self.rows.has_two_sides(row):
            return None
        sides: dict[str, Side] = {"removed": "old", "added": "new"}
        return sides.get(row.file.lines[row.line_on(wanted)].kind, wanted)

    def area_on(self, index: int, wanted: Side) -> QRect:
        """The half of a row that `side_of` gives, or all of it."""
        side = self.side_of(self.rows.all[index], wanted)
        return painting.side_area(self.area_of(index), side) if side else self.area_of(index)

    def pinned_heading(self) -> tuple[int, QRect] | None:
        """The heading that stays at the top while its file scrolls beneath it, and where it is."""
        top = self.visibleRegion().boundingRect().top()
        row = self.rows.all[self.rows.at(top)] if self.rows.all else None
        if row is None or row.kind not in ("file", "line", "gap", "comment"):
            return None
        return self.rows.headings[row.file], QRect(0, top, self.width(), self.rows.measures.heading)

    def follow_scrolling(self) -> None:
        """Paints the pinned heading in its new place, and keeps comment boxes from covering it."""
        pinned = self.pinned_heading()
        for box in self._boxes.values():
            if pinned and pinned[1].intersects(box.geometry()):
                # An empty mask would mean no mask, so this one always reaches past the box.
                box.setMask(QRegion(0, pinned[1].bottom() + 1 - box.y(), box.width(), box.height()))
            else:
                box.clearMask()
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.width() != self.rows.measures.width:
            self._lay_out()

    def leaveEvent(self, event: QEvent) -> None:
        self.hovered = None
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.rows.all:
            return
        exposed = event.rect()
        with QPainter(self) as painter:
            for index in range(self.rows.at(exposed.top()), self.rows.at(exposed.bottom()) + 1):
                self._paint_row(painter, index, self.area_of(index))
            if pinned := self.pinned_heading():
                self._paint_row(painter, *pinned)

    def _paint_row(self, painter: QPainter, index: int, area: QRect) -> None:
        row = self.rows.all[index]
        path = row.file.path
        marks = painting.Marks(
            path in self.folded, row.file.fingerprint in self.viewed, path in self.left_out
        )
        if row.kind == "entry":
            painting.paint_entry(painter, area, row.file, marks)
        elif row.kind == "more":
            painting.paint_remark(painter, area, tr("…and {count} more").format(count=row.line), "accent")
        elif row.kind == "cut":
            painting.paint_remark(painter, area, tr("Too much to show. Fold the files above it."), "warn")
        elif row.kind == "file":
            painting.paint_heading(painter, area, row.file, marks, self.can_leave_out)
        elif row.kind == "gap" and (gap := gap_at(row.file, row.line)):
            painting.paint_gap(painter, area, gap, row.file.lines[row.line].text if gap.last else "")
        elif row.kind == "line":
            self._paint_line(painter, index, area)
        if index == self.hovered and row.kind in ("entry", "more", "gap"):
            fill_rounded(painter, QRectF(area), 4, tint("accent", 0.07))
        if self.hasFocus() and min(self.anchor, self.current) <= index <= max(self.anchor, self.current):
            edge = colour("accent") if self.anchor == self.current else None
            side = self.side_of(row, self.side)
            chosen = painting.side_area(area, side) if side else area
            if edge or side in (None, self.side):
                fill_rounded(painter, QRectF(chosen), 3, tint("accent", 0.04 if edge else 0.16), edge)

    def _paint_line(self, painter: QPainter, index: int, area: QRect) -> None:
        row = self.rows.all[index]
        has_two_sides = self.rows.has_two_sides(row)
        measures = self.rows.measures.half if has_two_sides else self.rows.measures
        painter.setOpacity(0.45 if row.file.path in self.left_out else 1)
        if has_two_sides:
            self._paint_side(painter, row, area, "old")
            self._paint_side(painter, row, area, "new")
            painter.fillRect(measures.width, area.top(), 1, area.height(), colour("border"))
        else:
            style = self._styles.of(row.file, row.line)
            painting.paint_line(painter, area, row.file.lines[row.line], style, measures)
        painter.setOpacity(1)
        if index == self.hovered and self.can_comment and place_of(row.file, row.file.lines[row.line]):
            painting.paint_comment_offer(painter, self.area_on(index, self.hovered_side), measures)

    def _paint_side(self, painter: QPainter, row: Row, area: QRect, side: Side) -> None:
        half = painting.side_area(area, side)
        if self.side_of(row, side) != side:
            painter.fillRect(half, tint("muted", 0.06))
            return
        index = row.line_on(side)
        style = self._styles.of(row.file, index)
        painting.paint_line(painter, half, row.file.lines[index], style, self.rows.measures.half, side)

    def _starts_folded(self, file: FileDiff) -> bool:
        return file.is_generated or file.change == "deleted" or file.fingerprint in self.viewed

    def _repaint(self) -> None:
        self.update()

    def _lay_out(self) -> None:
        chosen = self.rows.all[self.current] if self.rows.all else None
        measures = Measures.of(self.files, self.width())
        is_wanted = measures.suits_two_sides if self._wants_two_sides is None else self._wants_two_sides
        side_by_side = is_wanted and measures.allows_two_sides
        self.rows = Rows(self.files, measures, self.folded, self._boxes, self._lists_all, side_by_side)
        if chosen is None or chosen.file not in self.rows.headings:
            self.current = 0
        elif chosen in self.rows.all:
            self.current = self.rows.all.index(chosen)
        elif chosen.kind != "more":
            same_line = (
                index
                for index, row in enumerate(self.rows.all)
                if row[:2] == chosen[:2] and chosen.line in (row.line, row.replaced)
            )
            self.current = next(same_line, self.rows.headings[chosen.file])
        self.anchor = self.current
        self.hovered = None
        self.setFixedHeight(self.rows.height)
        for place, box in self._boxes.items():
            index = self.rows.comments.get(place)
            if index is not None:
                numbers = 1 if self.rows.has_two_sides(self.rows.all[index]) else 2
                box.setGeometry(self.area_on(index, "new").adjusted(numbers * measures.number, 5, -8, -5))
            box.setVisible(index is not None)
        self.update()
        self.laid_out.emit()

    def _add_box(self, place: Place) -> CommentBox:
        box = self._boxes[place] = CommentBox(self)
        box.textChanged.connect(self.comments_changed)
        # Queued, since it is left in the middle of a click that must still land where it was aimed.
        box.abandoned.connect(self._drop_empty_boxes, Qt.ConnectionType.QueuedConnection)
        return box

    def _remove_box(self, place: Place) -> None:
        box = self._boxes.pop(place)
        box.blockSignals(True)
        box.hide()
        box.deleteLater()

    def _drop_empty_boxes(self) -> None:
        written = self.comments
        for place, box in list(self._boxes.items()):
            if place not in written and not box.hasFocus():
                self._remove_box(place)
        self._lay_out()
