"""The gate's keeper: rules on each request, and has it billed."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from typing import Protocol

from nightshift_desktop._shapes import GateDecision
from nightshift_desktop.engine._providers import rulings
from nightshift_desktop.engine._providers.billing import Billing
from nightshift_desktop.engine._providers.holds import Holds
from nightshift_desktop.engine.events import Events, Topic
from nightshift_desktop.gate.calls import Act, Call, Ruling
from nightshift_desktop.language import tr
from nightshift_desktop.pricing.tokens import Charge, Tokens
from nightshift_desktop.settings.config_file import ConfigFile
from nightshift_desktop.settings.model import Provider
from nightshift_desktop.store.tables import Task
from nightshift_desktop.tasks._eligibility import Conditions
from nightshift_desktop.tasks.outcomes import Answer

DECISIONS_KEPT = 200
# A client that has its whole reply can expect to find it in the ledger, but not to wait for a lock.
_RECORDING_TAKES_S = 0.1


class Spender(Protocol):
    """What admission needs of the attempt whose request it is."""

    @property
    def task(self) -> Task: ...
    @property
    def converses(self) -> bool: ...
    def objection(self, call: Call) -> Ruling | None: ...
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
        conditions_of: Callable[[str], Conditions],
        spender_of: Callable[[str | None], Spender | None],
    ) -> None:
        self._config = config
        self._events = events
        self._billing = billing
        self._holds = holds
        self._conditions_of = conditions_of
        self._spender_of = spender_of
        self._decisions: deque[tuple[float, Call, Ruling]] = deque(maxlen=DECISIONS_KEPT)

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

    def sending(self, call: Call) -> Awaitable[None] | None:
        spender = self._spender_of(call.task_id)
        if spender:
            spender.sending(call)
        return self._open_row(call, spender)

    def ended(self, call: Call, answer: Answer, tokens: Tokens | None) -> Awaitable[None] | None:
        bill = self._billing.price(call, answer.status, tokens)
        recorded = self._billing.record(bill)
        recorded.add_done_callback(lambda _: self._events.emit(Topic.SPEND, call.task_id))
        if spender := self._spender_of(call.task_id):
            spender.ended(call, answer, tokens, bill.charge)
        return _briefly(recorded)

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
        if spender is None:
            let_through = self._holds.clients_let_through.get(call.client, 0) > conditions.now
            return rulings.for_outside_client(call, conditions, settings, let_through)
        ruling = spender.objection(call) or rulings.for_task(spender.task, call, conditions, settings)
        if spender.converses:
            return ruling
        return rulings.within_hold_limit(ruling, call, conditions, settings)

    async def _open_row(self, call: Call, spender: Spender | None) -> None:
        currency = spender.task.currency if spender else self._config.settings.currency
        try:
            await self._billing.open(call, currency)
        except BaseException:
            if spender:
                spender.not_sent(call)
            raise


async def _briefly(recorded: "asyncio.Future[str | None]") -> None:
    await asyncio.wait([recorded], timeout=_RECORDING_TAKES_S)
