"""The diff, worked with the pointer or the keyboard."""

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence, QMouseEvent
from PySide6.QtWidgets import QApplication

from nightshift_desktop.git.patch import FileDiff
from nightshift_desktop.text.language import tr
from nightshift_desktop.ui.window.diff.canvas import DiffCanvas
from nightshift_desktop.ui.window.diff.context import gap_at, gap_holding
from nightshift_desktop.ui.window.diff.painting import gap_in_words, switch_area, viewed_area
from nightshift_desktop.ui.window.diff.rows import Row, Side
from nightshift_desktop.ui.window.parts.controls import is_enter

_SIGNS = {"added": "+", "removed": "-", "context": " "}
_LINES_AFTER_COMMENT = 4


class DiffLines(DiffCanvas):
    """A diff that can be read, folded, copied from and commented on."""

    leave_out_wanted = Signal(object)
    """With all the paths that are to be left out."""
    viewed_changed = Signal()
    context_wanted = Signal(object, object)
    """With a file, and the ranges of its lines to give to `show_context`."""
    reveal_wanted = Signal(int, int)
    """With the top and the bottom of what should be scrolled into sight."""
    top_wanted = Signal(int)
    """With the height that should be scrolled to the top."""

    def __init__(self) -> None:
        super().__init__()
        self._is_selecting = False
        self.setAccessibleName(tr("Changes"))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)

    def toPlainText(self) -> str:
        """The whole diff as text."""
        parts = []
        for file in self.files:
            parts.append(file.path)
            parts += [_SIGNS.get(line.kind, "") + line.text for line in file.lines]
        return "\n".join(parts)

    def step_to_file(self, step: int) -> None:
        """Goes to the next file, or with -1 the previous one. From outside the diff, to the first."""
        headings = list(self.rows.headings.values())
        if not self.hasFocus():
            ahead = headings
        elif step > 0:
            ahead = [index for index in headings if index > self.current]
        else:
            ahead = [index for index in reversed(headings) if index < self.current]
        if ahead and self.isVisible():
            self._open_at(self.rows.all[ahead[0]].file)

    def ask_for_commented_lines(self) -> None:
        """Asks for the unchanged lines that have comments, and that the diff leaves out."""
        files = {file.path: file for file in self.files}
        for place in self.comments:
            file = files.get(place.path)
            if file and not place.is_removed and gap_holding(file, place.number):
                self.context_wanted.emit(file, [range(place.number, place.number + _LINES_AFTER_COMMENT)])

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        by_tab = event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason)
        if by_tab and self.rows.all:
            self._go_to(self.current)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not self.rows.all:
            event.ignore()
            return
        key = event.key()
        row = self.rows.all[self.current]
        is_plain = not event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
        if event.matches(QKeySequence.StandardKey.Copy):
            self._copy()
        elif key in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            selects = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
            self._step(-1 if key == Qt.Key.Key_Up else 1, selects)
        elif is_plain and key in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self._go_sideways(row, "old" if key == Qt.Key.Key_Left else "new")
        elif is_plain and key == Qt.Key.Key_V:
            self._mark_viewed(row.file)
        elif is_plain and key == Qt.Key.Key_X:
            self._switch(row.file)
        elif is_plain and (is_enter(event) or (key == Qt.Key.Key_C and row.kind == "line")):
            self._activate(self.current)
        else:
            event.ignore()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton or not self.rows.all:
            return
        place = event.position().toPoint()
        index = self._index_at(place)
        row = self.rows.all[index]
        self._is_selecting = row.kind == "line" and not self._is_in_margin(row, place)
        if row.kind in ("space", "comment"):
            return
        self.side = self._side_at(place)
        self.current = index
        if not event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.anchor = index
        if row.kind == "file" and place.x() >= viewed_area(self.rect()).left():
            self._mark_viewed(row.file)
        elif row.kind == "file" and self.can_leave_out and place.x() >= switch_area(self.rect()).left():
            self._switch(row.file)
        elif not self._is_selecting:
            self._activate(index)
        self.update()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._is_selecting:
            self._activate(self.current)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not self.rows.all:
            return
        place = event.position().toPoint()
        index = self._index_at(place)
        if self._is_selecting and event.buttons() & Qt.MouseButton.LeftButton:
            self._go_to(self.rows.at(place.y()), selects=True)
        row = self.rows.all[index]
        offers_comment = row.kind == "line" and self.can_comment and self._is_in_margin(row, place)
        is_button = offers_comment or row.kind in ("entry", "more", "file", "gap")
        self.setCursor(Qt.CursorShape.PointingHandCursor if is_button else Qt.CursorShape.ArrowCursor)
        if (index, self._side_at(place)) != (self.hovered, self.hovered_side):
            self.hovered = index
            self.hovered_side = self._side_at(place)
            self.update()

    def _side_at(self, place: QPoint) -> Side:
        return "old" if self.rows.side_by_side and place.x() < self.rows.measures.half.width else "new"

    def _is_in_margin(self, row: Row, place: QPoint) -> bool:
        """Whether that place of a line is among its numbers."""
        measures = self.rows.measures.half if self.rows.has_two_sides(row) else self.rows.measures
        return place.x() % measures.width < measures.code_left

    def _index_at(self, place: QPoint) -> int:
        pinned = self.pinned_heading()
        return pinned[0] if pinned and pinned[1].contains(place) else self.rows.at(place.y())

    def _step(self, step: int, selects: bool) -> None:
        in_sight = self.visibleRegion().boundingRect()
        index = self.current + step
        # After the page was scrolled away from the chosen row, go on from what is being read.
        if not in_sight.isEmpty() and not in_sight.intersects(self.area_of(self.current)):
            index = self.rows.at(in_sight.top() + self.rows.measures.heading)
        while 0 <= index < len(self.rows.all) and self.rows.all[index].kind in ("space", "comment"):
            index += step
        if 0 <= index < len(self.rows.all):
            self._go_to(index, selects)
        elif index < 0:
            self.reveal_wanted.emit(in_sight.top() - 3 * self.rows.measures.line, in_sight.top())

    def _go_to(self, index: int, selects: bool = False) -> None:
        self.current = index
        if not selects:
            self.anchor = index
        row = self.rows.all[index]
        area = self.area_of(index)
        self.setAccessibleDescription(self._description_of(row))
        self.reveal_wanted.emit(area.top() - self.rows.measures.heading, area.bottom())
        self.update()

    def _description_of(self, row: Row) -> str:
        if row.kind == "gap" and (gap := gap_at(row.file, row.line)):
            return gap_in_words(gap)
        return row.file.lines[row.line_on(self.side)].text if row.kind == "line" else row.file.path

    def _go_sideways(self, row: Row, side: Side) -> None:
        """Goes to the row's line on that side. If there is none to go to, folds or unfolds the file."""
        if self.side_of(row, side) != self.side_of(row, self.side):
            self.side = side
            self._go_to(self.current)
        elif side == "old" or row.kind != "line":
            self._fold(row.file, side == "old")

    def _mark_viewed(self, file: FileDiff) -> None:
        self.show_viewed(self.viewed ^ {file.fingerprint})
        self._go_to(self.rows.headings[file])
        self.viewed_changed.emit()

    def _open_at(self, file: FileDiff) -> None:
        self.setFocus()
        self._go_to(self.rows.headings[file])
        self.top_wanted.emit(self.rows.tops[self.current])

    def _activate(self, index: int) -> None:
        row = self.rows.all[index]
        if row.kind == "entry":
            self.fold(row.file, False)
            self._open_at(row.file)
        elif row.kind == "more":
            self.list_all_files()
        elif row.kind == "file":
            self._fold(row.file, row.file.path not in self.folded)
        elif row.kind == "gap" and (gap := gap_at(row.file, row.line)):
            self.context_wanted.emit(row.file, gap.next_to_show())
        elif box := self.write_comment(row):
            self.reveal_wanted.emit(box.y(), box.geometry().bottom() + 8)

    def _fold(self, file: FileDiff, is_folded: bool) -> None:
        self.fold(file, is_folded)
        self._go_to(self.rows.headings[file])

    def _switch(self, file: FileDiff) -> None:
        if self.can_leave_out:
            self.left_out ^= {file.path}
            self.leave_out_wanted.emit(sorted(self.left_out))
            self.update()

    def _copy(self) -> None:
        first = min(self.anchor, self.current)
        chosen = self.rows.all[first : max(self.anchor, self.current) + 1]
        if len(chosen) > 1:
            chosen = [row for row in chosen if self.side_of(row, self.side) in (None, self.side)] or chosen
        lines = [row.file.lines[row.line_on(self.side)].text for row in chosen if row.kind == "line"]
        QApplication.clipboard().setText("\n".join(lines) if lines else chosen[0].file.path)
