"""Text from users and agents, in forms that Qt does not take for markup."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from nightshift_desktop.text.plain import headline, printable


def plain_label(text: str, bold: bool = False) -> QLabel:
    label = QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
    label.setText(printable(text))
    if bold:
        font = label.font()
        font.setBold(True)
        label.setFont(font)
    return label


def menu_text(text: str) -> str:
    """One line, in which no ampersand marks a shortcut."""
    return headline(text, 56).replace("&", "&&")
