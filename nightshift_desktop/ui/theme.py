"""The colours and the style sheet, which follow the system's light or dark scheme."""

from dataclasses import asdict, dataclass
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication


@dataclass(frozen=True)
class Colours:
    window: str
    sidebar: str
    card: str
    field: str
    border: str
    text: str
    muted: str
    accent: str
    button: str
    good: str
    warn: str
    bad: str
    peak: str
    # The colours of code.
    keyword: str = "#a3308f"
    string: str = "#0a5c8a"
    number: str = "#9a4a00"
    definition: str = "#4a43c9"


LIGHT = Colours(
    window="#f6f6fa", sidebar="#ececf4", card="#ffffff", field="#ffffff", border="#d9dae5",
    text="#1c1d2b", muted="#62667b", accent="#534ed6", button="#5b56e0",
    good="#0f7a48", warn="#96590a", bad="#c4262e", peak="#ee9a2b",
)  # fmt: skip
DARK = Colours(
    window="#191a23", sidebar="#13141b", card="#22232f", field="#1b1c26", border="#383a4c",
    text="#e9eaf3", muted="#9a9eb5", accent="#a5a2ff", button="#625de8",
    good="#52cf92", warn="#eab25c", bad="#ff8589", peak="#e09a38",
    keyword="#f19ae0", string="#8fd0f5", number="#f3b67c", definition="#b9b6ff",
)  # fmt: skip

_TONES = ("accent", "good", "warn", "bad")
_SHEET = """
QToolTip { color: $text; background: $card; border: 1px solid $border; padding: 4px; }
#sidebar { background: $sidebar; }
#card { background: $card; border: 1px solid $border; border-radius: 10px; }
#notice { border-radius: 8px; }
#said, #output { background: $window; border: none; border-radius: 8px; }
#output { padding: 0; }
QLabel[tone="muted"] { color: $muted; }
QScrollArea { border: none; }
QLineEdit, QPlainTextEdit, QComboBox {
    background: $field; border: 1px solid $border; border-radius: 6px; padding: 5px 8px;
}
QLineEdit:focus, QPlainTextEdit:focus, QComboBox:focus { border-color: $accent; }
QLineEdit:disabled, QComboBox:disabled { color: $muted; background: $window; }
QComboBox { padding-right: 2px; combobox-popup: 0; }
QComboBox::drop-down { border: none; width: 22px; }
QComboBox QAbstractItemView { background: $card; border: 1px solid $border; outline: none; }
QComboBox QAbstractItemView::item { padding: 4px; }
#bare { background: transparent; border: none; padding: 0; outline: none; }
QPushButton {
    background: $card; border: 1px solid $border; border-radius: 6px; padding: 6px 13px; outline: none;
}
QPushButton:hover, QPushButton:checked { background: $accent_tint; }
QPushButton:focus { border-color: $accent; }
QPushButton::menu-indicator { width: 0; }
QPushButton[kind="primary"] { background: $button; border-color: $button; color: white; }
QPushButton[kind="primary"]:hover { background: $button_hover; }
QPushButton[kind="primary"]:focus { border-color: $text; }
QPushButton[kind="quiet"] { background: transparent; border-color: transparent; color: $accent; }
QPushButton[kind="quiet"]:hover, QPushButton[kind="quiet"]:checked { background: $accent_tint; }
QPushButton[kind="quiet"]:focus { border-color: $accent; }
QPushButton[kind="link"] {
    background: transparent; border-color: transparent; color: $accent; padding: 1px 0;
}
QPushButton[kind="link"]:focus { border-color: $accent; }
QPushButton:disabled, QPushButton[kind="primary"]:disabled {
    color: $muted; background: $window; border-color: $border;
}
QTabWidget::pane { border: none; border-top: 1px solid $border; top: -1px; }
QTabBar { outline: none; }
QTabBar::tab { color: $muted; padding: 7px 12px; border-bottom: 2px solid transparent; }
QTabBar::tab:selected { color: $text; border-bottom-color: $accent; }
QTabBar::tab:selected:focus { color: $accent; }
QHeaderView { background: transparent; }
QHeaderView::section {
    background: transparent; color: $muted; border: none; border-bottom: 1px solid $border; padding: 6px 10px;
}
QTableView::item { padding: 0 7px; }
QTableView::item:selected { background: $sidebar; color: $text; }
QMenu { background: $card; border: 1px solid $border; padding: 4px; }
QMenu::item { padding: 6px 18px; border-radius: 4px; }
QMenu::item:selected { background: $accent_tint; color: $text; }
QMenu::item:disabled { color: $muted; }
QMenu::separator { height: 1px; margin: 4px 8px; background: $border; }
QScrollBar { background: transparent; }
QScrollBar:vertical { width: 10px; }
QScrollBar:horizontal { height: 10px; }
QScrollBar::handle { background: $border; border-radius: 3px; margin: 2px; }
QScrollBar::handle:vertical { min-height: 28px; }
QScrollBar::handle:horizontal { min-width: 28px; }
QScrollBar::handle:hover { background: $muted; }
QScrollBar::handle:disabled { background: transparent; }
QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; }
QScrollBar::add-page, QScrollBar::sub-page { background: transparent; }
"""
_TONE_SHEET = """
QLabel[tone="TONE"] { color: $TONE; }
#notice[tone="TONE"] { background: $TONE_tint; }
"""

_current = LIGHT


def colour(name: str) -> QColor:
    """A field of Colours, in the scheme now in force. The empty tone is plain text."""
    return QColor(getattr(_current, name or "text"))


def tint(name: str, strength: float = 0.13) -> QColor:
    wash = colour(name)
    wash.setAlphaF(strength)
    return wash


def apply_theme(app: QApplication) -> None:
    # Some desktops name no scheme, and only give a dark palette.
    unnamed = DARK if app.palette().window().color().lightness() < 128 else LIGHT
    named = {Qt.ColorScheme.Dark: DARK, Qt.ColorScheme.Light: LIGHT}
    app.setStyle("Fusion")
    use_colours(app, named.get(app.styleHints().colorScheme(), unnamed))
    # A desktop that withdraws its wish for dark reports no scheme at all.
    app.styleHints().colorSchemeChanged.connect(lambda scheme: use_colours(app, named.get(scheme, LIGHT)))


def use_colours(app: QApplication, colours: Colours) -> None:
    global _current
    _current = colours
    role, palette = QPalette.ColorRole, QPalette(colour("card"), colour("window"))
    for name, roles in {
        "text": (role.WindowText, role.Text, role.ButtonText, role.ToolTipText),
        "card": (role.Base, role.ToolTipBase),
        "muted": (role.PlaceholderText,),
        "button": (role.Highlight, role.Accent),
        "accent": (role.Link,),
    }.items():
        for one in roles:
            palette.setColor(one, colour(name))
    palette.setColor(role.HighlightedText, QColor("white"))
    for one in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, one, colour("muted"))
    app.setPalette(palette)
    values = asdict(colours) | {"button_hover": colour("button").lighter(110).name()}
    values |= {f"{tone}_tint": tint(tone).name(QColor.NameFormat.HexArgb) for tone in _TONES}
    sheet = _SHEET + "".join(_TONE_SHEET.replace("TONE", tone) for tone in _TONES)
    app.setStyleSheet(Template(sheet).substitute(values))
