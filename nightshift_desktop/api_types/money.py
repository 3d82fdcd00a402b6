"""Tokens, money and tariffs."""

from typing import NotRequired, TypedDict


class TokensView(TypedDict):
    """A count of each kind of token."""

    uncachedInput: int
    cacheRead: int
    cacheWrite: int
    output: int


class Estimate(TypedDict):
    """About what some of the unpriced requests cost, by a price list. It is never converted."""

    cost: float
    saved: float
    currency: str
    requests: int


class Amounts(TypedDict):
    """A cost and a saving in one currency. None is unknown, which is not zero."""

    cost: float | None
    savedVsPeak: float | None
    currency: str
    estimate: NotRequired[Estimate | None]


class Money(Amounts):
    """What a task cost. `cost` is None if any request is unpriced, and `knownCost` has the rest."""

    knownCost: float
    unpricedRequests: int


class CostView(TypedDict):
    """A cost. `cost` is None if any request is unpriced, and `knownCost` has the rest."""

    cost: float | None
    knownCost: float
    unpricedRequests: int
    currency: str
    estimate: Estimate | None


class CacheMissesView(TypedDict):
    """The requests of a task that missed the provider's cache."""

    requests: int
    tokens: int
    causes: dict[str, int]
    """How many missed for each cause: tools, system, messages, not_asked, pause or provider."""
    extra: CostView
    """What they cost above hits."""


class PriceView(TypedDict):
    """A model's price for a million tokens of each kind."""

    uncachedInput: float
    cacheRead: float
    cacheWrite: float
    output: float


class Phase(TypedDict):
    """Whether it is peak or off-peak, why, and until when."""

    window: str
    reason: str
    nextTransitionAt: int | None


class TariffView(Phase):
    """A provider's hours, and its prices at one moment."""

    at: int
    provider: str
    tariff: str | None
    matchedBy: str
    checked: str | None
    source: str | None
    endsAt: int | None
    models: str
    """The glob of the models that have these hours."""
    otherHours: dict[str, list[str]]
    """By glob, the peak of the other models."""
    timezone: str
    peak: list[str]
    peakMultiplier: float
    currency: str
    prices: dict[str, PriceView]
    nextPeaks: list[list[int]]
    gate: dict[str, str]
