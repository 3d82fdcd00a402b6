"""The gate's keeper: decides whether a request may leave now."""

import time
from collections import deque

from nightshift_desktop.engine.billing import Billing
from nightshift_desktop.engine.core import Core
from nightshift_desktop.engine.events import Topic
from nightshift_desktop.engine.traffic import Traffic
from nightshift_desktop.engine.waiting import daily_budget_spent, may_pay_peak, midnight, stopped_with_queue
from nightshift_desktop.gate.calls import Act, Call, Ruling
from nightshift_desktop.language import tr
from nightshift_desktop.pricing.tokens import Tokens
from nightshift_desktop.settings.model import Provider
from nightshift_desktop.store.tables import Json, Task
from nightshift_desktop.tasks.outcomes import Answer, Outcome
from nightshift_desktop.text import local_time

DECISIONS_KEPT = 200


class Admission:
    def __init__(self, core: Core, billing: Billing) -> None:
        self._core, self._billing = core, billing
        self._decisions: deque[tuple[float, Call, Ruling]] = deque(maxlen=DECISIONS_KEPT)

    def provider(self, name: str) -> Provider:
        self._core.follow_config()
        return self._core.settings.provider(name)

    def rule(self, call: Call) -> Ruling:
        self._billing.follow_the_day()
        now = time.time()
        attempt = self._core.live.attempts.get(call.task_id or "")
        if call.by_hand is Act.REFUSE:
            ruling = Ruling(Act.REFUSE, "rejected", tr("The request was rejected by hand."), status=403)
        elif attempt is None:
            ruling = self._for_outside_client(call, now)
        else:
            ruling = attempt.traffic.objection(call) or self._for_task(attempt.task, call, now)
            ruling = ruling if attempt.converses else self._limited(ruling, call, now)
        if ruling.act is Act.HOLD and call.by_hand is Act.SEND:
            # A release is for now. It must not carry the request through some later peak.
            call.by_hand = None
        if call.ruling is None or call.ruling.code != ruling.code:
            self._decisions.append((now, call, ruling))
        return ruling

    def sending(self, call: Call) -> None:
        traffic = self._traffic_of(call)
        self._billing.open(call, traffic.currency if traffic else self._core.settings.currency)
        if traffic:
            traffic.sending(call)

    def ended(self, call: Call, answer: Answer, tokens: Tokens | None) -> None:
        charge = self._billing.close(call, answer.status, tokens)
        if traffic := self._traffic_of(call):
            traffic.ended(call, answer, tokens, charge)
        self._core.events.emit(Topic.SPEND, call.task_id)

    def holds_changed(self) -> None:
        self._core.events.emit(Topic.HELD)

    def decisions(self) -> list[Json]:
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

    def _traffic_of(self, call: Call) -> Traffic | None:
        attempt = self._core.live.attempts.get(call.task_id or "")
        return attempt.traffic if attempt else None

    def _for_task(self, task: Task, call: Call, now: float) -> Ruling:
        core = self._core
        if task.pause_wanted:
            return Ruling(Act.HOLD, Outcome.PAUSED_BY_HAND, tr("Held until you resume it."))
        if stopped_with_queue(core, task):
            return Ruling(Act.HOLD, Outcome.PAUSED_WITH_QUEUE, tr("The queue is paused."))
        if daily_budget_spent(core):
            message = tr("The daily budget is spent. Waiting for tomorrow.")
            return Ruling(Act.HOLD, Outcome.PAUSED_FOR_DAILY_BUDGET, message, midnight(now, 1))
        ruling = self._by_tariff(call, now)
        if ruling.act is Act.HOLD and (may_pay_peak(task, now) or call.by_hand is Act.SEND):
            return Ruling(Act.SEND, "by_hand", tr("You let it through."))
        if ruling.act is Act.HOLD and core.settings.queue.at_peak == "finish":
            return Ruling(Act.SEND, "finish", tr("The settings let it through at peak."))
        return ruling

    def _for_outside_client(self, call: Call, now: float) -> Ruling:
        core = self._core
        if call.by_hand is Act.HOLD:
            paused = Ruling(Act.HOLD, Outcome.PAUSED_BY_HAND, tr("Held until you resume it."))
            return self._limited(paused, call, now)
        if call.ticket and daily_budget_spent(core):
            message = tr("The daily budget is spent. Raise daily_budget, or wait for tomorrow.")
            return Ruling(Act.REFUSE, "daily_budget", message, midnight(now, 1), status=402)
        ruling = self._by_tariff(call, now)
        if ruling.act is Act.SEND:
            return ruling
        if call.by_hand is Act.SEND or core.live.clients_let_through.get(call.client, 0) > now:
            return Ruling(Act.SEND, "by_hand", tr("You let it through."))
        if core.settings.gate.at_peak == "pass":
            return Ruling(Act.SEND, "pass", tr("The settings let it through at peak."))
        if core.settings.gate.at_peak == "error":
            return self._turned_away(call, now)
        return self._limited(ruling, call, now)

    def _by_tariff(self, call: Call, now: float) -> Ruling:
        gate, opening = self._core.settings.gate, self._opening(call, now)
        waits_for_user = not gate.auto_resume and call.ruling and call.ruling.code == Outcome.PAUSED_FOR_PEAK
        if opening == now and not waits_for_user:
            return Ruling(Act.SEND, "off_peak", tr("It is off-peak."))
        if opening is None or not gate.auto_resume:
            return Ruling(Act.HOLD, Outcome.PAUSED_FOR_PEAK, tr("Held until you resume it."))
        message = tr("Held until off-peak at {time}.").format(time=local_time(opening))
        return Ruling(Act.HOLD, Outcome.PAUSED_FOR_PEAK, message, opening)

    def _limited(self, ruling: Ruling, call: Call, now: float) -> Ruling:
        overdue = ruling.act is Act.HOLD and now - call.arrived_at >= self._core.settings.gate.max_hold_s
        return self._turned_away(call, now) if overdue else ruling

    def _turned_away(self, call: Call, now: float) -> Ruling:
        opening = self._opening(call, now)
        if opening is None or opening == now:
            return Ruling(Act.REFUSE, "not_released", tr("The request was not released, and was not sent."))
        moment = time.strftime("%Y-%m-%d %H:%M:%S %z", time.localtime(opening))
        message = tr("The request was not sent, because of the peak price. Off-peak begins at {time}.")
        return Ruling(Act.REFUSE, "peak", message.format(time=moment), opening)

    def _opening(self, call: Call, now: float) -> float | None:
        return self._core.settings.provider(call.provider).tariff.opens_at(
            now, self._core.settings.gate.margin_s
        )
