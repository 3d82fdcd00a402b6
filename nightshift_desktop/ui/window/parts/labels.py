"""Fonts, and labels that never read their text as HTML."""

import html
import os
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QFont, QFontDatabase, QPainter, QPaintEvent
from PySide6.QtWidgets import QApplication, QLabel, QWidget

from nightshift_desktop.text.plain import printable
from nightshift_desktop.ui.theme import colour

_LONGEST_LABEL = 1200


def font(scale: float = 1, bold: bool = False) -> QFont:
    """A font sized against the system's, so that a setting for larger text is followed."""
    chosen = QApplication.font()
    chosen.setPointSizeF(chosen.pointSizeF() * scale)
    chosen.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return chosen


def fixed_font() -> QFont:
    chosen = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
    chosen.setStyleHint(QFont.StyleHint.Monospace)
    chosen.setPointSizeF(QApplication.font().pointSizeF() * 0.95)
    return chosen


def shortened(text: str, limit: int = _LONGEST_LABEL) -> str:
    return printable(text[:limit]) + "…" * (len(text) > limit)


def tooltip(text: str) -> str:
    """The text as escaped HTML, since Qt would otherwise guess whether a tooltip is markup."""
    return f'<p style="white-space: pre-wrap">{html.escape(shortened(text))}</p>' if text else ""


def short_path(path: str) -> str:
    home = Path.home()
    return os.path.join("~", *Path(path).relative_to(home).parts) if Path(path).is_relative_to(home) else path


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def set_tone(widget: QWidget, tone: str) -> None:
    if widget.property("tone") != tone:
        widget.setProperty("tone", tone)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


class Label(QLabel):
    def __init__(
        self, text: str = "", tone: str = "", scale: float = 1, bold: bool = False, wrap: bool = False
    ) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setFont(font(scale, bold))
        self.setProperty("tone", tone)
        if wrap:
            self.setWordWrap(True)
            # Else one long word would widen the window.
            self.setMinimumWidth(1)
            self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.say(text)

    def say(self, text: str, tone: str | None = None) -> None:
        self.setText(shortened(text))
        if tone is not None:
            set_tone(self, tone)


class Line(Label):
    """One line, cut to the room it has."""

    def minimumSizeHint(self) -> QSize:
        return QSize(20, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setPen(colour(self.property("tone")))
            text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
            painter.drawText(self.rect(), self.alignment(), text)
