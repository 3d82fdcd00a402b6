"""The type of a text column that may hold a Translatable."""

from typing import Any

from sqlalchemy import Dialect, String, TypeDecorator

from nightshift_desktop.text.language import Translatable
from nightshift_desktop.text.stored import TEXT_KEY, from_json, to_json

_JSON_STARTS = '{"' + TEXT_KEY + '"'


class TranslatableText(TypeDecorator[str]):
    """Stores a Translatable as JSON, and any other text as it is."""

    impl = String
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        if isinstance(value, Translatable):
            return to_json(value)
        if value and value.startswith(_JSON_STARTS):
            return to_json(Translatable(value, values=[value]))
        return value

    def process_result_value(self, value: str | None, dialect: Dialect) -> Any:
        return from_json(value) if value and value.startswith(_JSON_STARTS) else value
