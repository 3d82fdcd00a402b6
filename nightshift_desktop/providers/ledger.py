"""One row per model request: opened before it is sent, closed when it ends, never changed after.

This is on the path of every request, so it speaks SQL on a connection of its own.
"""

import time
from dataclasses import dataclass

from nightshift_desktop.api_types import Estimate
from nightshift_desktop.pricing.estimates import ESTIMATE_CURRENCY
from nightshift_desktop.pricing.tokens import Charge, Tokens
from nightshift_desktop.store.database import Database
from nightshift_desktop.store.tables import Task, from_pico, to_pico

_OPEN = """INSERT INTO request (task_id, provider, model, currency, stored_key, deferred, started_at)
    VALUES (?, ?, ?, ?, ?, ?, ?)"""
_CLOSE = """UPDATE request SET ended_at = ?, status = ?, batch = (SELECT coalesce(max(id), 0) + 1 FROM batch),
    uncached_input = ?, cache_read = ?, cache_write = ?, output = ?, cost = ?, saved = ?, surcharge = ?,
    estimated_cost = ?, estimated_saving = ?
    WHERE id = ? AND ended_at IS NULL"""
_ADD_TO_TASK = """UPDATE task SET requests = requests + 1, unknown_requests = unknown_requests + ?,
    uncached_input = uncached_input + ?, cache_read = cache_read + ?, cache_write = cache_write + ?,
    output = output + ?, cost = cost + ?, saved = saved + ?, estimated_requests = estimated_requests + ?,
    estimated_cost = estimated_cost + ?, estimated_saving = estimated_saving + ?,
    reports_cache = reports_cache OR ? WHERE id = ?"""

_SINCE = """FROM request
    WHERE batch >= coalesce((SELECT min(id) FROM batch WHERE date >= ?), (SELECT max(id) + 1 FROM batch), 0)
    AND ended_at >= ? AND stored_key"""
_SPENT = f"SELECT currency, coalesce(sum(cost), 0) {_SINCE} GROUP BY currency"
_UNPRICED = f"SELECT count(*) {_SINCE} AND cost IS NULL"
_ESTIMATED = f"SELECT count(estimated_cost), sum(estimated_cost), sum(estimated_saving) {_SINCE}"


@dataclass(frozen=True)
class Estimated:
    """How many requests have an estimate, and what they come to in picounits."""

    requests: int = 0
    cost: int = 0
    saving: int = 0

    @classmethod
    def of(cls, task: Task) -> "Estimated":
        return cls(task.estimated_requests, task.estimated_cost, task.estimated_saving)

    def __add__(self, other: "Estimated") -> "Estimated":
        return Estimated(self.requests + other.requests, self.cost + other.cost, self.saving + other.saving)

    def __sub__(self, other: "Estimated") -> "Estimated":
        return Estimated(self.requests - other.requests, self.cost - other.cost, self.saving - other.saving)

    def view(self) -> Estimate | None:
        if not self.requests:
            return None
        return {
            "cost": from_pico(self.cost),
            "saved": from_pico(self.saving),
            "currency": ESTIMATE_CURRENCY,
            "requests": self.requests,
        }


@dataclass(frozen=True, slots=True)
class OpenRow:
    id: int
    task_id: str | None
    deferred: bool

    def saving_on(self, charge: Charge) -> int:
        """Returns the saving in picounits. Only what Nightshift queued or held counts as saved."""
        return to_pico(charge.peak - charge.cost) if self.deferred else 0


class Ledger:
    """Writes and sums the ledger's rows. Use it from one thread."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._connection = database.connect()
        # A kill loses nothing at this level. Only a power cut can, and only the last few rows.
        self._connection.execute("PRAGMA synchronous = NORMAL")

    def open(
        self,
        at: float,
        task_id: str | None,
        provider: str,
        model: str,
        currency: str,
        *,
        stored_key: bool,
        deferred: bool,
    ) -> OpenRow:
        with self._database.explained():
            cursor = self._connection.execute(
                _OPEN, (task_id, provider, model, currency, stored_key, deferred, at)
            )
        return OpenRow(cursor.lastrowid or 0, task_id, deferred)

    def close(
        self,
        row: OpenRow,
        at: float,
        status: int | None,
        tokens: Tokens | None,
        charge: Charge | None,
        estimate: Charge | None = None,
        reports_cache: bool = False,
    ) -> None:
        counts: tuple[int | None, ...] = (None,) * 4
        money: tuple[int | None, ...] = (None,) * 3
        if tokens is not None:
            counts = (tokens.uncached_input, tokens.cache_read, tokens.cache_write, tokens.output)
        if charge is not None:
            money = (to_pico(charge.cost), row.saving_on(charge), to_pico(charge.cost - charge.off_peak))
        estimated = (to_pico(estimate.cost), row.saving_on(estimate)) if estimate else (None, None)
        with self._database.explained(), self._connection as connection:
            connection.execute("BEGIN IMMEDIATE")
            closed = connection.execute(_CLOSE, (at, status, *counts, *money, *estimated, row.id))
            if closed.rowcount and row.task_id:
                amounts = (amount or 0 for amount in (*counts, *money[:2], estimate is not None, *estimated))
                connection.execute(_ADD_TO_TASK, (charge is None, *amounts, reports_cache, row.task_id))

    def withdraw(self, row: OpenRow) -> None:
        """Deletes the row of a request that was not sent after all."""
        with self._database.explained():
            self._connection.execute("DELETE FROM request WHERE id = ? AND ended_at IS NULL", (row.id,))

    def close_abandoned(self) -> None:
        """Closes the rows that a crash left open, at an unknown cost: they may have been billed."""
        query = "SELECT id, task_id, started_at FROM request WHERE batch IS NULL"
        with self._database.explained():
            rows = self._connection.execute(query).fetchall()
        for row_id, task_id, started_at in rows:
            self.close(OpenRow(row_id, task_id, deferred=False), started_at, None, None, None)

    def spent_since(self, moment: float) -> dict[str, int]:
        """What was spent with the stored key, in each currency."""
        date = time.strftime("%Y-%m-%d", time.localtime(moment))
        with self._database.explained():
            return dict(self._connection.execute(_SPENT, (date, moment)).fetchall())

    def unpriced_since(self, moment: float) -> int:
        date = time.strftime("%Y-%m-%d", time.localtime(moment))
        with self._database.explained():
            return int(self._connection.execute(_UNPRICED, (date, moment)).fetchone()[0])

    def estimated_since(self, moment: float) -> Estimated:
        date = time.strftime("%Y-%m-%d", time.localtime(moment))
        with self._database.explained():
            sums = self._connection.execute(_ESTIMATED, (date, moment)).fetchone()
        return Estimated(*(amount or 0 for amount in sums))

    def disconnect(self) -> None:
        self._connection.close()
