"""Where a running task goes when its attempt ends."""

from dataclasses import dataclass
from typing import Protocol

from nightshift_desktop.tasks.outcomes import Ending, Outcome
from nightshift_desktop.tasks.status import Status

JITTER = 0.2
UNREACHABLE_DELAY_S = 30
BUSY_CONVERSATION_DELAY_S = 60
BUSY_CONVERSATION_LIMIT_S = 30 * 60
MAX_RETRY_AFTER_S = 86_400

RETRIED = frozenset({Outcome.PROVIDER_BUSY, Outcome.STREAM_BROKEN, Outcome.AGENT_CRASHED})
STOPS_PROVIDER = frozenset({Outcome.KEY_REFUSED, Outcome.NO_BALANCE, Outcome.NO_KEY})

# The provider's failures, for which a task only waits.
_WAITED_OUT = frozenset({Outcome.UNREACHABLE, Outcome.PROVIDER_DOWN, Outcome.OUT_OF_QUOTA})

_FINAL = {
    Outcome.COMPLETED: Status.DONE,
    Outcome.CANCELLED: Status.CANCELLED,
    Outcome.ABORTED: Status.CANCELLED,
    Outcome.INTERRUPTED: Status.QUEUED,
    Outcome.PAUSED_BY_HAND: Status.PAUSED,
    Outcome.PAUSED_WITH_QUEUE: Status.PAUSED,
    Outcome.PAUSED_FOR_PEAK: Status.PAUSED,
    Outcome.PAUSED_FOR_DAILY_BUDGET: Status.PAUSED,
    Outcome.CUT_SHORT: Status.FAILED,
    Outcome.REQUEST_REJECTED: Status.FAILED,
    Outcome.TIME_LIMIT: Status.FAILED,
    Outcome.ACCEPTANCE_FAILED: Status.FAILED,
    Outcome.COMMAND_FAILED: Status.FAILED,
}


class RetryRules(Protocol):
    @property
    def max_retries(self) -> int: ...
    @property
    def retry_base_s(self) -> float: ...
    @property
    def retry_factor(self) -> float: ...
    @property
    def retry_max_s(self) -> float: ...


@dataclass(frozen=True)
class Move:
    status: Status
    delay_s: float = 0
    spends_retry: bool = False
    to_tail: bool = False


def backoff_s(retries_spent: int, rules: RetryRules, chance: float) -> float:
    """The wait before a retry. `chance`, from [0, 1), spreads out tasks that failed together."""
    plain = min(rules.retry_base_s * rules.retry_factor ** min(retries_spent, 64), rules.retry_max_s)
    return min(plain * (1 + JITTER * (2 * chance - 1)), rules.retry_max_s)


def move_after(
    ending: Ending, retries_spent: int, rules: RetryRules, chance: float, busy_for_s: float = 0
) -> Move:
    outcome = ending.outcome
    if outcome in RETRIED:
        if retries_spent >= rules.max_retries:
            return Move(Status.FAILED)
        asked = min(ending.retry_after_s, MAX_RETRY_AFTER_S)
        return Move(Status.QUEUED, max(backoff_s(retries_spent, rules, chance), asked), spends_retry=True)
    if outcome in _WAITED_OUT:
        return Move(Status.QUEUED, max(1, min(UNREACHABLE_DELAY_S, rules.retry_base_s)))
    if outcome is Outcome.CONVERSATION_BUSY and busy_for_s < BUSY_CONVERSATION_LIMIT_S:
        return Move(Status.QUEUED, max(1, min(BUSY_CONVERSATION_DELAY_S, rules.retry_base_s)), to_tail=True)
    # Whatever else stopped the task needs a person.
    return Move(_FINAL.get(outcome, Status.BLOCKED))
