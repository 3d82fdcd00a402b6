"""Finds the requests that missed the provider's cache, whose doing that was, and what it cost."""

import asyncio
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import pairwise

from nightshift_desktop.gate.calls import Call
from nightshift_desktop.gate.prefixes import Block, asks_for_caching, blocks_of, first_change
from nightshift_desktop.pricing.tokens import Tokens
from nightshift_desktop.providers.cache_use import AGENTS_CHANGES, Cause, Misses
from nightshift_desktop.providers.costs import Cost
from nightshift_desktop.providers.rates import Rates
from nightshift_desktop.runtime.problems import log
from nightshift_desktop.runtime.threads import Threads
from nightshift_desktop.store.database import Database, StoreError
from nightshift_desktop.store.tables import Task, to_pico
from nightshift_desktop.tasks.outcomes import Answer

# Providers cache in blocks, and not the very newest tokens, so a hit is never quite whole.
_LEAST_MISSED_TOKENS = 4096
_LEAST_MISSED_SHARE = 0.25
# A change after this share of a request cannot account for a miss.
_HARMLESS_AFTER = 0.9
# A conversation that has shrunk below this share was compacted.
_COMPACTED_BELOW = 0.9
# The shortest time for which a provider keeps its cache.
_LONG_PAUSE_S = 300
_CONVERSATIONS_KEPT = 128


@dataclass(frozen=True)
class Answered:
    """A request that offered tools, with what its reply said of it."""

    call: Call
    answer: Answer
    tokens: Tokens
    rates: Rates
    priced_at: float


@dataclass(frozen=True)
class _Step:
    """The latest request of one conversation."""

    blocks: list[Block]
    context: int
    sent_at: float
    has_changed: bool = False
    """It missed the cache because the agent had changed its start."""
    uncounted: Misses | None = None
    """That miss, until it is seen that the conversation goes on from here."""


class Conversations:
    """Tells apart the conversations of tasks and their subagents, and compares each step with the last.

    A request follows the one whose newest reply is its own last but one. So a first request, a retry and
    a compacted conversation follow none.
    """

    def __init__(self) -> None:
        self._latest: dict[tuple[object, ...], _Step] = {}

    def follow(self, body: bytes, request: Answered) -> Misses:
        """Takes in a request, and returns the misses that are now certain. Blocks."""
        blocks = blocks_of(body)
        if not blocks:
            return Misses()
        call = request.call
        owner = (call.task_id, call.provider, call.model)
        *earlier_marks, mark = _marks_in(blocks)
        last = self._latest.pop((*owner, earlier_marks[-1]), None) if earlier_marks else None
        step = _Step(blocks, request.tokens.context, call.sent_at)
        certain = Misses()
        if last and step.context >= last.context * _COMPACTED_BELOW:
            certain = last.uncounted or certain
            miss = _miss_of(request, body, last, step)
            step = replace(step, has_changed=not AGENTS_CHANGES.isdisjoint(miss.causes))
            if step.has_changed and not last.has_changed:
                # It may be a side request, such as for a summary, which has a start of its own.
                step = replace(step, uncounted=miss)
            else:
                certain += miss
        self._latest[*owner, mark] = step
        if len(self._latest) > _CONVERSATIONS_KEPT:
            del self._latest[next(iter(self._latest))]
        return certain


def _marks_in(blocks: list[Block]) -> list[int]:
    """The digests by which a conversation is known: the end of its first request, and of each reply."""
    opening = next((block for block, after in pairwise(blocks) if after.is_reply), blocks[-1])
    replies = [block for block, after in pairwise(blocks) if block.is_reply and not after.is_reply]
    return [block.digest for block in (opening, *replies)]


def _miss_of(request: Answered, body: bytes, last: _Step, step: _Step) -> Misses:
    """The request's miss, if it read much less from the cache than its conversation had already sent."""
    missed = min(last.context, step.context) - request.tokens.cache_read
    least = max(_LEAST_MISSED_TOKENS, last.context * _LEAST_MISSED_SHARE)
    if missed < least or not request.answer.reports_cache:
        return Misses()
    return Misses({_cause_of(request.call, body, last, step): 1}, missed, _extra_cost(request, missed))


def _cause_of(call: Call, body: bytes, last: _Step, step: _Step) -> Cause:
    # Anthropic caches only up to a marker, so there even a late change can lose everything.
    needs_marker = "claude" in call.model.lower()
    if needs_marker and not asks_for_caching(body):
        return Cause.NOT_ASKED
    change = first_change(last.blocks, step.blocks)
    if change and (needs_marker or change.kept < _HARMLESS_AFTER):
        return Cause(change.part)
    return Cause.PAUSE if step.sent_at - last.sent_at > _LONG_PAUSE_S else Cause.PROVIDER


def _extra_cost(request: Answered, missed: int) -> Cost:
    """What the request cost, less what it would have cost had the missed tokens been read from the cache."""
    paid = request.tokens
    written_again = min(missed, paid.cache_write)
    with_hits = replace(
        paid,
        uncached_input=paid.uncached_input - (missed - written_again),
        cache_read=paid.cache_read + missed,
        cache_write=paid.cache_write - written_again,
    )
    rates = request.rates
    for price in (rates.charge, rates.estimate):
        for model in (request.call.model, request.answer.model):
            was = price(model, paid, request.priced_at, request.answer.tier)
            would_be = price(model, with_hits, request.priced_at, request.answer.tier)
            if was and would_be:
                extra = to_pico(max(was.cost - would_be.cost, Decimal(0)))
                return Cost(extra) if price == rates.charge else Cost(0, 1, extra, 1)
    return Cost(unpriced_requests=1)


class CacheWatch:
    """Adds each task's cache misses to its row. It works on a thread of its own, after the reply."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._thread = Threads("cache", 1)
        self._conversations = Conversations()

    def look_at(self, body: bytes, request: Answered) -> "asyncio.Future[bool]":
        """Starts the work. The result says whether a miss was recorded."""
        return self._thread.run(self._record, body, request)

    def _record(self, body: bytes, request: Answered) -> bool:
        misses = self._conversations.follow(body, request)
        if not misses.causes:
            return False
        try:
            with self._database.writing() as session:
                if task := session.get(Task, request.call.task_id):
                    task.cache_misses = (Misses.of(task) + misses).to_json()
        except StoreError as error:
            log.warning("A cache miss was not recorded: %s", error)
            return False
        return True
