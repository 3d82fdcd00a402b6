"""Text boxes that grow with what is typed."""

from collections.abc import Callable

from PySide6.QtCore import QMimeData, Qt
from PySide6.QtGui import QDropEvent

from nightshift_desktop.ui.window.parts.controls import TextBox

_PADDING = 18


class GrowingBox(TextBox):
    """A text box that is as high as its text, between two numbers of lines."""

    def __init__(self, placeholder: str, fewest: int, most: int) -> None:
        super().__init__(placeholder, fewest)
        self._fewest = fewest
        self._most = most
        self.document().documentLayout().documentSizeChanged.connect(self._fit)
        self._fit()

    def limit_to(self, most: int) -> None:
        self._most = most
        self._fit()

    def _fit(self) -> None:
        # A plain document measures its height in lines, wrapped ones included.
        lines = int(self.document().size().height())
        shown = max(self._fewest, min(lines, self._most))
        self.setFixedHeight((self.fontMetrics().lineSpacing() + 1) * shown + _PADDING)


class PromptBox(GrowingBox):
    """Offers what is pasted or dropped to `take`, and inserts it as text only if that declines."""

    def __init__(self, placeholder: str, take: Callable[[QMimeData], bool]) -> None:
        super().__init__(placeholder, 3, 10)
        self._take = take

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        return source.hasImage() or source.hasUrls() or super().canInsertFromMimeData(source)

    def insertFromMimeData(self, source: QMimeData) -> None:
        if not self._take(source):
            super().insertFromMimeData(source)

    def dropEvent(self, event: QDropEvent) -> None:
        super().dropEvent(event)
        if event.source() is None:
            # After a move, the other program would delete the user's text or file.
            event.setDropAction(Qt.DropAction.CopyAction)
