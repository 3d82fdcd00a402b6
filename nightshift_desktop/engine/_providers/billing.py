"""Prices each request as it ends, and keeps count of the day's spending."""

import asyncio
import time
from collections import deque
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from nightshift_desktop.engine._base.problems import Problems
from nightshift_desktop.engine._base.threads import Threads
from nightshift_desktop.gate.calls import Call
from nightshift_desktop.pricing.tariff import Tariff
from nightshift_desktop.pricing.tokens import Charge, Tokens
from nightshift_desktop.settings.config_file import ConfigFile
from nightshift_desktop.store.database import Database, StoreError
from nightshift_desktop.store.ledger import Ledger, OpenRow
from nightshift_desktop.store.tables import from_pico, to_pico
from nightshift_desktop.tasks._budget import is_spent
from nightshift_desktop.tasks._days import midnight

_FREE = Charge(Decimal(0), Decimal(0), Decimal(0))
_PROBLEM = "ledger"


@dataclass(frozen=True)
class _Sent:
    row: OpenRow
    currency: str
    tariff: Tariff


@dataclass(frozen=True)
class Bill:
    """What one request came to. A charge of None is unknown."""

    row: OpenRow
    at: float
    status: int | None
    tokens: Tokens | None
    charge: Charge | None


@dataclass(frozen=True)
class _Day:
    start: float = 0
    end: float = 0
    currency: str = ""


class Billing:
    """Owns the ledger and today's total. The ledger has one thread, so its rows are written in order."""

    def __init__(self, database: Database, config: ConfigFile, problems: Problems) -> None:
        self._database = database
        self._config = config
        self._problems = problems
        self._thread = Threads("ledger", 1)
        self._sent: dict[Call, _Sent] = {}
        self._unwritten: deque[Bill] = deque()
        self._day = _Day()
        self._counting = asyncio.Lock()
        self.spent_today = 0
        """In picounits, with the stored key."""
        self.unpriced_today = 0
        """How many requests with the stored key are of unknown cost."""

    @cached_property
    def ledger(self) -> Ledger:
        return Ledger(self._database)

    @property
    def daily_budget_spent(self) -> bool:
        return is_spent(self._config.settings.queue.daily_budget, from_pico(self.spent_today))

    @property
    def has_unwritten(self) -> bool:
        return bool(self._unwritten)

    async def open(self, call: Call, currency: str) -> None:
        """Raises StoreError, and then the request must not leave."""
        await self._thread.run(self.open_row, call, currency)

    def open_row(self, call: Call, currency: str) -> None:
        """Blocks."""
        tariff = self._config.settings.provider(call.provider).tariff
        row = self.ledger.open(
            time.time(),
            call.task_id,
            call.provider,
            call.model,
            currency,
            stored_key=call.ticket is not None,
            deferred=call.task_id is not None or call.was_held,
        )
        self._sent[call] = _Sent(row, currency, tariff)

    async def withdraw(self, call: Call) -> None:
        """Removes the row of a request that was not sent after all."""
        row = self._sent.pop(call).row
        try:
            await self._thread.run(lambda: self.ledger.withdraw(row))
        except StoreError:
            self.record(Bill(row, time.time(), None, Tokens(), _FREE))

    def has_price(self, call: Call, currency: str) -> bool:
        tariff = self._config.settings.provider(call.provider).tariff
        return tariff.price(call.model, currency, time.time()) is not None

    def price(self, call: Call, status: int | None, tokens: Tokens | None, served_by: str = "") -> Bill:
        """Counts the request towards today at once. Give the bill to `record`.

        `served_by` is the model that the reply names. It counts if the one asked for has no price.
        """
        sent = self._sent.pop(call)
        now = time.time()
        provider = self._config.settings.all_providers.get(call.provider)
        tariff = provider.tariff if provider else sent.tariff
        charge = None
        if tokens is not None:
            charge = tariff.charge(call.model, tokens, sent.currency, now) if tokens.total else _FREE
            charge = charge or tariff.charge(served_by, tokens, sent.currency, now)
        if charge is None and call.ticket:
            self.unpriced_today += 1
        if charge and call.ticket and sent.currency == self._day.currency:
            self.spent_today += to_pico(charge.cost)
        return Bill(sent.row, now, status, tokens, charge)

    def record(self, *bills: Bill) -> "asyncio.Future[str | None]":
        """Starts writing these, after any that the database would not take before."""
        written = self._thread.run(self.write_bills, *bills)
        written.add_done_callback(self._tell_trouble)
        return written

    def write_bills(self, *bills: Bill) -> str | None:
        """Blocks. What the database will not take stays in memory, and the reason is returned."""
        self._unwritten.extend(bills)
        try:
            while self._unwritten:
                bill = self._unwritten[0]
                self.ledger.close(bill.row, bill.at, bill.status, bill.tokens, bill.charge)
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
            counted, unpriced = await self._thread.run(self._spent_in, day)
            self._day = day
            # Requests that ended meanwhile reach the ledger after the count.
            self.spent_today += counted - before
            self.unpriced_today += unpriced - unpriced_before

    def count_the_day(self) -> None:
        """As `follow_the_day`, but blocks."""
        if day := self._new_day():
            self.spent_today, self.unpriced_today = self._spent_in(day)
            self._day = day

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

    def _spent_in(self, day: _Day) -> tuple[int, int]:
        return self.ledger.spent_since(day.start, day.currency), self.ledger.unpriced_since(day.start)

    def _tell_trouble(self, written: "asyncio.Future[str | None]") -> None:
        if written.cancelled():
            return
        if trouble := written.result():
            self._problems.report(_PROBLEM, trouble)
        else:
            self._problems.clear(_PROBLEM)
