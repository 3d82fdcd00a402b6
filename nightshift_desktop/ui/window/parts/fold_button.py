"""A line that opens and closes what is under it."""

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QFont, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QSizePolicy

from nightshift_desktop.ui.theme import colour, tint
from nightshift_desktop.ui.window.parts.controls import is_enter
from nightshift_desktop.ui.window.parts.glyphs import fill_rounded, paint_glyph
from nightshift_desktop.ui.window.parts.labels import font


class FoldButton(QAbstractButton):
    """An arrow, a caption and a remark. It is checked while it is open."""

    def __init__(self, caption: str = "", letters: QFont | None = None) -> None:
        super().__init__()
        self.caption = caption
        self.remark = ""
        self.remark_tone = "muted"
        self.setFont(letters or font(1.05, bold=True))
        self.setCheckable(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.say(caption)

    def say(self, caption: str, remark: str = "", tone: str = "muted") -> None:
        self.caption = caption
        self.remark = remark
        self.remark_tone = tone
        self.setText(caption.replace("&", "&&"))
        self.setAccessibleDescription(remark)
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(200, self.fontMetrics().height() + 8)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if is_enter(event):
            self.click()
        elif event.key() == Qt.Key.Key_Space:
            super().keyPressEvent(event)
        else:
            event.ignore()

    def paintEvent(self, event: QPaintEvent) -> None:
        area = QRectF(self.rect())
        with QPainter(self) as painter:
            fill = tint("accent", 0.07 if self.underMouse() and self.isCheckable() else 0)
            fill_rounded(painter, area, 5, fill, colour("accent") if self.hasFocus() else None)
            if self.isCheckable():
                arrow = "chevron" if self.isChecked() else "folded"
                paint_glyph(painter, arrow, QPointF(8, area.center().y()), 14, colour("muted"))
            self.paint_words(painter, area.adjusted(20, 0, -4, 0))

    def paint_words(self, painter: QPainter, area: QRectF) -> None:
        """Paints the caption and the remark. The caption is shortened first."""
        painter.setFont(font(0.92))
        remark_width = min(painter.fontMetrics().horizontalAdvance(self.remark) + 2, area.width() * 0.7)
        room = int(area.width() - remark_width - 12)
        painter.setFont(self.font())
        painter.setPen(colour("text"))
        caption = self.fontMetrics().elidedText(self.caption, Qt.TextElideMode.ElideRight, room)
        painter.drawText(area, Qt.AlignmentFlag.AlignVCenter, caption)
        rest = area.adjusted(self.fontMetrics().horizontalAdvance(caption) + 12, 0, 0, 0)
        painter.setFont(font(0.92))
        painter.setPen(colour(self.remark_tone))
        remark = painter.fontMetrics().elidedText(self.remark, Qt.TextElideMode.ElideRight, int(rest.width()))
        painter.drawText(rest, Qt.AlignmentFlag.AlignVCenter, remark)
