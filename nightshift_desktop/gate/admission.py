"""The gate's policy: decides whether each request is sent, held or refused, and has it billed."""

import asyncio
import time
from collections import deque
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Protocol
from weakref import WeakKeyDictionary

from nightshift_desktop.api_types import GateDecision
from nightshift_desktop.contract.terms import Budget
from nightshift_desktop.gate import rules
from nightshift_desktop.gate.billing import Billing
from nightshift_desktop.gate.cache_misses import Answered
from nightshift_desktop.gate.calls import Act, Call, Decision, Grant, Kind, StaleDecision
from nightshift_desktop.gate.holds import Holds
from nightshift_desktop.gate.outage_probes import OutageProbes
from nightshift_desktop.pricing.tokens import Charge, Tokens
from nightshift_desktop.runtime.events import Events, Topic
from nightshift_desktop.settings.config_file import ConfigFile
from nightshift_desktop.settings.model import Provider
from nightshift_desktop.store.tables import Task
from nightshift_desktop.tasks.eligibility import Conditions, why_not_spend
from nightshift_desktop.tasks.explanations import explain
from nightshift_desktop.tasks.outages import may_be_the_providers
from nightshift_desktop.tasks.outcomes import Answer, Ending, Outcome, failure_in
from nightshift_desktop.text.language import tr

DECISIONS_KEPT = 200
# A client that has its whole reply can expect to find it in the ledger, but not to wait for a lock.
_RECORDING_TAKES_S = 0.1
# The database may be locked, or the computer asleep, for long enough for a peak or a pause to begin.
_DECISION_VALID_S = 0.02
_FREE = Decision(Act.SEND, "free")

UNCOUNTED_ALLOWED = 3


@dataclass
class Uncounted:
    """The requests of one token that gave no cost, or no usage."""

    without_cost: int = 0
    without_usage: int = 0
    failures: int = 0
    """Failed replies that may have been billed. They are forgiven if the provider turns out to be down."""
    in_flight: dict[Call, bool] = field(default_factory=dict)
    """With whether each has a price."""

    def ended(
        self, call: Call, answer: Answer, tokens: Tokens | None, charge: Charge | None, retries_itself: bool
    ) -> None:
        """Counts a request if it had no price. `retries_itself` is true for a script."""
        if charge is not None:
            return
        if tokens is None and not call.abandoned and may_be_the_providers(failure_in(answer)):
            self.failures += retries_itself
            return
        self.without_cost += 1
        self.without_usage += tokens is None and call.kind is Kind.MODEL

    def missed(self, limits_cost: bool) -> int:
        """How many a budget has missed for certain: one on cost, or else one on tokens."""
        return self.without_cost if limits_cost else self.without_usage

    def in_doubt(self, asking: Call, limits_cost: bool) -> int:
        """How many in flight look like being missed too."""
        others = ((call, priced) for call, priced in self.in_flight.items() if call is not asking)
        return sum(call.abandoned or (limits_cost and not priced) for call, priced in others)


class Spender(Protocol):
    """What admission needs of the attempt whose request it is."""

    @property
    def task(self) -> Task: ...
    @property
    def converses(self) -> bool: ...
    @property
    def budget(self) -> Budget: ...
    def objection(self, call: Call) -> Decision | None: ...
    def stop_for(self, ending: Ending) -> None: ...
    async def second_chance(self, call: Call, answer: Answer) -> bool: ...
    def sending(self, call: Call) -> None: ...
    def not_sent(self, call: Call) -> None: ...
    def refused(self, call: Call | None, reason: str) -> None: ...
    def ended(self, call: Call, answer: Answer, tokens: Tokens | None, charge: Charge | None) -> None: ...


@dataclass(eq=False)
class Admission:
    """Decides on each request from memory. Only the ledger's rows are waited for, on the ledger's thread."""

    _config: ConfigFile
    _events: Events
    _billing: Billing
    _holds: Holds
    _outage_probes: OutageProbes
    _conditions_of: Callable[[str], Conditions]
    _spender_of: Callable[[str | None], Spender | None]

    def __post_init__(self) -> None:
        self._decisions: deque[tuple[float, Call, Decision]] = deque(maxlen=DECISIONS_KEPT)
        self._uncounted: WeakKeyDictionary[Grant, Uncounted] = WeakKeyDictionary()

    def provider(self, name: str) -> Provider:
        return self._config.settings.provider(name)

    def decide(self, call: Call) -> Decision:
        conditions = self._conditions_of(call.provider)
        decision = self._decision(call, conditions)
        if decision.act is Act.HOLD and call.by_hand is Act.SEND:
            # A release is for now. It must not carry the request through some later peak.
            call.by_hand = None
        decision = self._holds.after_snapshots(call, decision)
        if call.decision is None or call.decision.code != decision.code:
            self._decisions.append((conditions.now, call, decision))
        return decision

    def decide_free(self, call: Call) -> Decision:
        """Decides on a free call. It waits only if it is a task's and has failed in an outage."""
        spender = self._spender_of(call.task_id)
        if spender is None:
            return _FREE
        call.second_chance = partial(spender.second_chance, call)
        conditions = self._conditions_of(call.provider)
        held = self._for_outage(spender, call, conditions) if call.sent_at else None
        return rules.within_hold_limit(held, call, conditions, self._config.settings) if held else _FREE

    def sending(self, call: Call) -> Awaitable[None] | None:
        spender = self._spender_of(call.task_id)
        currency = spender.task.currency if spender else self._config.settings.currency
        if call.grant:
            uncounted = self._uncounted.setdefault(call.grant, Uncounted())
            uncounted.in_flight[call] = self._billing.has_price(call, currency)
        if spender:
            spender.sending(call)
        return self._open_row(call, spender, currency, decided_at=time.time())

    def ended(self, call: Call, body: bytes, answer: Answer, tokens: Tokens | None) -> Awaitable[None] | None:
        bill = self._billing.price(call, answer, tokens)
        recorded = self._billing.record(bill)
        recorded.add_done_callback(lambda _: self._events.emit(Topic.SPEND, call.task_id))
        spender = self._spender_of(call.task_id)
        if call.grant:
            uncounted = self._uncounted[call.grant]
            del uncounted.in_flight[call]
            uncounted.ended(call, answer, tokens, bill.counted, not (spender and spender.converses))
        if call.grant and call.kind is Kind.MODEL and not call.stale and failure_in(answer) is None:
            self._outage_probes.note_answer(call)
        if call.task_id and call.has_tools and tokens and tokens.context:
            answered = Answered(call, answer, tokens, bill.rates, bill.at)
            # Not sooner, or it would compete with passing on the end of the reply.
            recorded.add_done_callback(lambda _: self._look_for_cache_miss(body, answered))
        if spender and call.goes_again:
            # The failure is not the agent's, which never hears of it.
            spender.not_sent(call)
        elif spender:
            spender.ended(call, answer, tokens, bill.counted)
        # A task's next step need not wait for the row. Its attempt does, before it ends.
        return None if spender else _briefly(recorded)

    def refused(self, grant: Grant, call: Call | None, reason: str) -> None:
        if spender := self._spender_of(grant.task_id):
            spender.refused(call, reason)

    def holds_changed(self) -> None:
        self._events.emit(Topic.HELD)

    def decisions(self) -> list[GateDecision]:
        return [
            {
                "at": round(at * 1000),
                "id": call.id,
                "client": call.label,
                "provider": call.provider,
                "path": call.path,
                "model": call.model,
                "decision": decision.act.name.lower(),
                "reasonCode": decision.code,
                "reason": decision.message,
            }
            for at, call, decision in self._decisions
        ]

    def _look_for_cache_miss(self, body: bytes, request: Answered) -> None:
        def announce(has_missed: "asyncio.Future[bool]") -> None:
            if has_missed.result():
                self._events.emit(Topic.SPEND, request.call.task_id)

        self._billing.cache_watch.look_at(body, request).add_done_callback(announce)

    def _decision(self, call: Call, conditions: Conditions) -> Decision:
        settings = self._config.settings
        spender = self._spender_of(call.task_id)
        if call.by_hand is Act.REFUSE:
            return Decision(Act.REFUSE, "rejected", tr("You rejected the request."), status=403)
        blind = self._for_blind_budget(spender, call)
        if spender is None:
            let_through = self._holds.clients_let_through.get(call.client, 0) > conditions.now
            return blind or rules.for_outside_client(call, conditions, settings, let_through)
        decision = spender.objection(call) or rules.for_task(spender.task, call, conditions, settings)
        if decision.act is Act.SEND:
            held = self._for_outage(spender, call, conditions) or rules.for_capacity(call, conditions)
            decision = held or blind or decision
        if spender.converses:
            return decision
        call.second_chance = partial(spender.second_chance, call)
        return rules.within_hold_limit(decision, call, conditions, settings)

    def _for_outage(self, spender: Spender, call: Call, conditions: Conditions) -> Decision | None:
        held = rules.for_outage(spender.task, call, conditions)
        if held and why_not_spend(spender.task, conditions) is None:
            self._outage_probes.want(call.provider)
        return held

    def _for_blind_budget(self, spender: Spender | None, call: Call) -> Decision | None:
        """Refuses once a budget has failed to count too many requests, and holds while that is in doubt."""
        if call.grant is None or call.grant not in self._uncounted:
            return None
        # A model that needs no key is not paid from the daily budget.
        limits_cost = self._config.settings.queue.daily_budget is not None and bool(call.grant.key)
        limits_cost |= bool(spender and spender.budget.cost)
        if not (limits_cost or (spender and spender.budget.tokens)):
            return None
        uncounted = self._uncounted[call.grant]
        if self._outage_probes.is_down(call.provider):
            uncounted.failures = 0
        missed = uncounted.missed(limits_cost)
        if missed + uncounted.failures + uncounted.in_doubt(call, limits_cost) < UNCOUNTED_ALLOWED:
            return None
        if not self._outage_probes.is_trying(call.provider):
            missed += uncounted.failures
        if missed < UNCOUNTED_ALLOWED:
            return Decision(
                Act.HOLD, "counting", tr("Waiting until the cost of its earlier requests is known.")
            )
        if spender:
            spender.stop_for(Ending(Outcome.BUDGET_BLIND))
        return Decision(Act.REFUSE, Outcome.BUDGET_BLIND, explain(Outcome.BUDGET_BLIND), status=402)

    async def _open_row(self, call: Call, spender: Spender | None, currency: str, decided_at: float) -> None:
        try:
            await self._billing.open(call, currency)
            if abs(time.time() - decided_at) > _DECISION_VALID_S and self._is_overtaken(call):
                await self._billing.withdraw(call)
                raise StaleDecision
        except BaseException:
            if call.grant:
                del self._uncounted[call.grant].in_flight[call]
            if spender:
                spender.not_sent(call)
            raise

    def _is_overtaken(self, call: Call) -> bool:
        if call.is_probe:
            return False
        return self._decision(call, self._conditions_of(call.provider)).act is not Act.SEND


async def _briefly(recorded: "asyncio.Future[str | None]") -> None:
    await asyncio.wait([recorded], timeout=_RECORDING_TAKES_S)
