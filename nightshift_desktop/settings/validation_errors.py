"""What pydantic found wrong with a value, as a cause and a remedy in the user's language."""

from typing import TYPE_CHECKING

from nightshift_desktop.text.language import tr

if TYPE_CHECKING:
    from pydantic_core import ErrorDetails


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
        "extra_forbidden": (tr("There is no such field."), tr("Check its spelling, or leave it out.")),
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
            return tr("This value does not fit here."), remedy
    return None


def _shown(fact: object) -> str:
    if isinstance(fact, float):
        return f"{fact:.15g}"
    # Pydantic joins the last of the choices with an English word.
    return str(fact).replace("' or '", "', '")
