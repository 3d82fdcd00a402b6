"""Prices one request by the tariff, or else estimates its cost."""

import time
from dataclasses import dataclass

from nightshift_desktop.pricing import estimates
from nightshift_desktop.pricing.estimates import FLEX, at_half_price
from nightshift_desktop.pricing.tokens import Charge, Tokens
from nightshift_desktop.settings.model import Provider


@dataclass(frozen=True)
class Rates:
    """One provider's prices, for someone who pays in this currency."""

    provider: Provider
    currency: str

    def charge(self, model: str, tokens: Tokens, at: float, tier: str = "") -> Charge | None:
        """Prices a request by the tariff. `tier` is the service tier that the reply names."""
        charge = self.provider.tariff.charge(model, tokens, self.currency, at)
        return at_half_price(charge) if charge and self._is_half_price(tier) else charge

    def estimate(self, model: str, tokens: Tokens, at: float, tier: str = "") -> Charge | None:
        """Estimates a request's cost in ESTIMATE_CURRENCY.

        Blocks the first time that the price list is needed.
        """
        is_half_price = self._is_half_price(tier)
        urls = self.provider.urls.values()
        listed_tier = "" if is_half_price else tier
        charge = estimates.estimate(self.provider.tariff, urls, model, tokens, at, listed_tier)
        return at_half_price(charge) if charge and is_half_price else charge

    def needs_list(self, model: str) -> bool:
        return estimates.needs_list(self.provider.tariff, model, time.time())

    def has_estimate(self, model: str) -> bool:
        """Whether the model's cost can be estimated. Blocks as `estimate` does."""
        return self.estimate(model, Tokens(output=1), time.time()) is not None

    def can_count(self, model: str) -> bool:
        """Whether a budget can count the model's requests. Blocks as `estimate` does."""
        if self.provider.tariff.price(model, self.currency, time.time()):
            return True
        return self.has_estimate(model)

    def _is_half_price(self, tier: str) -> bool:
        # Some providers have a tier of this name at the full price, so it takes the user's setting.
        return self.provider.flex and tier == FLEX
