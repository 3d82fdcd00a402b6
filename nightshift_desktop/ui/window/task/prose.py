"""Text that takes as much height as it needs, for a page that scrolls as a whole."""

import math
from string import Template

from PySide6.QtCore import QByteArray, QEvent, Qt, QUrl, Signal
from PySide6.QtGui import QTextOption
from PySide6.QtWidgets import QTextBrowser, QTextEdit

from nightshift_desktop.ui.theme import colour
from nightshift_desktop.ui.window.parts.documents import BlocksView
from nightshift_desktop.ui.window.parts.labels import fixed_font
from nightshift_desktop.ui.window.task.markdown import is_web_address

_SHEET = Template("""
p, ul, ol, table { margin-top: 6px; margin-bottom: 6px; }
li { margin-bottom: 2px; }
h1, h2, h3, h4, h5, h6 { margin-top: 10px; margin-bottom: 4px; font-weight: 600; }
a { color: $accent; }
code, pre { font-family: "$fixed"; }
code { background-color: $wash; }
pre { white-space: pre-wrap; margin: 0; }
blockquote { color: $muted; margin-left: 16px; }
.target { color: $muted; }
.code { background-color: $wash; }
.grid { border-collapse: collapse; }
.grid td, .grid th { border: 1px solid $border; }
th { background-color: $wash; font-weight: 600; text-align: left; }
""")
# Qt gives headings fixed steps of size, and the largest would outshout the task's title.
_SMALLER_HEADINGS = {"h1>": "h3>", "h2>": "h4>", "h3>": "h4>", "h5>": "h4>", "h6>": "h4>"}


def _fit_to_text(view: QTextEdit) -> None:
    """Makes a read-only view as tall as its text. The page's keys and the wheel then pass through it."""
    view.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    view.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    view.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
    view.document().setDocumentMargin(0)
    view.setFixedHeight(0)
    layout = view.document().documentLayout()
    layout.documentSizeChanged.connect(lambda size: view.setFixedHeight(math.ceil(size.height()) + 2))


def fitted_blocks() -> BlocksView:
    """A view of blocks that is as tall as they are."""
    view = BlocksView()
    _fit_to_text(view)
    return view


class Prose(QTextBrowser):
    """Shows what `markdown` made. It loads nothing, and follows no link by itself."""

    link_clicked = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._markup = ""
        self.setObjectName("bare")
        self.setOpenLinks(False)
        self.setAcceptDrops(False)
        self.setWordWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        self.document().setIndentWidth(22)
        self.anchorClicked.connect(self._follow)
        _fit_to_text(self)

    def show_markup(self, markup: str) -> None:
        if markup == self._markup:
            return
        self._markup = markup
        has_links = "<a href" in markup
        browsing = Qt.TextInteractionFlag.TextBrowserInteraction
        self.setTextInteractionFlags(browsing if has_links else Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus if has_links else Qt.FocusPolicy.ClickFocus)
        self._write()

    def loadResource(self, kind: int, name: QUrl | str) -> QByteArray:
        return QByteArray()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and self._markup:
            self._write()

    def _write(self) -> None:
        colours = {name: colour(name).name() for name in ("accent", "muted", "border")}
        wash = colour("sidebar").name()
        self.document().setDefaultStyleSheet(
            _SHEET.substitute(colours, wash=wash, fixed=fixed_font().family())
        )
        markup = self._markup
        for large, small in reversed(_SMALLER_HEADINGS.items()):
            markup = markup.replace(large, small)
        self.setHtml(markup)

    def _follow(self, address: QUrl) -> None:
        target = bytes(address.toEncoded().data()).decode()
        if is_web_address(target):
            self.link_clicked.emit(target)
