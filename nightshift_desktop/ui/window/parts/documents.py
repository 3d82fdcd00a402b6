"""Read-only text with headings and colours. It is inserted piece by piece, and never parsed."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QTextBlockFormat, QTextCharFormat, QTextCursor, QTextOption
from PySide6.QtWidgets import QTextEdit

from nightshift_desktop.text.document import Block
from nightshift_desktop.text.plain import printable
from nightshift_desktop.ui.theme import colour, tint
from nightshift_desktop.ui.window.parts.labels import fixed_font, font

# Wrapping one endless line takes Qt seconds.
_LONGEST_LINE = 2000


def in_short_lines(text: str) -> str:
    lines = printable(text).split("\n")
    return "\n".join(
        line[at : at + _LONGEST_LINE] for line in lines for at in range(0, len(line) or 1, _LONGEST_LINE)
    )


class BlocksView(QTextEdit):
    def __init__(self) -> None:
        super().__init__()
        self._blocks: Sequence[Block] = ()
        self.setObjectName("bare")
        self.setReadOnly(True)
        self.setUndoRedoEnabled(False)
        self.setAcceptDrops(False)
        self.setTabChangesFocus(True)
        self.setWordWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        self.setTextInteractionFlags(
            Qt.TextInteractionFlag.TextSelectableByMouse | Qt.TextInteractionFlag.TextSelectableByKeyboard
        )
        self.document().setDocumentMargin(10)

    def show_blocks(self, blocks: Sequence[Block]) -> None:
        if blocks != self._blocks:
            self._blocks = blocks
            self._write()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and self._blocks:
            self._write()

    def _write(self) -> None:
        place = self.verticalScrollBar().value()
        self.clear()
        cursor = QTextCursor(self.document())
        cursor.beginEditBlock()
        for index, block in enumerate(self._blocks):
            shape, letters = _formats(block)
            if index:
                cursor.insertBlock(shape, letters)
            else:
                cursor.setBlockFormat(shape)
            cursor.insertText(in_short_lines(block.text), letters)
        cursor.endEditBlock()
        self.moveCursor(QTextCursor.MoveOperation.Start)
        self.verticalScrollBar().setValue(place)


def _formats(block: Block) -> tuple[QTextBlockFormat, QTextCharFormat]:
    shape, letters = QTextBlockFormat(), QTextCharFormat()
    letters.setForeground(colour(block.tone))
    if block.kind == "code":
        letters.setFont(fixed_font())
        shape.setBackground(tint(block.tone or "muted", 0.11 if block.tone else 0.06))
    elif block.kind == "line":
        letters.setFont(font())
        shape.setTopMargin(2)
        shape.setBottomMargin(2)
    else:
        letters.setFont(font(1.05 if block.kind == "heading" else 1.2, bold=True))
        shape.setTopMargin(14)
        shape.setBottomMargin(4)
    return shape, letters
