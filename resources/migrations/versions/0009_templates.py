"""Gives the English sentences that were stored so far their templates, so that they can be translated.

Each is matched against the templates of the Chinese catalog. What matches none stays plain text, and the
English is always kept whole. text/stored.py describes the result.
"""

import json
import re
from collections.abc import Callable
from functools import cache
from string import Formatter
from typing import Any

from alembic import op

from nightshift_desktop.text.language import catalog

revision = "0009"
down_revision = "0008"

_BETWEEN_PIECES = re.compile(r"(?<=[.?:]) |(?<=[a-z]) (?=\d)")
_MOST_PIECES = 40
_MOST_PIECES_OF_A_TEMPLATE = 8
# A template with less text of its own, such as "{spent} of {limit}", would fit anyone's words.
_DISTINCTIVE_CHARACTERS = 10
_AMOUNT = re.compile(r"[<¥$]*\d")
_FIELDS_WITH_SENTENCES = ("reason", "error", "detail", "cause", "problem", "remedy")


def upgrade() -> None:
    for table, column in (("task", "detail"), ("task", "last_error"), ("attempt", "detail")):
        _rewrite(table, column, _in_text)
    _rewrite("task", "notes", _in_json)
    _rewrite("task", "preflight", _in_json)
    _rewrite("task", "opinion", _in_json, "json_extract(opinion, '$.state') = 'unavailable'")
    _rewrite("entry", "data", _in_json, "kind IN ('preflight', 'ended')")
    _rewrite("entry", "data", _in_json, "kind = 'action' AND json_extract(data, '$.decision') != 'proceed'")
    _rewrite("routine", "skipped", _in_json)
    _rewrite("mark", "value", _in_json, """value LIKE '%"detail"%'""")
    _rewrite("report", "summary", _in_json, """summary LIKE '%"outages"%'""")


def _rewrite(table: str, column: str, convert: Callable[[str], str], condition: str = "1") -> None:
    run = op.get_bind().exec_driver_sql
    for row, value in run(f"SELECT rowid, {column} FROM {table} WHERE {column} != '' AND {condition}").all():
        run(f"UPDATE {table} SET {column} = ? WHERE rowid = ?", (convert(value), row))


def _in_text(text: str) -> str:
    stored = _stored(text)
    return text if stored == text else json.dumps(stored)


def _in_json(text: str) -> str:
    return json.dumps(_converted(json.loads(text)))


def _converted(value: Any, is_sentence: bool = True) -> Any:
    if isinstance(value, dict):
        return {key: _converted(one, key in ("detail", "reason", "text")) for key, one in value.items()}
    if isinstance(value, list):
        return [_converted(one, is_sentence) for one in value]
    return _stored(value) if is_sentence and isinstance(value, str) else value


@cache
def _stored(text: str) -> Any:
    pieces = _BETWEEN_PIECES.split(text, _MOST_PIECES)
    templates = [one for one, literals in _templates() if all(literal in text for literal in literals)]
    parts = []
    while pieces:
        length, part = _opening(pieces, templates)
        parts += [" ", part]
        del pieces[:length]
    if all(isinstance(part, str) for part in parts):
        return text
    return {"$text": text, "template": "", "values": parts[1:]}


@cache
def _templates() -> list[tuple[str, list[str]]]:
    """Each template with the text around its fields. The one with the most text comes first."""
    # A single word is more likely to be a command than one of Nightshift's sentences.
    sources = [source for source in catalog("zh") if source and " " in source]
    # A number that was formatted cannot be read back.
    found = [(source, _literals(source)) for source in sources if not re.search(r"{\w+[:!]", source)]
    return sorted(found, key=lambda one: -len("".join(one[1])))


def _literals(template: str) -> list[str]:
    return [literal for literal, *_ in Formatter().parse(template)]


def _opening(pieces: list[str], templates: list[str]) -> tuple[int, Any]:
    """How many of the first pieces one template made, and what to store for them."""
    for template in templates:
        for length in range(1, min(len(pieces), _MOST_PIECES_OF_A_TEMPLATE) + 1):
            text = " ".join(pieces[:length])
            values = _values_in(text, template)
            if values is not None:
                return length, {"$text": text, "template": template, "values": values}
    return 1, pieces[0]


def _values_in(text: str, template: str) -> dict[str, Any] | None:
    """None unless the template could have made the text."""
    parts = list(Formatter().parse(template))
    pattern = "".join(re.escape(literal) + ("(.*?)" if name else "") for literal, name, _, _ in parts)
    match = re.fullmatch(pattern, text, re.DOTALL)
    if match is None:
        return None
    is_distinctive = len("".join(_literals(template))) >= _DISTINCTIVE_CHARACTERS
    values = {}
    for name, value in zip((name for _, name, _, _ in parts if name), match.groups(), strict=True):
        is_amount = _AMOUNT.match(value) is not None
        if name == "count":
            fits = value.replace(",", "").isdigit()
        elif is_distinctive:
            fits = name in _FIELDS_WITH_SENTENCES or ". " not in value
        else:
            fits = is_amount
        if not fits or value == text:
            return None
        # A path or a command is never translated, whatever it looks like.
        values[name] = _stored(value) if name in _FIELDS_WITH_SENTENCES or is_amount else value
    return values
