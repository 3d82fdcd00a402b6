"""A change's level of evidence, and the findings that explain it."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from enum import StrEnum
from typing import Any

from nightshift_desktop.tasks.results import Level

_MOST_PATHS = 100


class Kind(StrEnum):
    """The kinds of finding, in the order in which they are shown."""

    OLD_TESTS_FAIL = "old_tests_fail"
    FLAKY = "flaky"
    SECRET = "secret"

    FIXES_CHECK = "fixes_check"
    TESTS_FAIL_WITHOUT = "tests_fail_without"

    FLAKY_WITHOUT = "flaky_without"
    TESTS_CANNOT_LOAD = "tests_cannot_load"
    UNNOTICED = "unnoticed"
    INSEPARABLE = "inseparable"
    NOT_COMPARED = "not_compared"
    IN_PLACE = "in_place"
    TESTS_CHANGED = "tests_changed"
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


def stored_evidence(findings: list[Finding]) -> dict[str, Any]:
    """The value of a task's `evidence` column."""
    ordered = sorted(findings, key=lambda finding: list(Kind).index(finding.kind))
    kept = [
        replace(finding, paths=[_as_text(path) for path in finding.paths[:_MOST_PATHS]])
        for finding in ordered
    ]
    return {"level": level_of(findings), "findings": [asdict(finding) for finding in kept]}


def findings_of(stored: Mapping[str, Any] | None) -> list[Finding]:
    return [Finding(**one | {"kind": Kind(one["kind"])}) for one in stored["findings"]] if stored else []


def _as_text(path: str) -> str:
    return path.encode(errors="surrogateescape").decode(errors="backslashreplace")
