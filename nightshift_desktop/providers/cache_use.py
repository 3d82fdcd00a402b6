"""How much of a task's input came from its provider's cache, and the misses that are worth telling."""

from collections import Counter
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from typing import Self

from nightshift_desktop.api_types import CacheMissesView
from nightshift_desktop.pricing.words import cost_of
from nightshift_desktop.providers.costs import Cost
from nightshift_desktop.store.tables import Json, Task
from nightshift_desktop.text.language import tr

# A task keeps missing the cache once it has missed this often, with this share of all its input.
_LEAST_MISSES = 3
_LEAST_SHARE_OF_INPUT = 0.05


class Cause(StrEnum):
    """Why a request missed the cache. The first three say what the agent changed."""

    TOOLS = "tools"
    SYSTEM = "system"
    MESSAGES = "messages"
    NOT_ASKED = "not_asked"
    PAUSE = "pause"
    PROVIDER = "provider"


AGENTS_CHANGES = frozenset({Cause.TOOLS, Cause.SYSTEM, Cause.MESSAGES})


@dataclass(frozen=True)
class Misses:
    """Some requests that missed the cache."""

    causes: dict[str, int] = field(default_factory=dict)
    """How many missed for each `Cause`."""
    tokens: int = 0
    """Those that had been sent before, and were paid for in full again."""
    extra: Cost = field(default_factory=Cost)

    @classmethod
    def of(cls, task: Task) -> Self:
        stored = task.cache_misses
        return cls(stored["causes"], stored["tokens"], Cost(**stored["extra"])) if stored else cls()

    def to_json(self) -> Json:
        return asdict(self)

    def __add__(self, other: "Misses") -> "Misses":
        causes = Counter(self.causes) + Counter(other.causes)
        return Misses(dict(causes.most_common()), self.tokens + other.tokens, self.extra + other.extra)


def cached_share(task: Task) -> float | None:
    """The share of the task's input that was read from the cache. None if its provider has not said."""
    context = task.tokens.context
    return task.cache_read / context if task.reports_cache and context else None


def misses_view(task: Task) -> CacheMissesView | None:
    """The task's misses, if it keeps missing the cache and hits would have been cheaper."""
    misses = Misses.of(task)
    requests = sum(misses.causes.values())
    if requests < _LEAST_MISSES or misses.tokens < task.tokens.context * _LEAST_SHARE_OF_INPUT:
        return None
    extra = misses.extra
    # With no price to go by, only a hit shows that the model has a cache at all.
    may_have_cost = extra.unpriced_requests > extra.estimated_requests and task.cache_read
    if not (extra.known or extra.estimated or may_have_cost):
        return None
    return {
        "requests": requests,
        "tokens": misses.tokens,
        "causes": misses.causes,
        "extra": extra.view(task.currency),
    }


def misses_in_words(misses: CacheMissesView) -> str:
    """One sentence: how often the cache was missed, what that cost, and whose doing it was."""
    words: dict[str, str] = {
        Cause.TOOLS: tr("the agent changed its list of tools between requests"),
        Cause.SYSTEM: tr("the agent changed its system prompt between requests"),
        Cause.MESSAGES: tr("the agent changed an earlier message between requests"),
        Cause.NOT_ASKED: tr("the agent did not ask for caching, which this model requires"),
        Cause.PAUSE: tr("the provider missed an unchanged start after a pause of over 5 minutes"),
        Cause.PROVIDER: tr("the provider missed them, though the agent kept their start unchanged"),
    }
    causes = misses["causes"]
    counted = tr("{cause} ({count} of them)") if len(causes) > 1 else "{cause}"
    why = tr("; ").join(counted.format(cause=words[cause], count=count) for cause, count in causes.items())
    extra = misses["extra"]
    if extra["knownCost"] or extra["estimate"]:
        sentence = tr("{count} requests missed the cache, which cost {extra} more than hits: {why}.")
    else:
        sentence = tr("{count} requests missed the cache for {tokens} tokens, at an unknown cost: {why}.")
    tokens = f"{misses['tokens']:,}"
    return sentence.format(count=misses["requests"], extra=cost_of(extra), tokens=tokens, why=why)
