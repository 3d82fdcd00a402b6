"""Whether a request may leave now, for a task or for an outside client. No I/O."""

import time

from nightshift_desktop.gate.calls import Act, Call, Decision
from nightshift_desktop.settings.model import Settings
from nightshift_desktop.tasks.eligibility import (
    Candidate,
    Conditions,
    may_pay_peak,
    why_not_spend,
    why_provider_waits,
)
from nightshift_desktop.tasks.outcomes import Outcome
from nightshift_desktop.tasks.times import midnight
from nightshift_desktop.tasks.waits import Wait, WaitsFor
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import local_time

# A decision's code is the outcome with which the attempt is paused, should the hold last.
_PAUSES = {
    WaitsFor.USER: Outcome.PAUSED_BY_HAND,
    WaitsFor.RESUME: Outcome.PAUSED_WITH_QUEUE,
    WaitsFor.DAILY_BUDGET: Outcome.PAUSED_FOR_DAILY_BUDGET,
}


def for_task(task: Candidate, call: Call, conditions: Conditions, settings: Settings) -> Decision:
    wait = why_not_spend(task, conditions)
    if wait and wait.cause is not WaitsFor.OFF_PEAK:
        return _held_for(wait)
    decision = _by_tariff(call, conditions)
    if decision.act is Act.SEND:
        return decision
    if may_pay_peak(task, conditions.now) or call.by_hand is Act.SEND:
        return Decision(Act.SEND, "by_hand", tr("You let it through."))
    if settings.queue.at_peak == "finish":
        return Decision(Act.SEND, "finish", tr("The settings let it through at peak."))
    return decision


def for_outage(task: Candidate, call: Call, conditions: Conditions) -> Decision | None:
    """The hold on a task's request while its provider is not up."""
    wait = why_provider_waits(task, conditions)
    if wait is None or wait.outage is None or call.stale or call.by_hand is Act.SEND:
        return None
    # With no end named, an agent is stopped at once, and leaves its slot to other providers' tasks.
    return Decision(Act.HOLD, wait.outage.cause, wait.in_words())


def for_capacity(call: Call, conditions: Conditions) -> Decision | None:
    """The hold on a request that the flex tier had no room for. It is short, and pauses no agent."""
    if call.capacity_due_at <= conditions.now:
        return None
    return Decision(
        Act.HOLD, "no_capacity", tr("Waiting for capacity on the flex tier."), call.capacity_due_at
    )


def for_outside_client(call: Call, conditions: Conditions, settings: Settings, let_through: bool) -> Decision:
    if call.by_hand is Act.HOLD:
        return within_hold_limit(_held_for(Wait(WaitsFor.USER)), call, conditions, settings)
    if call.grant and conditions.daily_budget_spent:
        message = tr("The daily budget is spent. Raise daily_budget, or wait for tomorrow.")
        return Decision(Act.REFUSE, "daily_budget", message, midnight(conditions.now, 1), status=402)
    decision = _by_tariff(call, conditions)
    if decision.act is Act.SEND:
        return decision
    if let_through or call.by_hand is Act.SEND:
        return Decision(Act.SEND, "by_hand", tr("You let it through."))
    if settings.gate.at_peak == "pass":
        return Decision(Act.SEND, "pass", tr("The settings let it through at peak."))
    if settings.gate.at_peak == "error":
        return _turned_away(call, conditions)
    return within_hold_limit(decision, call, conditions, settings)


def within_hold_limit(decision: Decision, call: Call, conditions: Conditions, settings: Settings) -> Decision:
    """Turns a hold into a refusal after `max_hold_s`, for a client that cannot be paused."""
    if decision.act is Act.HOLD and conditions.now - call.arrived_at >= settings.gate.max_hold_s:
        return _turned_away(call, conditions)
    return decision


def _held_for(wait: Wait) -> Decision:
    return Decision(Act.HOLD, _PAUSES.get(wait.cause, wait.cause), wait.in_words(), wait.until)


def _by_tariff(call: Call, conditions: Conditions) -> Decision:
    opening = conditions.opening(call.provider, call.model)
    held_for_peak = call.decision is not None and call.decision.code == Outcome.PAUSED_FOR_PEAK
    waits_for_user = held_for_peak and not conditions.resumes_by_itself
    if opening == conditions.now and not waits_for_user:
        return Decision(Act.SEND, "off_peak", tr("It is off-peak."))
    if opening is None or not conditions.resumes_by_itself:
        return Decision(Act.HOLD, Outcome.PAUSED_FOR_PEAK, tr("Held until you resume it."))
    message = tr("Held until off-peak at {time}.").format(time=local_time(opening))
    return Decision(Act.HOLD, Outcome.PAUSED_FOR_PEAK, message, opening)


def _turned_away(call: Call, conditions: Conditions) -> Decision:
    opening = conditions.opening(call.provider, call.model)
    if opening is None or opening == conditions.now:
        return Decision(Act.REFUSE, "not_released", tr("The request was not released, and was not sent."))
    moment = time.strftime("%Y-%m-%d %H:%M:%S %z", time.localtime(opening))
    message = tr("The request was not sent, because of the peak price. Off-peak begins at {time}.")
    return Decision(Act.REFUSE, "peak", message.format(time=moment), opening)
