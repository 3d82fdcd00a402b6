"""Prices each request as it ends, and keeps count of the day's spending."""

import time
from collections import deque
from decimal import Decimal

from nightshift_desktop.engine.core import Core
from nightshift_desktop.engine.waiting import midnight
from nightshift_desktop.gate.calls import Call
from nightshift_desktop.pricing.tariff import Tariff
from nightshift_desktop.pricing.tokens import Charge, Tokens
from nightshift_desktop.store.database import StoreError
from nightshift_desktop.store.ledger import Ledger, OpenRow
from nightshift_desktop.store.tables import to_pico

_FREE = Charge(Decimal(0), Decimal(0), Decimal(0))


class Billing:
    def __init__(self, core: Core) -> None:
        self._core = core
        self.ledger = Ledger(core.database)
        self._open: dict[Call, tuple[OpenRow, str, Tariff]] = {}
        self._unwritten: deque[tuple[OpenRow, float, int | None, Tokens | None, Charge | None]] = deque()
        self._day: tuple[float, float, str] = (0, 0, "")

    def open(self, call: Call, currency: str) -> None:
        tariff = self._core.settings.provider(call.provider).tariff
        row = self.ledger.open(
            time.time(),
            call.task_id,
            call.provider,
            call.model,
            currency,
            stored_key=call.ticket is not None,
            deferred=call.task_id is not None or call.was_held,
        )
        self._open[call] = (row, currency, tariff)

    def close(self, call: Call, status: int | None, tokens: Tokens | None) -> Charge | None:
        (row, currency, tariff), now = self._open.pop(call), time.time()
        if provider := self._core.settings.all_providers.get(call.provider):
            tariff = provider.tariff
        charge = None
        if tokens is not None:
            charge = tariff.charge(call.model, tokens, currency, now) if tokens.total else _FREE
        if charge and call.ticket and currency == self._day[2]:
            self._core.live.spent_today += to_pico(charge.cost)
        self._unwritten.append((row, now, status, tokens, charge))
        self.flush()
        return charge

    def flush(self) -> None:
        """What the database would not take stays in memory until it does."""
        try:
            while self._unwritten:
                self.ledger.close(*self._unwritten[0])
                self._unwritten.popleft()
        except StoreError as error:
            self._core.set_problem("database", str(error))

    def follow_the_day(self) -> None:
        now, currency = time.time(), self._core.settings.currency
        start, end, counted_in = self._day
        if not start <= now < end or counted_in != currency:
            self._core.live.spent_today = self.ledger.spent_since(midnight(now), currency)
            self._day = (midnight(now), midnight(now, 1), currency)
