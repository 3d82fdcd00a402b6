"""A change's level of evidence, and the findings that explain it."""

from dataclasses import dataclass, field
from enum import StrEnum


class Level(StrEnum):
    """In the order of merit."""

    PROVEN = "proven"
    PASSED = "passed"
    DOUBTFUL = "doubtful"


class Kind(StrEnum):
    FIXES_CHECK = "fixes_check"
    TESTS_FAIL_WITHOUT = "tests_fail_without"

    OLD_TESTS_FAIL = "old_tests_fail"
    FLAKY = "flaky"
    SECRET = "secret"

    TESTS_CANNOT_LOAD = "tests_cannot_load"
    UNNOTICED = "unnoticed"
    INSEPARABLE = "inseparable"
    NOT_COMPARED = "not_compared"
    IN_PLACE = "in_place"
    NO_SOURCE = "no_source"
    SCRATCH_FILES = "scratch_files"
    NEW_DEPENDENCIES = "new_dependencies"
    CI_CHANGED = "ci_changed"
    CHECK_WRITES = "check_writes"


PROOFS = frozenset({Kind.FIXES_CHECK, Kind.TESTS_FAIL_WITHOUT})
DOUBTS = frozenset({Kind.OLD_TESTS_FAIL, Kind.FLAKY, Kind.SECRET})
_NO_PROOF = frozenset({Kind.INSEPARABLE, Kind.NOT_COMPARED, Kind.IN_PLACE})


@dataclass(frozen=True)
class Finding:
    """One thing that was found. It is stored as it is, and put into words when it is shown."""

    kind: Kind
    paths: list[str] = field(default_factory=list)
    check: str = ""
    names: list[str] = field(default_factory=list)
    """The tests that failed, or the packages that are new."""
    output: str = ""


def level_of(findings: list[Finding]) -> Level:
    """The level of a change whose checks pass."""
    kinds = {finding.kind for finding in findings}
    if kinds & DOUBTS:
        return Level.DOUBTFUL
    if kinds & PROOFS and not kinds & _NO_PROOF:
        return Level.PROVEN
    return Level.PASSED
