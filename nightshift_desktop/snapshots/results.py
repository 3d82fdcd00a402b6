"""The types that snapshots, summaries and rollbacks return. Paths are relative, with forward slashes."""

import os
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from nightshift_desktop.api_types import CaveatsView, ChangeView, LeftOutView, RollbackStep, SnapshotView
from nightshift_desktop.snapshots.coverage import Reason

Kind = Literal["start", "step", "end", "rollback"]
MAX_LISTED_CAVEATS = 2000
# The label of the "end" and the "start" on either side of a hold.
HELD = "held"
# The same, around a time in which none of the task's tools runs. These snapshots are never listed.
IDLE = "idle"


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
    """What a rollback does to one path. `merged` means that it takes out only the task's lines."""

    path: str
    action: Literal["restore", "delete"]
    merged: bool = False

    def to_json(self) -> RollbackStep:
        step: RollbackStep = {"path": shown(self.path), "action": self.action}
        if self.merged:
            step["merged"] = True
        return step


@dataclass(frozen=True)
class Caveats:
    """What a list of the task's changes does not tell, and a rollback does not undo."""

    # Changed while the task may have been at work, but perhaps by someone else.
    uncertain: list[str] = field(default_factory=list)
    # Left out of the snapshots, and gone.
    vanished: list[str] = field(default_factory=list)
    # Added by the task, and too much for a snapshot.
    uncaptured: list[LeftOut] = field(default_factory=list)
    # Whether the doubt reaches the folder's files, so that only a person should decide to roll back.
    in_doubt: bool = False

    def to_json(self) -> CaveatsView:
        return {
            "uncertain": [shown(path) for path in self.uncertain[:MAX_LISTED_CAVEATS]],
            "vanished": [shown(path) for path in self.vanished[:MAX_LISTED_CAVEATS]],
            "uncaptured": [one.to_json() for one in self.uncaptured[:MAX_LISTED_CAVEATS]],
        }


@dataclass(frozen=True)
class Work:
    """What a task did. If it was rolled back since, rolling back to the snapshot `undo` brings it back."""

    changes: list[Change]
    caveats: Caveats
    patch: str = ""
    undo: str | None = None


@dataclass(frozen=True)
class Plan:
    """What a rollback will do, or did. Rolling back to the snapshot `undo` undoes it."""

    to: str
    steps: list[Step]
    # The task's changes that are left alone.
    conflicts: list[str]
    undo: str | None = None
    caveats: Caveats = field(default_factory=Caveats)
    # The conflicts that may hold something that vanished.
    holders: list[str] = field(default_factory=list)
    # For a conflict, the other runs that changed it.
    changed_by: dict[str, list[str]] = field(default_factory=dict)
    # Whether anything that the task did, or may have overwritten, is not undone.
    partial: bool = False
    # Whether overwriting conflicts would undo more.
    overwritable: bool = False
    # Whether `to` is the run's first snapshot.
    to_start: bool = False

    def to_json(self) -> dict[str, Any]:
        """The fields after `undo` appear only when there is something to tell."""
        further = {
            **self.caveats.to_json(),
            "holders": [shown(path) for path in self.holders],
            "changedBy": {shown(path): runs for path, runs in self.changed_by.items()},
            "partial": self.partial,
            "overwritable": self.overwritable,
        }
        return {
            "to": self.to,
            "steps": [step.to_json() for step in self.steps],
            "conflicts": [shown(path) for path in self.conflicts],
            "undo": self.undo,
        } | {name: value for name, value in further.items() if value}


@dataclass(frozen=True)
class Probe:
    files: int
    bytes: int
    left_out: list[LeftOut]
