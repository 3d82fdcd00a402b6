"""Buttons, lists to choose from, switches and text boxes."""

import os
import re
import unicodedata
from collections.abc import Callable, Iterable
from typing import Any

from PySide6.QtCore import QPoint, QPointF, QRectF, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFileDialog,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QStyledItemDelegate,
    QWidget,
)

from nightshift_desktop.errors import BadInput
from nightshift_desktop.text.language import tr
from nightshift_desktop.ui.theme import colour
from nightshift_desktop.ui.window.parts.glyphs import fill_rounded, paint_glyph


def is_enter(event: QKeyEvent) -> bool:
    return event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)


class Button(QPushButton):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        # Qt would pass Enter to a dialog's default button, even from "Not now".
        if not is_enter(event):
            super().keyPressEvent(event)
        elif not event.isAutoRepeat():
            self.click()


def button(text: str, action: Callable[[], object] | None = None, kind: str = "") -> QPushButton:
    """Makes a button. `kind` is "primary", "quiet", "link" or nothing."""
    made = Button(text.replace("&", "&&"))
    made.setProperty("kind", kind)
    made.setAutoDefault(False)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if action:
        made.clicked.connect(lambda: action())
    return made


def entry(placeholder: str = "", text: str = "") -> QLineEdit:
    made = QLineEdit(text)
    made.setPlaceholderText(placeholder)
    return made


def typed_amount(text: str) -> float | None:
    """The amount typed in a box, or None if it is empty. Raises BadInput."""
    plain = unicodedata.normalize("NFKC", text).strip().lstrip("¥$ ")
    if not plain:
        return None
    if not re.fullmatch(r"(\d{1,15}\.?\d*|\.\d+)(e-\d+)?", plain):
        cause = tr('"{text}" is not a number.').format(text=text[:40])
        raise BadInput(cause, tr('Write it like "5" or "0.5".'))
    return int(plain) if plain.isdigit() else float(plain)


def choose_folder(parent: QWidget, start: str, chosen: Callable[[str], object]) -> None:
    dialog = QFileDialog(parent, tr("Choose a folder"), os.path.expanduser(start or "~"))
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.fileSelected.connect(chosen)
    dialog.open()


class Choice(QComboBox):
    """A drop-down list. With a placeholder, the user may also type a value."""

    def __init__(self, options: Iterable[tuple[str, Any]] = (), placeholder: str | None = None) -> None:
        super().__init__()
        self.setItemDelegate(QStyledItemDelegate(self))
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(6)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setEditable(placeholder is not None)
        self.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.hint(placeholder or "")
        self.offer(options)

    def hint(self, placeholder: str) -> None:
        if typed := self.lineEdit():
            typed.setPlaceholderText(placeholder)

    def offer(self, options: Iterable[tuple[str, Any]]) -> None:
        """Replaces the list's entries, keeping what was chosen or typed where possible."""
        chosen = self.value()
        with QSignalBlocker(self):
            self.clear()
            for text, value in options:
                self.addItem(text, value)
            if self.isEditable():
                self.setCurrentIndex(self.findText(chosen))
                self.setEditText(chosen)
            else:
                self.setCurrentIndex(max(0, self.findData(chosen)))

    def value(self) -> Any:
        return self.currentText().strip() if self.isEditable() else self.currentData()

    def choose(self, value: Any) -> None:
        if self.isEditable():
            self.setEditText(value)
            return
        if self.findData(value) < 0:
            self.addItem(str(value), value)
        self.setCurrentIndex(self.findData(value))

    def wheelEvent(self, event: QWheelEvent) -> None:
        # Scrolling a page must not change the values that pass under the pointer.
        event.ignore()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            paint_glyph(
                painter, "chevron", QPointF(self.width() - 13, self.height() / 2), 14, colour("muted")
            )


class Switch(QCheckBox):
    def sizeHint(self) -> QSize:
        return QSize(38, 26)

    def hitButton(self, position: QPoint) -> bool:
        return position.x() < self.sizeHint().width()

    def paintEvent(self, event: QPaintEvent) -> None:
        track = QRectF(0, self.height() / 2 - 10, 36, 20)
        with QPainter(self) as painter:
            fill = colour("button" if self.isChecked() else "border")
            fill_rounded(painter, track, 10, fill, colour("text") if self.hasFocus() else None)
            knob = QRectF(19 if self.isChecked() else 3, track.top() + 3, 14, 14)
            fill_rounded(painter, knob, 7, QColor("white"))


class TextBox(QPlainTextEdit):
    submitted = Signal()

    def __init__(self, placeholder: str, lines: int) -> None:
        super().__init__()
        self.setPlaceholderText(placeholder)
        self.setAccessibleName(placeholder)
        self.setTabChangesFocus(True)
        self.document().setDocumentMargin(2)
        self.setFixedHeight(self.fontMetrics().lineSpacing() * lines + 20)

    def lines(self) -> list[str]:
        return [line.strip() for line in self.toPlainText().splitlines() if line.strip()]

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if is_enter(event) and event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.submitted.emit()
        else:
            super().keyPressEvent(event)
