"""Errors that a user can act on. Every front end shows them alike: the cause, then the remedy."""

from enum import IntEnum


class ExitCode(IntEnum):
    OK = 0
    FAILED = 1
    BAD_INPUT = 2
    DEGRADED = 3
    NEEDS_YES = 4
    REFUSED = 5


class NightshiftError(Exception):
    exit_code = ExitCode.FAILED
    http_status = 500

    def __init__(self, cause: str, remedy: str = "") -> None:
        # Joined with +, which keeps text translatable.
        super().__init__(cause + " " + remedy if cause and remedy else cause or remedy)
        self.cause = cause
        self.remedy = remedy


class BadInput(NightshiftError):
    exit_code = ExitCode.BAD_INPUT
    http_status = 400


class Forbidden(NightshiftError):
    exit_code = ExitCode.REFUSED
    http_status = 403


class NotFound(BadInput):
    http_status = 404


class WrongState(NightshiftError):
    http_status = 409


class TooLarge(BadInput):
    http_status = 413


class AlreadyRunning(NightshiftError):
    pass
