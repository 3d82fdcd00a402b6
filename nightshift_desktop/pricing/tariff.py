"""A tariff is a list of eras, each with its own hours and prices."""

import math
import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from fnmatch import fnmatchcase

from nightshift_desktop.pricing.schedule import DAY_S, Schedule, Why
from nightshift_desktop.pricing.tokens import Charge, Price, Tokens

# Around a clock change, the turning points of neighbouring days can overlap by this much.
_OVERLAP_S = 3 * 3600
# A maker before the name, or a context size, "latest" or a date after it. A tag such as ":free" is a price.
_TRIMMINGS = re.compile(r"^.*/|\[\w+\]$|[-:@](latest|20\d\d-?\d\d-?\d\d)(\[\w+\])?$")


def _plain_name(model: str) -> str:
    return re.sub(r"[ _]", "-", _TRIMMINGS.sub("", model.strip()))


@dataclass(frozen=True)
class Era:
    since: float
    schedule: Schedule
    peak_multiplier: Decimal = Decimal(1)
    prices: Mapping[str, Mapping[str, Price]] = field(default_factory=dict)
    """By currency, then by model in lower case."""


@dataclass(frozen=True)
class Phase:
    peak: bool
    why: Why
    until: float | None
    """The next change between peak and off-peak, or None if there never is one."""

    @property
    def window(self) -> str:
        return "peak" if self.peak else "off-peak"


@dataclass(frozen=True)
class _Origin:
    """Where a tariff's rules were read, and on which day."""

    source: str = ""
    checked: date | None = None


class Tariff:
    """A provider's hours and prices over time. Where models differ in their hours, `for_model` has each's."""

    def __init__(self, name: str, eras: Sequence[Era], aliases: Mapping[str, str] | None = None) -> None:
        """`aliases` maps a glob of model names to the model whose price they have."""
        self.name = name
        self.origin = _Origin()
        self.ends_at: float | None = None
        """When the user's own rules end."""
        self.models = "*"
        """The glob of the models that have these hours."""
        self.family: Sequence[Tariff] = (self,)
        """The same tariff for each glob of models, this one included. The first match counts."""
        self._eras = sorted(eras, key=lambda era: era.since)
        self._starts = [era.since for era in self._eras]
        self._aliases = aliases or {}
        # The gate asks on every request, and the answer stands for hours.
        self._known: tuple[float, float, float | None] = (0, 0, None)

    def for_model(self, model: str) -> "Tariff":
        """The hours of this model. No model means this tariff's own."""
        if len(self.family) == 1 or not model:
            return self
        name = model.lower()
        spellings = [name, _plain_name(name)]
        spellings += [self._alias_of(spelling) for spelling in spellings]
        matches = (one for one in self.family if any(fnmatchcase(each, one.models) for each in spellings))
        return next(matches)

    def era(self, at: float) -> Era:
        return self._eras[max(0, bisect_right(self._starts, at) - 1)]

    def is_peak(self, at: float) -> bool:
        return self.era(at).schedule.judge(at)[0]

    def phase(self, at: float) -> Phase:
        start, end, until = self._known
        if not start <= at < end:
            until = self._next_transition(at)
            self._known = (at, at + DAY_S if until is None else until, until)
        return Phase(*self.era(at).schedule.judge(at), until)

    def opens_at(self, at: float, margin_s: float) -> float | None:
        """The first moment from `at` that is off-peak and more than the margin before a peak."""
        moment, phase = at, self.phase(at)
        peak, until = phase.peak, phase.until
        while peak or (until is not None and until - moment <= margin_s):
            if until is None or until > at + 32 * DAY_S:
                return until if peak else None
            moment, peak, until = until, not peak, self._next_transition(until)
        return moment

    def peaks_between(self, start: float, end: float) -> Iterator[tuple[float, float]]:
        while start < end:
            until = min(end, self._next_transition(start) or end)
            if self.is_peak(start):
                yield start, until
            start = until

    def price(self, model: str, currency: str, at: float) -> Price | None:
        """The price under the model's exact name, or else under another spelling of it."""
        prices = self.era(at).prices.get(currency, {})
        name = model.lower()
        if name in prices:
            return prices[name]
        plain = _plain_name(name)
        if price := self._by_alias(name, prices) or prices.get(plain) or self._by_alias(plain, prices):
            return price
        alike = {price for listed, price in prices.items() if _plain_name(listed) == plain}
        return alike.pop() if len(alike) == 1 else None

    def _by_alias(self, name: str, prices: Mapping[str, Price]) -> Price | None:
        return prices.get(self._alias_of(name))

    def _alias_of(self, name: str) -> str:
        return next((target for glob, target in self._aliases.items() if fnmatchcase(name, glob)), "")

    def charge(self, model: str, tokens: Tokens, currency: str, at: float) -> Charge | None:
        price = self.price(model, currency, at)
        if price is None:
            return None
        hours = self.for_model(model)
        era = hours.era(at)
        off_peak = price.of(tokens)
        peak = off_peak * era.peak_multiplier if era.schedule.has_peak else off_peak
        return Charge(peak if hours.is_peak(at) else off_peak, off_peak, peak)

    def _next_transition(self, at: float) -> float | None:
        peak, found = self.is_peak(at), math.inf
        for point in self._turning_points(at):
            if point > found + _OVERLAP_S:
                break
            if point < found and self.is_peak(point) != peak:
                found = point
        return None if found == math.inf else found

    def _turning_points(self, after: float) -> Iterator[float]:
        for era, end in zip(self._eras, [*self._starts[1:], math.inf], strict=True):
            if end <= after:
                continue
            if era.since > after:
                yield era.since
            for point in era.schedule.turning_points(max(after, era.since)):
                if point >= end:
                    break
                yield point
