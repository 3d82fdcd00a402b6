"""Translation for every layer, with or without Qt.

Mark text as `tr("Saved {amount}").format(amount=…)`. Qt's lupdate collects those calls into
resources/translations/, and the same file is read here, so the engine and the window agree.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache

_language = "en"
_english_only = ContextVar("english_only", default=False)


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
    language = language_to_show()
    return text if language == "en" else _catalog(language).get(text) or text


@contextmanager
def in_english() -> Iterator[None]:
    """For words that are stored, or said to an agent. Other threads and tasks keep the user's language."""
    token = _english_only.set(True)
    try:
        yield
    finally:
        _english_only.reset(token)


@cache
def _catalog(language: str) -> dict[str | None, str | None]:
    from xml.etree import ElementTree

    from nightshift_desktop.bundled import resource

    messages = ElementTree.parse(resource("translations", f"{language}.ts")).iter("message")
    return {message.findtext("source"): message.findtext("translation") for message in messages}


catalog_of = _catalog
"""Gives each English text with its translation."""
