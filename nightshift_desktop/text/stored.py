"""Stores text with its template and values, and shows it again in the user's language.

What an attempt words may be said to its agent, so it is English. It is stored as
`{"$text", "template", "values"}`. Text that no template made, such as a provider's, stays a plain string.
"""

from __future__ import annotations

import json
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from nightshift_desktop.text.language import Translatable, catalog, language_to_show

if TYPE_CHECKING:
    from nightshift_desktop.api_types import FindingView

TEXT_KEY = "$text"


def translated(stored: str) -> str:
    """Stored text in the user's language. It stays English if the catalog no longer has its template."""
    language = language_to_show()
    if language == "en" or not isinstance(stored, Translatable):
        return stored
    if not stored.template:
        return "".join(map(translated, stored.values))
    values = {name: translated(value) for name, value in stored.values.items()}
    if translation := catalog(language).get(stored.template):
        with suppress(KeyError, ValueError):
            return translation.format(**values)
    return stored


def translated_findings(findings: list[FindingView]) -> list[FindingView]:
    return [{**finding, "detail": translated(finding["detail"])} for finding in findings]


def to_json(value: Any) -> str:
    """JSON in which each Translatable keeps its template and values."""
    return json.dumps(_with_templates(value), separators=(",", ":"))


def from_json(text: str) -> Any:
    return json.loads(text, object_hook=_as_translatable if TEXT_KEY in text else None)


def _with_templates(value: Any) -> Any:
    if isinstance(value, Translatable):
        return {TEXT_KEY: value, "template": value.template, "values": _with_templates(value.values)}
    if isinstance(value, dict):
        return {key: _with_templates(one) for key, one in value.items()}
    if isinstance(value, list | tuple):
        return [_with_templates(one) for one in value]
    return value


def _as_translatable(table: dict[str, Any]) -> Any:
    if table.keys() == {TEXT_KEY, "template", "values"}:
        return Translatable(table[TEXT_KEY], table["template"], table["values"])
    return table
