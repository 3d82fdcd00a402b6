"""How a turn or an attempt ended. It is never read from text that the agent printed."""

from dataclasses import dataclass
from enum import StrEnum


class Outcome(StrEnum):
    COMPLETED = "completed"
    CUT_SHORT = "cut_short"

    CANCELLED = "cancelled"
    ABORTED = "aborted"

    PAUSED_BY_HAND = "paused_by_hand"
    PAUSED_WITH_QUEUE = "paused_with_queue"
    PAUSED_FOR_PEAK = "paused_for_peak"
    PAUSED_FOR_DAILY_BUDGET = "paused_for_daily_budget"

    PROVIDER_BUSY = "provider_busy"
    STREAM_BROKEN = "stream_broken"
    AGENT_CRASHED = "agent_crashed"

    UNREACHABLE = "unreachable"
    PROVIDER_DOWN = "provider_down"
    OUT_OF_QUOTA = "out_of_quota"
    INTERRUPTED = "interrupted"
    CONVERSATION_BUSY = "conversation_busy"

    REQUEST_REJECTED = "request_rejected"
    TIME_LIMIT = "time_limit"
    ACCEPTANCE_FAILED = "acceptance_failed"
    COMMAND_FAILED = "command_failed"

    KEY_REFUSED = "key_refused"
    NO_BALANCE = "no_balance"
    NO_KEY = "no_key"
    BUDGET_SPENT = "budget_spent"
    BUDGET_BLIND = "budget_blind"
    NEEDS_PERMISSION = "needs_permission"
    """Only in tasks that 0.1.0 stored."""
    NO_SANDBOX = "no_sandbox"
    NO_ANSWER = "no_answer"
    REPEATING = "repeating"
    CONVERSATION_LOST = "conversation_lost"
    COMMAND_INTERRUPTED = "command_interrupted"
    CANNOT_START = "cannot_start"
    AGENT_NEEDS_LOGIN = "agent_needs_login"


@dataclass(frozen=True)
class Ending:
    outcome: Outcome
    detail: str = ""
    retry_after_s: float = 0


@dataclass(frozen=True)
class Answer:
    """What the gate saw of one request."""

    status: int | None
    """None if the provider could not be reached."""
    complete: bool = False
    finish: str | None = None
    error: str = ""
    retry_after_s: float = 0
    meaning: Outcome | None = None
    """What the reply really was, where its status would mislead: a web page, a spent quota, no words."""
    model: str = ""
    """The model that the reply says it came from."""
    tier: str = ""
    """The service tier that the reply names."""
    reports_cache: bool = False
    """Whether its usage says how much was read from the cache."""


_BY_STATUS = {
    401: Outcome.KEY_REFUSED,
    402: Outcome.NO_BALANCE,
    403: Outcome.KEY_REFUSED,
    408: Outcome.PROVIDER_BUSY,
    429: Outcome.PROVIDER_BUSY,
}
_BY_FINISH = {
    "max_tokens": Outcome.CUT_SHORT,
    "max_output_tokens": Outcome.CUT_SHORT,
    "length": Outcome.CUT_SHORT,
    "insufficient_system_resource": Outcome.PROVIDER_BUSY,
    "aborted": Outcome.PROVIDER_BUSY,
    "abort": Outcome.PROVIDER_BUSY,
    "error": Outcome.PROVIDER_BUSY,
    "network_error": Outcome.PROVIDER_BUSY,
    "failed": Outcome.PROVIDER_BUSY,
    "cancelled": Outcome.PROVIDER_BUSY,
    "sensitive": Outcome.REQUEST_REJECTED,
    "model_context_window_exceeded": Outcome.REQUEST_REJECTED,
    "content_filter": Outcome.REQUEST_REJECTED,
    "refusal": Outcome.REQUEST_REJECTED,
}
_BY_STOP_REASON = {
    "end_turn": Outcome.COMPLETED,
    "max_tokens": Outcome.CUT_SHORT,
    "max_turn_requests": Outcome.CUT_SHORT,
    "cancelled": Outcome.ABORTED,
    "auth_required": Outcome.AGENT_NEEDS_LOGIN,
    "refusal": Outcome.REQUEST_REJECTED,
}


def failure_in(answer: Answer) -> Ending | None:
    """What was wrong with a reply. None for a model's answer that arrived whole and ended normally."""
    if answer.status is None:
        return Ending(Outcome.UNREACHABLE, answer.error)
    if answer.status >= 300:
        other = Outcome.PROVIDER_BUSY if answer.status >= 500 else Outcome.REQUEST_REJECTED
        detail = f"HTTP {answer.status}: " + answer.error
        return Ending(answer.meaning or _BY_STATUS.get(answer.status, other), detail, answer.retry_after_s)
    if answer.finish == "failed" and answer.error:
        # The Responses API ends so where the other wires refuse, and says why only in its error.
        return Ending(answer.meaning or Outcome.PROVIDER_BUSY, answer.error, answer.retry_after_s)
    if not answer.complete:
        return Ending(answer.meaning or Outcome.STREAM_BROKEN, answer.error, answer.retry_after_s)
    if answer.finish in _BY_FINISH:
        return Ending(_BY_FINISH[answer.finish], answer.finish)
    return Ending(answer.meaning, answer.error) if answer.meaning else None


def ending_of_turn(
    own: Ending | None, last_main: Answer | None, stop_reason: str | None, error: str = ""
) -> Ending:
    """What Nightshift did decides; then what the gate saw; then the protocol's stop reason."""
    if own is not None:
        return own
    if last_main is not None and (trouble := failure_in(last_main)):
        return trouble
    return Ending(_BY_STOP_REASON.get(stop_reason or "", Outcome.AGENT_CRASHED), error)
