"""Translation for every layer, with or without Qt.

Mark text as `tr("Saved {amount}").format(amount=…)`. Qt's lupdate collects those calls into
resources/translations/, and the same file is read here, so the engine and the window agree.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from string import Formatter
from typing import Any

_language = "en"
_english_only = ContextVar("english_only", default=False)


class Translatable(str):
    """English text that remembers its template and values, so that it can be translated later.

    With no template, `values` is a list of parts that follow each other. `format`, `+` and `joined` keep
    what it remembers. An f-string or any other method gives plain English.
    """

    template: str
    values: Any

    def __new__(cls, text: str, template: str = "", values: Any = ()) -> "Translatable":
        self = super().__new__(cls, text)
        self.template = template
        self.values = values
        return self

    def __str__(self) -> str:
        return self

    def __add__(self, other: str) -> "Translatable":
        return Translatable(f"{self}{other}", values=[self, other])

    def __radd__(self, other: str) -> "Translatable":
        return Translatable(f"{other}{self}", values=[other, self])

    def format(self, *args: object, **given: object) -> str:
        text = super().format(*args, **given)
        fields = {name for _, name, _, _ in Formatter().parse(self)}
        values = {
            name: value if isinstance(value, int | float) else str(value)
            for name, value in given.items()
            if name in fields
        }
        return Translatable(text, self.template, values) if self.template else text


def set_language(language: str) -> None:
    """Choose "en" or "zh"."""
    global _language
    _language = language


def current_language() -> str:
    return _language


def language_to_show() -> str:
    """The current language, or English inside `in_english`."""
    return "en" if _english_only.get() else _language


def tr(text: str) -> str:
    """The text in the user's language, or inside `in_english` as a Translatable."""
    if _english_only.get():
        return Translatable(text, text, {})
    return text if _language == "en" else catalog(_language).get(text) or text


def joined(*parts: str) -> str:
    """The parts that are not empty, with a space between them. A Translatable stays one."""
    text = ""
    for part in filter(None, parts):
        text = text + " " + part if text else part
    return text


def labelled(label: str, text: str) -> str:
    """The text after its label, with the language's own colon."""
    return tr("{label}: {text}").format(label=label, text=text)


@contextmanager
def in_english() -> Iterator[None]:
    """Makes `tr` answer in English.

    For words that are stored, or said to an agent. Other threads and tasks keep the user's language.
    """
    token = _english_only.set(True)
    try:
        yield
    finally:
        _english_only.reset(token)


@cache
def catalog(language: str) -> dict[str | None, str | None]:
    """Each English text with its translation.

    Stored tasks have templates that were reworded since. Those are kept in a second file.
    """
    import json
    from xml.etree import ElementTree

    from nightshift_desktop.bundled import resource

    messages = ElementTree.parse(resource("translations", f"{language}.ts")).iter("message")
    current = {message.findtext("source"): message.findtext("translation") for message in messages}
    reworded = json.loads(resource("translations", f"{language}.reworded.json").read_bytes())
    return {**reworded, **current}
