"""The words for a change to a file, and for the plan that undoes it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from nightshift_desktop.text.language import tr

if TYPE_CHECKING:
    from nightshift_desktop.api_types import (
        RollbackPlan,
    )


def change_name(kind: str) -> str:
    names = {"added": tr("added"), "modified": tr("modified"), "deleted": tr("deleted")}
    return {**names, "renamed": tr("renamed")}[kind]


def plan_in_words(plan: RollbackPlan) -> list[str]:
    actions = {"restore": tr("restore: {path}"), "delete": tr("delete: {path}")}
    merged = tr("undo only its lines: {path}")
    steps = [
        (merged if step.get("merged") else actions[step["action"]]).format(path=step["path"])
        for step in plan["steps"]
    ]
    return steps + [tr("conflict: {path}").format(path=path) for path in plan["conflicts"]]
