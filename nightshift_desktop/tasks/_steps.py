"""A task's activity as a list of steps: what it ran, edited, was refused and planned."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal, TypedDict, cast

StepKind = Literal["command", "edit", "read", "refusal", "plan", "check", "message", "other"]
StepState = Literal["running", "ok", "failed"]


class PlanItem(TypedDict):
    """One line of an agent's plan. Its status is `pending`, `in_progress` or `completed`."""

    text: str
    status: str


class StepView(TypedDict):
    """One thing that a task did."""

    at: float
    kind: StepKind
    text: str
    """The command, the path, or what was said."""
    state: StepState
    exitCode: int | None
    output: str
    """The end of what it printed. For a refusal, the reason."""
    items: list[PlanItem]
    """Empty unless it is a plan."""


def steps_from(records: Iterable[Mapping[str, Any]], running_attempt: str | None) -> list[StepView]:
    """Folds a log's records into steps. A step's first record has its time; later ones amend it.

    A step that an earlier attempt left unfinished has failed.
    """
    steps: dict[tuple[str, str], dict[str, Any]] = {}
    for record in records:
        key = (record["attempt"], record["id"])
        if "at" in record:
            steps[key] = {"state": "running", "exitCode": None, "output": "", "items": []}
        if key in steps:
            steps[key].update((name, record[name]) for name in StepView.__annotations__ if name in record)
    for (attempt, _), step in steps.items():
        if step["state"] == "running" and attempt != running_attempt:
            step["state"] = "failed"
    return cast(list[StepView], list(steps.values()))
