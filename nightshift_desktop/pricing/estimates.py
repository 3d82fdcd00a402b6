"""What a request cost by its tariff, or else about what it cost by genai-prices' list. Nothing is fetched."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from decimal import Decimal
from functools import lru_cache
from typing import TYPE_CHECKING

from nightshift_desktop.pricing.tariff import Tariff
from nightshift_desktop.pricing.tokens import Charge, Tokens

if TYPE_CHECKING:
    from genai_prices.types import ModelInfo, Provider

ESTIMATE_CURRENCY = "USD"
FLEX = "flex"
YUAN_PER_DOLLAR = 7
"""Fixed, since it serves only to bound spending. The default budgets, ¥35 and $5, have the same ratio."""


@dataclass(frozen=True)
class ListPrice:
    """One model's entry in the list."""

    seller: "Provider"
    model: "ModelInfo"

    def charge(self, tokens: Tokens, at: float, tier: str = "") -> Charge | None:
        """Prices the tokens by this entry of the list.

        `tier` is the service tier that the reply names. None if the entry cannot price such tokens.
        """
        from genai_prices import Usage

        usage = Usage(
            input_tokens=tokens.context,
            cache_read_tokens=tokens.cache_read,
            cache_write_tokens=tokens.cache_write,
            output_tokens=tokens.output,
        )
        try:
            cost = self.model.calc_price(
                usage,
                self.seller,
                genai_request_timestamp=datetime.fromtimestamp(at, UTC),
                price_context={"service_tier": tier} if tier else None,
            ).total_price
        except ValueError:
            return None
        return Charge(cost, cost, cost)


@lru_cache(maxsize=256)
def list_price(model: str, urls: tuple[str, ...]) -> ListPrice | None:
    """What the seller at these URLs asks for the model, or else its maker. The first call blocks."""
    # The list takes about half a second and 19 MiB, so it is loaded only when a model needs it.
    from genai_prices.data_snapshot import get_snapshot

    places: list[tuple[str, str | None]] = [(model, url) for url in urls]
    places.append((model.rpartition("/")[2], None))
    for name, url in places:
        try:
            return ListPrice(*get_snapshot().find_provider_model(name, None, None, url))
        except LookupError:
            continue
    return None


def needs_list(tariff: Tariff, model: str, at: float) -> bool:
    """A tariff that prices the model in any currency wins over the list, which knows no one's hours well."""
    return bool(model) and not any(tariff.price(model, currency, at) for currency in tariff.era(at).prices)


def estimate(
    tariff: Tariff, urls: Iterable[str], model: str, tokens: Tokens, at: float, tier: str = ""
) -> Charge | None:
    """Estimates a request's cost in ESTIMATE_CURRENCY. Blocks if the price list has yet to be loaded."""
    if not needs_list(tariff, model, at):
        in_yuan = tariff.charge(model, tokens, "CNY", at)
        from_yuan = in_yuan.times(Decimal(1) / YUAN_PER_DOLLAR) if in_yuan else None
        return tariff.charge(model, tokens, ESTIMATE_CURRENCY, at) or from_yuan
    listed = list_price(model, tuple(urls))
    return listed.charge(tokens, at, tier) if listed else None


def converted(picounits: int, currency: str, into: str) -> int:
    """An amount as a budget in the other currency counts it."""
    if currency == into:
        return picounits
    return picounits * YUAN_PER_DOLLAR if into == "CNY" else picounits // YUAN_PER_DOLLAR


def at_half_price(charge: Charge) -> Charge:
    """Halves a charge for the flex tier.

    The full price stays as the one to compare with, so half is saved.
    """
    half = Decimal("0.5")
    return Charge(charge.cost * half, charge.off_peak * half, charge.peak)
