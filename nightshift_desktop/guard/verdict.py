"""The guard's answer."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from nightshift_desktop.contract.terms import Decision


class Level(StrEnum):
    TWO_WAY = "two_way"
    ONE_WAY_RECOVERABLE = "one_way_recoverable"
    ONE_WAY_TERMINAL = "one_way_terminal"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class Verdict:
    """The decision on one action. With `needs_snapshot`, it may run only after a snapshot is taken."""

    decision: Decision
    level: Level
    reason: str
    paths: tuple[str, ...] = ()
    needs_snapshot: bool = False

    def to_json(self) -> dict[str, Any]:
        return {
            "decision": self.decision.value,
            "level": self.level.value,
            "reason": self.reason,
            "paths": list(self.paths),
        }
