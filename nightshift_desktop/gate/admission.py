"""The gate's keeper: rules on each request, and has it billed."""

import asyncio
import time
from collections import deque
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Protocol
from weakref import WeakKeyDictionary

from nightshift_desktop.api_types import GateDecision
from nightshift_desktop.contract.terms import Budget
from nightshift_desktop.gate import rulings
from nightshift_desktop.gate.calls import Act, Call, Overtaken, Ruling, Ticket
from nightshift_desktop.gate.holds import Holds
from nightshift_desktop.gate.kinds import Kind
from nightshift_desktop.gate.outage_probes import OutageProbes
from nightshift_desktop.gate.uncounted import UNCOUNTED_ALLOWED, Uncounted
from nightshift_desktop.pricing.tokens import Charge, Tokens
from nightshift_desktop.providers.billing import Billing
from nightshift_desktop.runtime.events import Events, Topic
from nightshift_desktop.settings.config_file import ConfigFile
from nightshift_desktop.settings.model import Provider
from nightshift_desktop.store.tables import Task
from nightshift_desktop.tasks.eligibility import Conditions, why_not_spend
from nightshift_desktop.tasks.explanations import explain
from nightshift_desktop.tasks.outcomes import Answer, Ending, Outcome, trouble_in
from nightshift_desktop.text.language import tr

DECISIONS_KEPT = 200
# A client that has its whole reply can expect to find it in the ledger, but not to wait for a lock.
_RECORDING_TAKES_S = 0.1
# The database may be locked, or the computer asleep, for long enough for a peak or a pause to begin.
_RULING_STANDS_S = 0.02
_FREE = Ruling(Act.SEND, "free")


class Spender(Protocol):
    """What admission needs of the attempt whose request it is."""

    @property
    def task(self) -> Task: ...
    @property
    def converses(self) -> bool: ...
    @property
    def budget(self) -> Budget: ...
    def objection(self, call: Call) -> Ruling | None: ...
    def stop_for(self, ending: Ending) -> None: ...
    async def second_chance(self, call: Call, answer: Answer) -> bool: ...
    def sending(self, call: Call) -> None: ...
    def not_sent(self, call: Call) -> None: ...
    def ended(self, call: Call, answer: Answer, tokens: Tokens | None, charge: Charge | None) -> None: ...


class Admission:
    """Answers the gate from memory. Only the ledger's rows are waited for, on the ledger's thread."""

    def __init__(
        self,
        config: ConfigFile,
        events: Events,
        billing: Billing,
        holds: Holds,
        outage_probes: OutageProbes,
        conditions_of: Callable[[str], Conditions],
        spender_of: Callable[[str | None], Spender | None],
    ) -> None:
        self._config = config
        self._events = events
        self._billing = billing
        self._holds = holds
        self._outage_probes = outage_probes
        self._conditions_of = conditions_of
        self._spender_of = spender_of
        self._decisions: deque[tuple[float, Call, Ruling]] = deque(maxlen=DECISIONS_KEPT)
        self._uncounted: WeakKeyDictionary[Ticket, Uncounted] = WeakKeyDictionary()

    def provider(self, name: str) -> Provider:
        return self._config.settings.provider(name)

    def rule(self, call: Call) -> Ruling:
        conditions = self._conditions_of(call.provider)
        ruling = self._ruling(call, conditions)
        if ruling.act is Act.HOLD and call.by_hand is Act.SEND:
            # A release is for now. It must not carry the request through some later peak.
            call.by_hand = None
        ruling = self._holds.paced(call, ruling)
        if call.ruling is None or call.ruling.code != ruling.code:
            self._decisions.append((conditions.now, call, ruling))
        return ruling

    def rule_on_free(self, call: Call) -> Ruling:
        """A call that costs nothing waits only if it is a task's, and has failed in an outage."""
        spender = self._spender_of(call.task_id)
        if spender is None:
            return _FREE
        call.second_chance = partial(spender.second_chance, call)
        conditions = self._conditions_of(call.provider)
        held = self._for_outage(spender, call, conditions) if call.sent_at else None
        return rulings.within_hold_limit(held, call, conditions, self._config.settings) if held else _FREE

    def sending(self, call: Call) -> Awaitable[None] | None:
        spender = self._spender_of(call.task_id)
        currency = spender.task.currency if spender else self._config.settings.currency
        if call.ticket:
            uncounted = self._uncounted.setdefault(call.ticket, Uncounted())
            uncounted.in_flight[call] = self._billing.has_price(call, currency)
        if spender:
            spender.sending(call)
        return self._open_row(call, spender, currency, ruled_at=time.time())

    def ended(self, call: Call, answer: Answer, tokens: Tokens | None) -> Awaitable[None] | None:
        bill = self._billing.price(call, answer.status, tokens, answer.model, answer.tier)
        recorded = self._billing.record(bill)
        recorded.add_done_callback(lambda _: self._events.emit(Topic.SPEND, call.task_id))
        spender = self._spender_of(call.task_id)
        if call.ticket:
            uncounted = self._uncounted[call.ticket]
            del uncounted.in_flight[call]
            uncounted.ended(call, answer, tokens, bill.counted, not (spender and spender.converses))
        if call.ticket and call.kind is Kind.MODEL and not call.stale and trouble_in(answer) is None:
            self._outage_probes.note_answer(call)
        if spender and call.goes_again:
            # The failure is not the agent's, which never hears of it.
            spender.not_sent(call)
        elif spender:
            spender.ended(call, answer, tokens, bill.counted)
        # A task's next step need not wait for the row. Its attempt does, before it ends.
        return None if spender else _briefly(recorded)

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
                "decision": ruling.act.name.lower(),
                "reasonCode": ruling.code,
                "reason": ruling.message,
            }
            for at, call, ruling in self._decisions
        ]

    def _ruling(self, call: Call, conditions: Conditions) -> Ruling:
        settings = self._config.settings
        spender = self._spender_of(call.task_id)
        if call.by_hand is Act.REFUSE:
            return Ruling(Act.REFUSE, "rejected", tr("The request was rejected by hand."), status=403)
        blind = self._for_blind_budget(spender, call)
        if spender is None:
            let_through = self._holds.clients_let_through.get(call.client, 0) > conditions.now
            return blind or rulings.for_outside_client(call, conditions, settings, let_through)
        ruling = spender.objection(call) or rulings.for_task(spender.task, call, conditions, settings)
        if ruling.act is Act.SEND:
            held = self._for_outage(spender, call, conditions) or rulings.for_capacity(call, conditions)
            ruling = held or blind or ruling
        if spender.converses:
            return ruling
        call.second_chance = partial(spender.second_chance, call)
        return rulings.within_hold_limit(ruling, call, conditions, settings)

    def _for_outage(self, spender: Spender, call: Call, conditions: Conditions) -> Ruling | None:
        held = rulings.for_outage(spender.task, call, conditions)
        if held and why_not_spend(spender.task, conditions) is None:
            self._outage_probes.want(call.provider)
        return held

    def _for_blind_budget(self, spender: Spender | None, call: Call) -> Ruling | None:
        """Stops whoever has a budget that has missed too many requests, and holds back who may have."""
        if call.ticket is None or call.ticket not in self._uncounted:
            return None
        # A model that needs no key is not paid from the daily budget.
        limits_cost = self._config.settings.queue.daily_budget is not None and bool(call.ticket.key)
        limits_cost |= bool(spender and spender.budget.cost)
        if not (limits_cost or (spender and spender.budget.tokens)):
            return None
        uncounted = self._uncounted[call.ticket]
        if self._outage_probes.is_down(call.provider):
            uncounted.failures = 0
        missed = uncounted.missed(limits_cost)
        if missed + uncounted.failures + uncounted.in_doubt(call, limits_cost) < UNCOUNTED_ALLOWED:
            return None
        if not self._outage_probes.is_trying(call.provider):
            missed += uncounted.failures
        if missed < UNCOUNTED_ALLOWED:
            return Ruling(Act.HOLD, "counting", tr("Waiting to learn what its earlier requests cost."))
        if spender:
            spender.stop_for(Ending(Outcome.BUDGET_BLIND))
        return Ruling(Act.REFUSE, Outcome.BUDGET_BLIND, explain(Outcome.BUDGET_BLIND), status=402)

    async def _open_row(self, call: Call, spender: Spender | None, currency: str, ruled_at: float) -> None:
        try:
            await self._billing.open(call, currency)
            if abs(time.time() - ruled_at) > _RULING_STANDS_S and self._is_overtaken(call):
                await self._billing.withdraw(call)
                raise Overtaken
        except BaseException:
            if call.ticket:
                del self._uncounted[call.ticket].in_flight[call]
            if spender:
                spender.not_sent(call)
            raise

    def _is_overtaken(self, call: Call) -> bool:
        if call.is_trial:
            return False
        return self._ruling(call, self._conditions_of(call.provider)).act is not Act.SEND


async def _briefly(recorded: "asyncio.Future[str | None]") -> None:
    await asyncio.wait([recorded], timeout=_RECORDING_TAKES_S)
