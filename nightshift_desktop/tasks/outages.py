"""The rules of an outage: which failures are the provider's, and when to try it again."""

from dataclasses import dataclass, replace
from typing import Self

from nightshift_desktop.api_types.providers import OutageView
from nightshift_desktop.tasks.outcomes import Ending, Outcome
from nightshift_desktop.tasks.transitions import MAX_RETRY_AFTER_S, RetryRules, backoff_s

LASTING_S = 10 * 60

_SHORTEST_WAIT_S = 0.2
_NO_JITTER = 0.5

# What each failure would mean for the provider, if it is not the one request's own.
_AS_THE_PROVIDERS = {
    Outcome.UNREACHABLE: Outcome.UNREACHABLE,
    Outcome.OUT_OF_QUOTA: Outcome.OUT_OF_QUOTA,
    Outcome.PROVIDER_BUSY: Outcome.PROVIDER_DOWN,
    Outcome.STREAM_BROKEN: Outcome.PROVIDER_DOWN,
}
_STATE_NAMES = {
    Outcome.UNREACHABLE: "unreachable",
    Outcome.PROVIDER_DOWN: "busy",
    Outcome.OUT_OF_QUOTA: "out_of_quota",
}
WAITED_OUT = frozenset(_STATE_NAMES)
"""The endings for which the provider is at fault."""


def may_be_the_providers(failure: Ending | None) -> bool:
    """Whether a failure is of a kind that an outage causes. A refused key blocks a task instead."""
    return failure is not None and failure.outcome in _AS_THE_PROVIDERS


def has_retry_after(failure: Ending) -> bool:
    """Whether a refusal is the provider's with no need of a probe: it names the time to come back.

    A probe is small enough to pass under a rate limit, so its answer would show nothing.
    """
    return failure.outcome in (Outcome.OUT_OF_QUOTA, Outcome.PROVIDER_BUSY) and failure.retry_after_s > 0


def as_its_own(failure: Ending) -> Ending:
    """The failure of a task whose provider answers others."""
    if failure.outcome in (Outcome.OUT_OF_QUOTA, Outcome.UNREACHABLE):
        return Ending(Outcome.PROVIDER_BUSY, failure.detail, failure.retry_after_s)
    return failure


@dataclass(frozen=True)
class Outage:
    """A stretch of time in which a provider is not up. A provider with none is up."""

    cause: Outcome
    """UNREACHABLE, PROVIDER_DOWN or OUT_OF_QUOTA, as last seen."""
    detail: str
    since: float
    seen_at: float
    """When a request last failed."""
    resets_at: float | None = None
    """When the provider says that it will answer again."""
    failed_trials: int = 0

    @classmethod
    def begun_by(cls, failure: Ending, now: float) -> Self:
        return cls._shown_by(failure, now, since=now, failed_trials=0)

    def seen_again(self, failure: Ending, now: float) -> Self:
        """Notes another failed request, and keeps the later reset time."""
        if (self.resets_at or 0) > now + failure.retry_after_s:
            return replace(self, seen_at=now)
        return self._shown_by(failure, now, self.since, self.failed_trials)

    def after_failed_probe(self, failure: Ending, now: float) -> Self:
        return self._shown_by(failure, now, self.since, self.failed_trials + 1)

    @classmethod
    def _shown_by(cls, failure: Ending, now: float, since: float, failed_trials: int) -> Self:
        resets_at = now + failure.retry_after_s if failure.retry_after_s else None
        return cls(_AS_THE_PROVIDERS[failure.outcome], failure.detail, since, now, resets_at, failed_trials)

    @property
    def ending(self) -> Ending:
        """How it ends an attempt: at no cost to the task."""
        return Ending(self.cause, self.detail)

    def next_probe_at(self, rules: RetryRules) -> float:
        """Returns when to test the provider again.

        It is the reset that it named, but after a failed test never before the backoff.
        """
        paced = self.seen_at + max(_SHORTEST_WAIT_S, backoff_s(self.failed_trials, rules, _NO_JITTER))
        if self.resets_at is None:
            return paced
        named = min(self.resets_at, self.seen_at + MAX_RETRY_AFTER_S)
        return max(named, paced) if self.failed_trials else named

    def lasts(self, rules: RetryRules) -> bool:
        """Whether it is worth telling the user: it is long, or would have used up a task's retries."""
        known_until = max(self.seen_at, self.resets_at or 0)
        return known_until - self.since >= LASTING_S or self.failed_trials >= max(1, rules.max_retries)

    def view(self, provider: str, ended_at: float | None = None) -> OutageView:
        return {
            "provider": provider,
            "standing": _STATE_NAMES[self.cause],
            "detail": self.detail,
            "since": round(self.since * 1000),
            "endedAt": None if ended_at is None else round(ended_at * 1000),
            "resetsAt": None if self.resets_at is None else round(self.resets_at * 1000),
        }


@dataclass(frozen=True)
class Downtime:
    """An outage that is going on, and when its next probe is due."""

    outage: Outage
    probe_at: float
