"""Held requests, open runs, reports and tariffs, as the service gives them."""

import time
from collections.abc import Mapping
from decimal import Decimal
from typing import Any, cast

from sqlmodel import Session, col, select

from nightshift_desktop.api_types import (
    BudgetView,
    HeldRequest,
    MessageView,
    OpenRun,
    ReportSummary,
    TariffView,
)
from nightshift_desktop.contract.journal import Journal, Kind, written
from nightshift_desktop.contract.journal_entries import MessageEntry
from nightshift_desktop.gate.calls import Call
from nightshift_desktop.gate.client_setup import gate_urls
from nightshift_desktop.pricing.tariff import Tariff
from nightshift_desktop.queue.views.values import ms
from nightshift_desktop.settings.model import Provider
from nightshift_desktop.store.database import Database
from nightshift_desktop.store.tables import Entry, FolderRun, Task
from nightshift_desktop.workspaces.folder_runs import minutes_open


def held_json(call: Call) -> HeldRequest:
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


def open_run_view(database: Database, run: FolderRun, currency: str) -> OpenRun:
    """Blocks."""
    spent = {"minutes": minutes_open(run), "steps": Journal(database, run.id).steps_taken()}
    budget = budget_of({"contract": run.contract, "currency": currency}, spent)
    return {"id": run.id, "folder": run.folder, "openedAt": ms(run.opened_at), "budget": budget}


def report_json(date: str, generated_at: float, unread: bool, summary: Mapping[str, Any]) -> ReportSummary:
    return cast(ReportSummary, {"date": date, "generatedAt": ms(generated_at), "unread": unread, **summary})


def tariff_view(
    provider: Provider, currency: str, url: str | None, at: float | None = None, model: str = ""
) -> TariffView:
    """`url` is the running app's, if there is one."""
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


def budget_of(terms: Mapping[str, Any], spent: Mapping[str, Any]) -> BudgetView:
    """Each budget beside what was spent of it. Takes any part of a TermsEntry and of a SpendEntry."""
    limits = terms.get("contract", {}).get("budget", {})
    return {
        "cost": {"spent": spent.get("cost"), "limit": limits.get("cost")},
        "tokens": {"spent": spent.get("tokens"), "limit": limits.get("tokens")},
        "contextTokens": {"spent": spent.get("contextTokens"), "limit": limits.get("context_tokens")},
        "minutes": {"spent": spent.get("minutes"), "limit": limits.get("minutes")},
        "steps": {"spent": spent.get("steps"), "limit": limits.get("steps")},
        "currency": spent.get("currency") or terms.get("currency") or None,
    }


def thread_of(session: Session, task: Task) -> list[MessageView]:
    """The prompt, the answers and the replies. Of several answers in a row, only the last is kept."""
    query = select(Entry).where(Entry.run_id == task.id, Entry.kind == Kind.MESSAGE).order_by(col(Entry.id))
    thread: list[MessageView] = [{"role": "prompt", "text": task.prompt, "at": ms(task.created_at)}]
    for entry in written(session.exec(query), MessageEntry):
        if entry.data["role"] == thread[-1]["role"] == "answer":
            thread.pop()
        thread.append({"role": entry.data["role"], "text": entry.data["text"], "at": ms(entry.at)})
    return thread
