"""An error as the API sends it, and as a command raises it again."""

from collections.abc import Iterator, Mapping
from typing import Any

from nightshift_desktop.errors import BadInput, ExitCode, NightshiftError, NotFound, WrongState

_BY_STATUS: dict[int, type[NightshiftError]] = {
    kind.http_status: kind for kind in (BadInput, NotFound, WrongState)
}


def error_json(error: NightshiftError) -> dict[str, Any]:
    """The body of a refusal. `kind` is the name of the error's class."""
    return {
        "ok": False,
        "error": str(error),
        "kind": type(error).__name__,
        "cause": error.cause,
        "remedy": error.remedy,
        "exitCode": error.exit_code,
    }


def error_from(refusal: Mapping[str, Any], http_status: int) -> NightshiftError:
    """The error that the app raised.

    A class that this process has not imported is one that nothing here catches by name, so the class
    that goes with the status stands in for it.
    """
    known = {kind.__name__: kind for kind in _kinds(NightshiftError)}
    kind = known.get(refusal.get("kind", "")) or _BY_STATUS.get(http_status, NightshiftError)
    error = kind(refusal.get("cause", refusal["error"]), refusal.get("remedy", ""))
    error.exit_code = ExitCode(refusal.get("exitCode", ExitCode.FAILED))
    return error


def _kinds(base: type[NightshiftError]) -> Iterator[type[NightshiftError]]:
    yield base
    for kind in base.__subclasses__():
        yield from _kinds(kind)
