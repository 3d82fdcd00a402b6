"""What a task did, step by step."""

from typing import Literal, TypedDict

StepKind = Literal["command", "edit", "read", "refusal", "plan", "check", "message", "other"]


class PlanItem(TypedDict):
    """One line of an agent's plan. Its status is `pending`, `in_progress` or `completed`."""

    text: str
    status: str


class ActivityStep(TypedDict):
    """One thing that a task did."""

    at: int
    kind: StepKind
    text: str
    """The command, the path, or what was said."""
    state: Literal["running", "ok", "failed"]
    exitCode: int | None
    output: str
    """The end of what it printed. For a refusal, the reason."""
    items: list[PlanItem]
    """Empty unless it is a plan."""
