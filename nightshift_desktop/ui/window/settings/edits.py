"""The changes on the settings page that are not saved yet, and the controls that make them."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from decimal import Decimal
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from nightshift_desktop.errors import BadInput
from nightshift_desktop.pricing.schedule import DAY_NAMES
from nightshift_desktop.settings.model import Settings
from nightshift_desktop.ui.window.parts.controls import Choice, Switch, entry, typed_amount
from nightshift_desktop.ui.window.parts.labels import Label
from nightshift_desktop.ui.window.parts.panels import column, panel, row

Key = tuple[str, ...]


class Edits(QObject):
    changed = Signal()

    def __init__(self, parent: QObject, settings: Settings) -> None:
        super().__init__(parent)
        self.settings = settings
        self.pending: dict[Key, Any] = {}

    def saved(self, key: Key) -> Any:
        """A setting's value as it is written in config.toml, or None if it is not set."""
        found: Any = self.settings
        for name in key:
            found = found.get(name) if isinstance(found, dict) else getattr(found, name, None)
        if isinstance(found, tuple):
            return [DAY_NAMES[one] if key[-1] == "days" else str(one) for one in found]
        if isinstance(found, Decimal):
            return float(found)
        return None if found == "" else getattr(found, "key", found)

    def value(self, key: Key) -> Any:
        return self.pending[key] if key in self.pending else self.saved(key)

    def set(self, key: Key, value: Any) -> None:
        if value == self.saved(key):
            self.pending.pop(key, None)
        else:
            self.pending[key] = value
        self.changed.emit()

    def choice(self, key: Key, options: Iterable[tuple[str, Any]]) -> Choice:
        control = Choice(options)
        control.choose(self.value(key) or "")
        control.currentIndexChanged.connect(lambda: self.set(key, control.value() or None))
        return control

    def switch(self, key: Key) -> Switch:
        control = Switch()
        control.setChecked(bool(self.value(key)))
        control.toggled.connect(lambda on: self.set(key, on))
        return control

    def text(self, key: Key, placeholder: str = "", read: Callable[[str], Any] = str) -> QLineEdit:
        """A text box for a setting. Emptying it takes the key out of the file."""
        value = self.value(key)
        shown = (
            ", ".join(value)
            if isinstance(value, list)
            else f"{value:.12g}"
            if isinstance(value, float)
            else value
        )
        control = entry(placeholder, "" if shown is None else str(shown))
        control.textChanged.connect(lambda text: self.set(key, read(text.strip()) if text.strip() else None))
        return control

    def number(self, key: Key, placeholder: str = "") -> QLineEdit:
        return self.text(key, placeholder, _number)

    def words(self, key: Key, placeholder: str = "") -> QLineEdit:
        return self.text(key, placeholder, _words)


def _number(text: str) -> object:
    with suppress(BadInput):
        return typed_amount(text)
    # Saving then names the setting that is wrong.
    return text


def _words(text: str) -> list[str]:
    return [word.strip() for word in text.replace("，", ",").split(",") if word.strip()]


def setting(name: str, control: QWidget, hint: str = "") -> QWidget:
    """One line of the page."""
    control.setAccessibleName(name)
    if not isinstance(control, Switch):
        control.setFixedWidth(control.fontMetrics().horizontalAdvance("x") * 40)
    words = column(Label(name, wrap=True), *([Label(hint, "muted", 0.92, wrap=True)] if hint else []), gap=1)
    return panel(row(words, control, grow=words, gap=16))
