"""The diff, worked with the pointer or the keyboard."""

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence, QMouseEvent
from PySide6.QtWidgets import QApplication

from nightshift_desktop.git.patch import FileDiff
from nightshift_desktop.text.language import tr
from nightshift_desktop.ui.window.diff.canvas import DiffCanvas
from nightshift_desktop.ui.window.diff.painting import switch_area
from nightshift_desktop.ui.window.parts.controls import is_enter

_SIGNS = {"added": "+", "removed": "-", "context": " "}


class DiffLines(DiffCanvas):
    """A diff that can be read, folded, copied from and commented on."""

    leave_out_wanted = Signal(object)
    """With all the paths that are to be left out."""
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
            self._fold(row.file, key == Qt.Key.Key_Left)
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
        self._is_selecting = row.kind == "line" and place.x() >= self.rows.measures.code_left
        if row.kind in ("gap", "comment"):
            return
        self.current = index
        if not event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.anchor = index
        if row.kind == "file" and self.can_leave_out and place.x() >= switch_area(self.rect()).left():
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
        kind = self.rows.all[index].kind
        in_margin = kind == "line" and self.can_comment and place.x() < self.rows.measures.code_left
        is_button = in_margin or kind in ("entry", "more", "file")
        self.setCursor(Qt.CursorShape.PointingHandCursor if is_button else Qt.CursorShape.ArrowCursor)
        if index != self.hovered:
            self.hovered = index
            self.update()

    def _index_at(self, place: QPoint) -> int:
        pinned = self.pinned_heading()
        return pinned[0] if pinned and pinned[1].contains(place) else self.rows.at(place.y())

    def _step(self, step: int, selects: bool) -> None:
        in_sight = self.visibleRegion().boundingRect()
        index = self.current + step
        # After the page was scrolled away from the chosen row, go on from what is being read.
        if not in_sight.isEmpty() and not in_sight.intersects(self.area_of(self.current)):
            index = self.rows.at(in_sight.top() + self.rows.measures.heading)
        while 0 <= index < len(self.rows.all) and self.rows.all[index].kind in ("gap", "comment"):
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
        self.setAccessibleDescription(row.file.lines[row.line].text if row.kind == "line" else row.file.path)
        self.reveal_wanted.emit(area.top() - self.rows.measures.heading, area.bottom())
        self.update()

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
        lines = [row.file.lines[row.line].text for row in chosen if row.kind == "line"]
        QApplication.clipboard().setText("\n".join(lines) if lines else chosen[0].file.path)
