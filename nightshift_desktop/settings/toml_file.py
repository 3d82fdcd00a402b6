"""Reads a TOML file into a model, and says which line or key is wrong."""

import difflib
import re
import tomllib
from collections.abc import Mapping
from numbers import Number
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    ValidationError,
    ValidatorFunctionWrapHandler,
    field_validator,
    model_validator,
)
from pydantic_core import PydanticKnownError

from nightshift_desktop.errors import BadInput
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import read_text_file

if TYPE_CHECKING:
    from pydantic_core import ErrorDetails

MAX_FILE_BYTES = 1024**2
# tomllib takes quadratic time and memory over the parts of one dotted key.
_ENDLESS_KEY = re.compile(r"""(?:\.[ \t]*+[\w"'-]++[ \t]*+){200}""")

Model = TypeVar("Model", bound=BaseModel)
Choice = BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)
# One entry may be written without its brackets.
OneOrMany = BeforeValidator(lambda value: [value] if isinstance(value, str | dict) else value)


class NoBooleanNumbers(BaseModel):
    """A model that refuses `true` for a number, where pydantic would read it as 1."""

    @field_validator("*", mode="wrap")
    @classmethod
    def _refuse_booleans(cls, given: Any, validate: ValidatorFunctionWrapHandler) -> Any:
        value = validate(given)
        if _is_boolean_as_number(given, value):
            raise PydanticKnownError("int_type" if isinstance(value, int) else "float_type")
        return value


def _is_boolean_as_number(given: object, value: object) -> bool:
    if isinstance(given, list) and isinstance(value, list | tuple):
        return any(map(_is_boolean_as_number, given, value))
    return isinstance(given, bool) and isinstance(value, Number) and not isinstance(value, bool)


class Section(NoBooleanNumbers):
    """A table whose keys may be in any letter case, but must be known."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, table: Any) -> Any:
        if not isinstance(table, Mapping):
            return table
        known = [field.alias or name for name, field in cls.model_fields.items()]
        folded: dict[str, Any] = {}
        for key, value in table.items():
            name = str(key).lower().replace("-", "_")
            if name not in known:
                raise ValueError(_unknown_key(key, name, known))
            if name in folded:
                raise ValueError(tr('The key "{key}" is given twice.').format(key=name))
            folded[name] = value
        return folded


def _unknown_key(typed: str, name: str, known: list[str]) -> str:
    if close := difflib.get_close_matches(name, known, n=1):
        return tr('Unknown key "{key}". Did you mean "{close}"?').format(key=typed, close=close[0])
    return tr('Unknown key "{key}". The keys here are: {known}.').format(key=typed, known=", ".join(known))


def read_model(path: Path, model: type[Model]) -> Model:
    return parse_model(read_text_file(path, MAX_FILE_BYTES, utf8_only=True), model, source=str(path))


def parse_model(text: str, model: type[Model], source: str) -> Model:
    try:
        table = _table_in(text)
    except (ValueError, RecursionError) as error:
        cause = tr("{source} is not valid TOML: {error}.").format(source=source, error=error)
        raise BadInput(cause, _syntax_remedy(text, str(error))) from None
    return validated(table, model, source)


def _table_in(text: str) -> dict[str, Any]:
    """Parses TOML. Raises ValueError or RecursionError."""
    if _ENDLESS_KEY.search(text):
        raise RecursionError("a key has more than 200 parts")
    return tomllib.loads(text)


def _text_to_edit(path: Path) -> str:
    """Reads a file, and ends its last line so that tomlkit adds no table to the end of a comment."""
    text = read_text_file(path, MAX_FILE_BYTES, utf8_only=True)
    return text if text.endswith("\n") or not text else f"{text}\n"


def validated(
    table: object, model: type[Model], source: str, options: Mapping[str, str] | None = None
) -> Model:
    """Checks a table against a model, or raises BadInput.

    `options` gives, for a top-level key, the command's option that sets it, to name in an error.
    """
    try:
        return model.model_validate(table)
    except ValidationError as error:
        first = error.errors()[0]
        key = "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in first["loc"])
        place = f"{source}: {key.lstrip('.')}" if key else source
        cause, remedy = cause_and_remedy(first)
        place = (options or {}).get(str(first["loc"][0]), place) if key else place
        raise BadInput(f"{place}: {cause}", remedy) from None


def _syntax_remedy(text: str, error: str) -> str:
    if "\\" in text and any(word in error for word in ("nescaped", "hex value", "scaped character")):
        return tr("Put a Windows path or a regex in single quotes, where a backslash is only a backslash.")
    if "\u00a0" in text or "\u3000" in text:
        return tr("The file has a no-break or full-width space. Type an ordinary space there.")
    if any(mark in text for mark in "“”‘’＝，"):
        return tr("Correct that line; quotes, commas and = must be the plain ASCII ones.")
    return tr("Correct that line; text goes in quotes.")


def cause_and_remedy(error: "ErrorDetails") -> tuple[str, str]:
    """Words an error. The value is never quoted, since it may be a secret in the wrong place."""
    if words := _of_limits(error["type"]) or _of_kinds(error["type"]):
        cause, remedy = words
        facts = {name: _shown(value) for name, value in error.get("ctx", {}).items()}
        return cause, remedy.format(**facts)
    # Nightshift's own validators have said it in the user's language.
    problem = error["msg"].removeprefix("Value error, ")
    problem += "" if problem.endswith((".", "?", "。", "？")) else "."
    return problem, tr("Correct it and try again.")


def _of_limits(kind: str) -> tuple[str, str] | None:
    too_small = tr("The number is too small.")
    too_large = tr("The number is too large.")
    return {
        "greater_than": (too_small, tr("Give more than {gt}.")),
        "greater_than_equal": (too_small, tr("Give at least {ge}.")),
        "less_than": (too_large, tr("Give less than {lt}.")),
        "less_than_equal": (too_large, tr("Give at most {le}.")),
        "string_too_short": (tr("It is empty."), tr("Fill it in, or leave it out.")),
        "string_too_long": (tr("The text is too long."), tr("Use at most {max_length} characters.")),
        "too_long": (tr("The list is too long."), tr("Give at most {max_length} entries.")),
        "missing": (tr("It is missing."), tr("Add it.")),
        "extra_forbidden": (tr("There is no such field."), tr("Correct its spelling, or leave it out.")),
    }.get(kind)


def _of_kinds(kind: str) -> tuple[str, str] | None:
    remedies = {
        ("int_type", "int_parsing", "int_from_float"): tr("Give a whole number."),
        ("float_type", "float_parsing", "finite_number"): tr("Give a number, such as 2.5."),
        ("bool_type", "bool_parsing"): tr("Give true or false."),
        ("string_type", "string_unicode"): tr("Give text, in quotes."),
        ("list_type", "tuple_type"): tr("Give a list, in square brackets."),
        ("dict_type", "model_type"): tr("Give a table: a name in [brackets], with its keys below it."),
        ("literal_error", "enum"): tr("Give one of these: {expected}."),
    }
    for kinds, remedy in remedies.items():
        if kind in kinds:
            return tr("This value is not valid here."), remedy
    return None


def _shown(fact: object) -> str:
    if isinstance(fact, float):
        return f"{fact:.15g}"
    # Pydantic joins the last of the choices with an English word.
    return str(fact).replace("' or '", "', '")
