"""Held requests, open runs, reports and tariffs, as the service gives them."""

import time
from collections.abc import Mapping
from typing import Any, cast

from nightshift_desktop._shapes import HeldRequest, OpenRun, ReportSummary, TariffView
from nightshift_desktop.client_setup import gate_urls
from nightshift_desktop.contract.brief import budget_of
from nightshift_desktop.contract.journal import Journal
from nightshift_desktop.engine._views.values import ms
from nightshift_desktop.engine._workspaces.folder_runs import minutes_open
from nightshift_desktop.gate.calls import Call
from nightshift_desktop.settings.model import Provider
from nightshift_desktop.settings.tariffs import built_in_tariffs
from nightshift_desktop.store.database import Database
from nightshift_desktop.store.tables import FolderRun


def held_json(call: Call) -> HeldRequest:
    ruling = call.ruling
    return {
        "id": call.id,
        "taskId": call.task_id,
        "client": call.label,
        "provider": call.provider,
        "model": call.model,
        "since": ms(call.arrived_at),
        "until": ms(ruling.until) if ruling else None,
        "reason": ruling.message if ruling else "",
        "reasonCode": ruling.code if ruling else None,
    }


def open_run_view(database: Database, run: FolderRun, currency: str) -> OpenRun:
    """Blocks."""
    spent = {"minutes": minutes_open(run), "steps": Journal(database, run.id).steps_taken()}
    budget = budget_of({"contract": run.contract, "currency": currency}, spent)
    return {"id": run.id, "folder": run.folder, "openedAt": ms(run.opened_at), "budget": budget}


def report_json(date: str, generated_at: float, unread: bool, summary: Mapping[str, Any]) -> ReportSummary:
    return cast(ReportSummary, {"date": date, "generatedAt": ms(generated_at), "unread": unread, **summary})


def tariff_view(provider: Provider, currency: str, url: str | None, at: float | None = None) -> TariffView:
    """`url` is the running app's, if there is one."""
    at = time.time() if at is None else at
    tariff = provider.tariff
    phase = tariff.phase(at)
    era = tariff.era(at)
    built_in = built_in_tariffs().get(tariff.name)
    multiplier: Any = era.peak_multiplier if phase.peak else 1
    prices = era.prices.get(currency, {})
    return {
        "at": ms(at),
        "provider": provider.name,
        "window": phase.window,
        "reason": phase.why,
        "nextTransitionAt": ms(phase.until),
        "tariff": None if provider.matched_by == "none" else tariff.name,
        "matchedBy": provider.matched_by,
        "checked": built_in.checked.isoformat() if built_in else None,
        "timezone": era.schedule.zone.key,
        "peak": [str(window) for window in era.schedule.windows],
        "peakMultiplier": float(era.peak_multiplier),
        "currency": currency,
        "prices": {model: price.to_json(multiplier) for model, price in prices.items()},
        "nextPeaks": [[ms(start), ms(end)] for start, end in tariff.peaks_between(at, at + 86_400)],
        "gate": gate_urls(url, provider.name, provider.urls) if url else {},
    }
