"""What callers get back. Paths are relative to the folder, with forward slashes."""

import os
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from nightshift_desktop._shapes import ChangeView, LeftOutView, RollbackStep, SnapshotView
from nightshift_desktop.snapshots.coverage import Reason

Kind = Literal["start", "step", "end", "rollback"]


def shown(path: str) -> str:
    """A name as one line of valid Unicode, whatever bytes it is made of."""
    text = os.fsencode(path).decode(errors="backslashreplace")
    if text.isprintable():
        return text
    return "".join(one if one.isprintable() else one.encode("unicode_escape").decode() for one in text)


class LeftOut(NamedTuple):
    path: str
    reason: Reason

    def to_json(self) -> LeftOutView:
        return {"path": shown(self.path), "reason": self.reason.value}


@dataclass(frozen=True)
class Snapshot:
    id: str
    kind: Kind
    label: str
    at: float
    left_out: list[LeftOut]

    def to_json(self) -> SnapshotView:
        return {
            "id": self.id,
            "kind": self.kind,
            "label": self.label,
            "at": round(self.at * 1000),
            "leftOut": [one.to_json() for one in self.left_out],
        }


@dataclass(frozen=True)
class Change:
    path: str
    kind: Literal["added", "modified", "deleted"]

    def to_json(self) -> ChangeView:
        return {"path": shown(self.path), "kind": self.kind}


@dataclass(frozen=True)
class Step:
    path: str
    action: Literal["restore", "delete"]

    def to_json(self) -> RollbackStep:
        return {"path": shown(self.path), "action": self.action}


@dataclass(frozen=True)
class Plan:
    """`conflicts` are the paths left alone. Rolling back to the snapshot `undo` undoes the rollback."""

    to: str
    steps: list[Step]
    conflicts: list[str]
    undo: str | None = None

    def to_json(self) -> dict[str, Any]:
        return {
            "to": self.to,
            "steps": [step.to_json() for step in self.steps],
            "conflicts": [shown(path) for path in self.conflicts],
            "undo": self.undo,
        }


@dataclass(frozen=True)
class Probe:
    files: int
    bytes: int
    left_out: list[LeftOut]
