"""The four kinds of token, and what they cost."""

from dataclasses import dataclass
from decimal import Decimal

from nightshift_desktop.api_types import PriceView, TokensView


@dataclass(frozen=True, slots=True)
class Tokens:
    uncached_input: int = 0
    cache_read: int = 0
    cache_write: int = 0
    output: int = 0

    def __add__(self, other: "Tokens") -> "Tokens":
        return Tokens(
            self.uncached_input + other.uncached_input,
            self.cache_read + other.cache_read,
            self.cache_write + other.cache_write,
            self.output + other.output,
        )

    @property
    def context(self) -> int:
        return self.uncached_input + self.cache_read + self.cache_write

    @property
    def total(self) -> int:
        return self.context + self.output

    def to_json(self) -> TokensView:
        return {
            "uncachedInput": self.uncached_input,
            "cacheRead": self.cache_read,
            "cacheWrite": self.cache_write,
            "output": self.output,
        }


@dataclass(frozen=True, slots=True)
class Price:
    """Off-peak, per million tokens."""

    uncached_input: Decimal
    cache_read: Decimal
    cache_write: Decimal
    output: Decimal

    def of(self, tokens: Tokens) -> Decimal:
        return (
            self.uncached_input * tokens.uncached_input
            + self.cache_read * tokens.cache_read
            + self.cache_write * tokens.cache_write
            + self.output * tokens.output
        ) / 1_000_000

    def to_json(self, multiplier: Decimal = Decimal(1)) -> PriceView:
        return {
            "uncachedInput": float(self.uncached_input * multiplier),
            "cacheRead": float(self.cache_read * multiplier),
            "cacheWrite": float(self.cache_write * multiplier),
            "output": float(self.output * multiplier),
        }


@dataclass(frozen=True, slots=True)
class Charge:
    """What a request cost, beside what it would have cost in either window."""

    cost: Decimal
    off_peak: Decimal
    peak: Decimal

    def times(self, factor: Decimal | int) -> "Charge":
        return Charge(self.cost * factor, self.off_peak * factor, self.peak * factor)
