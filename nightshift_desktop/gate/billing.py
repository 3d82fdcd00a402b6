"""Prices each request as it ends, and keeps count of the day's spending."""

import asyncio
import time
from collections import deque
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from nightshift_desktop.gate.cache_misses import CacheWatch
from nightshift_desktop.gate.calls import Call
from nightshift_desktop.pricing.estimates import ESTIMATE_CURRENCY, YUAN_PER_DOLLAR, converted
from nightshift_desktop.pricing.tokens import Charge, Tokens
from nightshift_desktop.providers.ledger import Estimated, Ledger, OpenRow
from nightshift_desktop.providers.rates import Rates
from nightshift_desktop.runtime import threads
from nightshift_desktop.runtime.problems import Problems
from nightshift_desktop.runtime.threads import Threads
from nightshift_desktop.settings.config_file import ConfigFile
from nightshift_desktop.store.database import Database, StoreError
from nightshift_desktop.store.tables import from_pico, to_pico
from nightshift_desktop.tasks.budget import is_spent
from nightshift_desktop.tasks.outcomes import Answer
from nightshift_desktop.tasks.times import midnight

_FREE = Charge(Decimal(0), Decimal(0), Decimal(0))
_PROBLEM = "ledger"


@dataclass(frozen=True)
class _Sent:
    row: OpenRow
    rates: Rates


@dataclass(frozen=True)
class Bill:
    """What one request came to. A charge of None is unknown."""

    row: OpenRow
    rates: Rates
    at: float
    status: int | None
    tokens: Tokens | None
    charge: Charge | None
    estimate: Charge | None = None
    """In ESTIMATE_CURRENCY, where there is no charge."""
    reports_cache: bool = False

    @property
    def counted(self) -> Charge | None:
        """What a budget counts, in the currency of its rates."""
        if self.charge:
            return self.charge
        if self.estimate and self.rates.currency != ESTIMATE_CURRENCY:
            return self.estimate.times(YUAN_PER_DOLLAR)
        return self.estimate


@dataclass(frozen=True)
class _Day:
    start: float = 0
    end: float = 0
    currency: str = ""


@dataclass(eq=False)
class Billing:
    """Owns the ledger and today's total. The ledger has one thread, so its rows are written in order."""

    _database: Database
    _config: ConfigFile
    _problems: Problems

    def __post_init__(self) -> None:
        self._thread = Threads("ledger", 1)
        self.cache_watch = CacheWatch(self._database)
        self._sent: dict[Call, _Sent] = {}
        self._unwritten: deque[Bill] = deque()
        self._day = _Day()
        self._counting = asyncio.Lock()
        self.spent_today = 0
        """In picounits, with the stored key."""
        self.unpriced_today = 0
        """How many requests with the stored key are of unknown cost."""
        self.estimated_today = Estimated()
        """Those of them that have an estimate."""
        self.counted_today = 0
        """What the daily budget counts: also estimates, and what was paid in the other currency."""
        self._has_list = False

    @cached_property
    def ledger(self) -> Ledger:
        return Ledger(self._database)

    @property
    def daily_budget_spent(self) -> bool:
        return is_spent(self._config.settings.queue.daily_budget, from_pico(self.counted_today))

    @property
    def has_unwritten(self) -> bool:
        return bool(self._unwritten)

    async def open(self, call: Call, currency: str) -> None:
        """Opens the request's row in the ledger. Raises StoreError, and then it must not be sent."""
        rates = self._rates(call, currency)
        if not self._has_list and rates.needs_list(call.model):
            # Loading the price list takes half a second, for which neither the loop nor the ledger may stop.
            await threads.reading.run(rates.has_estimate, call.model)
            self._has_list = True
        await self._thread.run(self._open_row, call, currency)

    def _open_row(self, call: Call, currency: str) -> None:
        rates = self._rates(call, currency)
        row = self.ledger.open(
            time.time(),
            call.task_id,
            call.provider,
            call.model,
            currency,
            stored_key=call.grant is not None,
            deferred=call.task_id is not None or call.was_held,
        )
        self._sent[call] = _Sent(row, rates)

    async def withdraw(self, call: Call) -> None:
        """Removes the row of a request that was not sent after all."""
        sent = self._sent.pop(call)
        try:
            await self._thread.run(lambda: self.ledger.withdraw(sent.row))
        except StoreError:
            self.record(Bill(sent.row, sent.rates, time.time(), None, Tokens(), _FREE))

    def has_price(self, call: Call, currency: str) -> bool:
        """Whether a budget can count the request, as far as is known without waiting."""
        rates = self._rates(call, currency)
        return not self._would_block(rates, call.model) and rates.can_count(call.model)

    def price(self, call: Call, answer: Answer, tokens: Tokens | None) -> Bill:
        """Counts the request towards today at once. Give the bill to `record`.

        The model that the reply names counts if the one asked for has no price.
        """
        sent = self._sent.pop(call)
        now = time.time()
        provider = self._config.settings.all_providers.get(call.provider)
        currency = sent.rates.currency
        rates = Rates(provider, currency) if provider else sent.rates
        charge = None
        estimate = None
        if tokens is not None:
            charge = rates.charge(call.model, tokens, now, answer.tier) if tokens.total else _FREE
            charge = charge or rates.charge(answer.model, tokens, now, answer.tier)
            for model in (call.model, answer.model):
                if not (charge or estimate or self._would_block(rates, model)):
                    estimate = rates.estimate(model, tokens, now, answer.tier)
        if estimate and call.grant:
            self.estimated_today += Estimated(1, to_pico(estimate.cost), sent.row.saving_on(estimate))
        if charge is None and call.grant:
            self.unpriced_today += 1
        if charge and call.grant and currency == self._day.currency:
            self.spent_today += to_pico(charge.cost)
        bill = Bill(sent.row, rates, now, answer.status, tokens, charge, estimate, answer.reports_cache)
        if bill.counted and call.grant:
            self.counted_today += converted(to_pico(bill.counted.cost), currency, self._day.currency)
        return bill

    def record(self, *bills: Bill) -> "asyncio.Future[str | None]":
        """Starts writing these, after any that the database would not take before."""
        written = self._thread.run(self._write_bills, *bills)
        written.add_done_callback(self._report_failure)
        return written

    def _write_bills(self, *bills: Bill) -> str | None:
        """Writes the bills. What the database will not take stays in memory, and the reason is returned."""
        self._unwritten.extend(bills)
        try:
            while self._unwritten:
                bill = self._unwritten[0]
                self.ledger.close(
                    bill.row,
                    bill.at,
                    bill.status,
                    bill.tokens,
                    bill.charge,
                    bill.estimate,
                    bill.reports_cache,
                )
                self._unwritten.popleft()
        except StoreError as error:
            return str(error)
        return None

    async def follow_the_day(self) -> None:
        """Counts again from the ledger when the day or the currency has changed."""
        async with self._counting:
            day = self._new_day()
            if day is None:
                return
            before = self.spent_today
            unpriced_before = self.unpriced_today
            estimated_before = self.estimated_today
            counted_before = self.counted_today
            spent, unpriced, estimated = await self._thread.run(self._spent_in, day)
            self._day = day
            # Requests that ended meanwhile reach the ledger after the count.
            self.spent_today += spent.get(day.currency, 0) - before
            amounts = [*spent.items(), (ESTIMATE_CURRENCY, estimated.cost)]
            counted = sum(converted(amount, currency, day.currency) for currency, amount in amounts)
            self.counted_today += counted - counted_before
            self.unpriced_today += unpriced - unpriced_before
            self.estimated_today += estimated - estimated_before

    async def close(self) -> None:
        await self.record()
        await self._thread.run(lambda: self.ledger.disconnect())
        del self.ledger

    def _new_day(self) -> _Day | None:
        now = time.time()
        currency = self._config.settings.currency
        if self._day.start <= now < self._day.end and self._day.currency == currency:
            return None
        return _Day(midnight(now), midnight(now, 1), currency)

    def _spent_in(self, day: _Day) -> tuple[dict[str, int], int, Estimated]:
        spent = self.ledger.spent_since(day.start)
        return spent, self.ledger.unpriced_since(day.start), self.ledger.estimated_since(day.start)

    def _rates(self, call: Call, currency: str) -> Rates:
        return Rates(self._config.settings.provider(call.provider), currency)

    def _would_block(self, rates: Rates, model: str) -> bool:
        return not self._has_list and rates.needs_list(model)

    def _report_failure(self, written: "asyncio.Future[str | None]") -> None:
        if written.cancelled():
            return
        if failure := written.result():
            self._problems.report(_PROBLEM, failure)
        else:
            self._problems.clear(_PROBLEM)
