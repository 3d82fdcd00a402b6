"""Held requests, tariffs and how each provider stands, as the service gives them."""

import time
from decimal import Decimal

from nightshift_desktop.api_types import HeldRequest, TariffView
from nightshift_desktop.api_types.providers import StandingView
from nightshift_desktop.api_types.times import ms
from nightshift_desktop.gate.calls import Call
from nightshift_desktop.gate.client_setup import gate_urls
from nightshift_desktop.pricing.tariff import Tariff
from nightshift_desktop.settings.model import Provider, Settings
from nightshift_desktop.tasks.eligibility import QueueState


def held_view(call: Call) -> HeldRequest:
    decision = call.decision
    return {
        "id": call.id,
        "taskId": call.task_id,
        "client": call.label,
        "provider": call.provider,
        "model": call.model,
        "since": ms(call.arrived_at),
        "until": ms(decision.until) if decision else None,
        "reason": decision.message if decision else "",
        "reasonCode": decision.code if decision else None,
    }


def tariff_view(
    provider: Provider, currency: str, url: str | None, at: float | None = None, model: str = ""
) -> TariffView:
    """A provider's hours and prices at one moment. `url` is the running app's, if there is one."""
    at = time.time() if at is None else at
    tariff = provider.tariff.for_model(model)
    phase = tariff.phase(at)
    era = tariff.era(at)
    others = [other for other in tariff.family if other is not tariff]
    prices = era.prices.get(currency, {})
    return {
        "at": ms(at),
        "provider": provider.name,
        "window": phase.window,
        "reason": phase.why,
        "nextTransitionAt": ms(phase.until),
        "tariff": None if provider.matched_by == "none" else tariff.name,
        "matchedBy": provider.matched_by,
        "checked": tariff.origin.checked.isoformat() if tariff.origin.checked else None,
        "source": tariff.origin.source or None,
        "endsAt": ms(tariff.ends_at),
        "models": tariff.models,
        "otherHours": {
            one.models: [str(window) for window in one.era(at).schedule.windows] for one in others
        },
        "timezone": era.schedule.zone.key,
        "peak": [str(window) for window in era.schedule.windows],
        "peakMultiplier": float(era.peak_multiplier),
        "currency": currency,
        "prices": {
            name: price.to_json(_multiplier(tariff.for_model(name), at)) for name, price in prices.items()
        },
        "nextPeaks": [[ms(start), ms(end)] for start, end in tariff.peaks_between(at, at + 86_400)],
        "gate": gate_urls(url, provider.name, provider.urls) if url else {},
    }


def _multiplier(tariff: Tariff, at: float) -> Decimal:
    return tariff.era(at).peak_multiplier if tariff.is_peak(at) else Decimal(1)


def provider_states(settings: Settings, queue_state: QueueState) -> list[StandingView]:
    return [_standing(name, queue_state) for name in settings.all_providers]


def _standing(name: str, queue_state: QueueState) -> StandingView:
    downtime = queue_state.downtimes.get(name)
    if downtime is None:
        standing = "key_refused" if name in queue_state.refused_keys else "up"
        return {"provider": name, "standing": standing, "outage": None, "nextTryAt": None}
    outage = downtime.outage.view(name)
    next_try_at = ms(max(downtime.probe_at, queue_state.now))
    return {"provider": name, "standing": outage["standing"], "outage": outage, "nextTryAt": next_try_at}
