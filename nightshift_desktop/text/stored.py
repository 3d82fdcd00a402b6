"""Translates sentences that were stored in English, by finding the templates that made them.

What an attempt words is stored, and may be said to its agent, so it is English. English is also the key of
the catalog. Text that no template made, such as a provider's own message, stays as it is.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from string import Formatter
from typing import TYPE_CHECKING

from nightshift_desktop.text.language import catalog_of, language_to_show

if TYPE_CHECKING:
    from nightshift_desktop.api_types import FindingView

_BETWEEN_PIECES = re.compile(r"(?<=[.?:]) |(?<=[a-z]) (?=\d)")
_MOST_PIECES = 40
_MOST_PIECES_OF_A_TEMPLATE = 8
# A template with less text of its own, such as "{spent} of {limit}", would fit anyone's words.
_DISTINCTIVE_CHARACTERS = 10
_AMOUNT = re.compile(r"[<¥$]*\d")
_FIELDS_WITH_SENTENCES = ("reason", "error", "detail", "cause", "problem", "remedy")


@dataclass(frozen=True)
class _Template:
    literals: list[str]
    """The text before each field, and after the last."""
    fields: list[str]
    translation: str

    @property
    def weight(self) -> int:
        return sum(map(len, self.literals))

    def values_in(self, text: str) -> dict[str, str] | None:
        """None unless the template could have made the text."""
        first = self.literals[0]
        last = self.literals[-1]
        if not self.fields:
            return {} if text == first else None
        if not text.startswith(first) or not text[len(first) :].endswith(last):
            return None
        rest = text.removeprefix(first).removesuffix(last)
        values = {}
        for name, literal in zip(self.fields, self.literals[1:-1], strict=False):
            if not literal or literal not in rest:
                return None
            values[name], _, rest = rest.partition(literal)
        values[self.fields[-1]] = rest
        return values if all(self._accepts(name, value) for name, value in values.items()) else None

    def _accepts(self, name: str, value: str) -> bool:
        if name == "count":
            return value.replace(",", "").isdigit()
        if self.weight < _DISTINCTIVE_CHARACTERS:
            return _AMOUNT.match(value) is not None
        return name in _FIELDS_WITH_SENTENCES or ". " not in value


def translated(stored: str) -> str:
    """Stored text in the user's language."""
    language = language_to_show()
    return stored if language == "en" else _translated(stored, language)


def translated_findings(findings: list[FindingView]) -> list[FindingView]:
    return [{**finding, "detail": translated(finding["detail"])} for finding in findings]


@lru_cache(maxsize=1024)
def _translated(text: str, language: str) -> str:
    pieces = _BETWEEN_PIECES.split(text, _MOST_PIECES)
    templates = [one for one in _templates(language) if all(literal in text for literal in one.literals)]
    shown = []
    while pieces:
        length, words = _opening(pieces, templates, language)
        shown.append(words)
        del pieces[:length]
    return " ".join(shown)


def _opening(pieces: list[str], templates: list[_Template], language: str) -> tuple[int, str]:
    """How many of the first pieces one template made, and their translation. The most exact template wins."""
    for template in templates:
        for length in range(1, min(len(pieces), _MOST_PIECES_OF_A_TEMPLATE) + 1):
            values = template.values_in(" ".join(pieces[:length]))
            if values is not None:
                return length, _filled(template, values, language)
    return 1, pieces[0]


def _filled(template: _Template, values: dict[str, str], language: str) -> str:
    text = ""
    for literal, name, _, _ in Formatter().parse(template.translation):
        value = values.get(name or "", "")
        # A path or a command is never translated, whatever it looks like.
        is_words = name in _FIELDS_WITH_SENTENCES or _AMOUNT.match(value)
        text += literal + (_translated(value, language) if is_words else value)
    return text


@cache
def _templates(language: str) -> list[_Template]:
    templates = []
    for source, translation in catalog_of(language).items():
        # A single word is more likely to be a command than one of Nightshift's sentences.
        if source and translation and " " in source:
            parts = list(Formatter().parse(source))
            fields = [name for _, name, _, _ in parts if name]
            literals = [literal for literal, *_ in parts]
            literals += [""] * (len(fields) + 1 - len(literals))
            templates.append(_Template(literals, fields, translation))
    return sorted(templates, key=lambda template: template.weight, reverse=True)
