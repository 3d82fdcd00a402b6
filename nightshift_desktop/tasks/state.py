"""The part of a task that changes during its life."""

from dataclasses import dataclass, fields
from typing import Any, Self

from nightshift_desktop.store.branch import Branch
from nightshift_desktop.store.message import PendingMessage


@dataclass(frozen=True, kw_only=True)
class TaskState:
    """A task as the lifecycle sees it. Each field is the column of that name in `store.tables.Task`."""

    id: str
    prompt: str
    contract: dict[str, Any]
    position: float
    not_before: float | None
    currency: str
    default_budget: float | None
    requests: int
    unmetered: bool
    preflight: dict[str, Any] | None

    status: str
    attempt_id: str | None
    outcome: str | None
    detail: str
    last_error: str | None
    answer: str
    answers: int
    verdict: str | None
    evidence: dict[str, Any] | None
    result: str | None
    opinion: dict[str, Any] | None
    tally: dict[str, Any] | None
    was_refused: bool
    last_look: dict[str, Any] | None
    earlier_run_s: float
    was_retried: bool
    started_at: float | None
    ended_at: float | None
    reported: bool
    rolled_back: bool
    seen: bool
    review: str
    branch: Branch | None

    continues: bool
    session_id: str | None
    message: PendingMessage

    retries: int
    continuations: int
    repairs: int
    doubts_sent: bool
    run_s: float
    next_retry_at: float | None
    busy_since: float | None

    run_now_at: float | None
    through_until: float | None
    pause_wanted: bool
    keeps_folder: bool
    left_open_at: float | None
    refused_key: str | None
    denied: list[str]
    opened: list[str]
    guidance: list[dict[str, Any]]

    @classmethod
    def of(cls, row: object) -> Self:
        return cls(**{field.name: getattr(row, field.name) for field in fields(cls)})

    def changes_since(self, earlier: Self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value != getattr(earlier, name)}
