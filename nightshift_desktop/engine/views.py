"""The JSON shapes that the API, the command line and the window all show."""

import time
from collections.abc import Mapping
from typing import Any

from sqlmodel import Session, col, select

from nightshift_desktop.client_setup import gate_urls
from nightshift_desktop.contract.brief import budget_of
from nightshift_desktop.contract.journal import Journal
from nightshift_desktop.engine.core import Core
from nightshift_desktop.engine.waiting import For, Situation, Wait, may_pay_peak
from nightshift_desktop.gate.calls import Call
from nightshift_desktop.language import tr
from nightshift_desktop.settings.model import Provider
from nightshift_desktop.settings.tariffs import built_in_tariffs
from nightshift_desktop.store.queries import attempts_of, latest_finished, tasks_in
from nightshift_desktop.store.tables import FolderRun, Json, Report, Task, from_pico
from nightshift_desktop.tasks.explanations import explain
from nightshift_desktop.tasks.outcomes import Outcome
from nightshift_desktop.tasks.states import WAITING, Status
from nightshift_desktop.text import local_time

HISTORY_SHOWN = 50


def ms(at: float | None) -> int | None:
    return None if at is None else round(at * 1000)


def money_of(task: Task) -> Json:
    unknown = task.unknown_requests + task.unmetered
    return {
        "cost": None if unknown else from_pico(task.cost),
        "savedVsPeak": None if unknown else from_pico(task.saved),
        "knownCost": from_pico(task.cost),
        "unpricedRequests": unknown,
        "currency": task.currency,
    }


class Views:
    """One consistent look at the queue."""

    def __init__(self, core: Core, session: Session) -> None:
        self._core, self._session = core, session
        self._situation = Situation(core, session)

    def state(self, history: int | None = HISTORY_SHOWN) -> Json:
        core, session, now = self._core, self._session, self._situation.now
        phase = core.settings.provider().tariff.phase(now)
        latest = select(Report.date, Report.generated_at, Report.unread, Report.summary)
        report = session.exec(latest.order_by(col(Report.date).desc()).limit(1)).first()
        stopped = tasks_in(session, [Status.BLOCKED]) + latest_finished(session, history)
        return {
            "now": ms(now),
            "window": phase.window,
            "reason": phase.why,
            "nextTransitionAt": ms(phase.until),
            "appRunning": core.live.url is not None,
            "paused": core.queue_paused_at is not None,
            "problems": core.problems,
            "running": [self.task(task) for task in tasks_in(session, [Status.RUNNING])],
            "queue": [self.task(task) for task in tasks_in(session, WAITING)],
            "history": [self.task(task) for task in stopped],
            "held": [held_json(call) for call in list(core.live.held.values())],
            "lastReport": report_json(*report) if report else None,
            "currency": core.settings.currency,
            "spentToday": from_pico(core.live.spent_today) if core.live.url else None,
            "dailyBudget": core.settings.queue.daily_budget,
        }

    def task(self, task: Task) -> Json:
        wait = (self._situation.wait_of(task) or Wait(For.GAP)) if task.status == Status.QUEUED else None
        code, reason, starts_at = self._reason(task, wait)
        target = {"mode": "continue", "sessionId": task.session_id} if task.continues else {"mode": "fresh"}
        return {
            "id": task.id,
            "prompt": task.prompt,
            "target": target | {"cwd": task.folder},
            "status": task.status,
            "reason": reason or None,
            "reasonCode": code,
            "startsAt": ms(starts_at),
            "waitsFor": wait.other if wait and wait.cause in (For.PROVIDER, For.FOLDER_KEPT) else None,
            "warnings": self._warnings(task),
            "agent": task.agent,
            "provider": task.provider,
            "model": task.model,
            "priority": task.priority,
            "notBefore": ms(task.not_before),
            "maxCost": task.contract.get("budget", {}).get("cost"),
            "sessionId": task.session_id,
            "answer": task.answer or None,
            "verdict": None if task.rolled_back else task.verdict,
            "rolledBack": task.rolled_back,
            "keepsFolder": task.keeps_folder,
            "needsAttention": task.status == Status.BLOCKED
            or (task.status == Status.FAILED and not task.seen),
            "createdAt": ms(task.created_at),
            "startedAt": ms(task.started_at),
            "endedAt": ms(task.ended_at),
            "attempts": task.retries,
            "continuations": task.continuations,
            "nextRetryAt": ms(task.next_retry_at),
            "lastError": task.last_error,
            "requests": task.requests,
            "tokens": task.tokens.to_json(),
            **money_of(task),
        }

    def task_in_full(self, task: Task) -> Json:
        runs = [
            {
                "startedAt": ms(attempt.started_at),
                "endedAt": ms(attempt.ended_at),
                "outcome": attempt.outcome,
                "reason": explain(Outcome(attempt.outcome), attempt.detail) if attempt.outcome else "",
            }
            for attempt in attempts_of(self._session, task.id)
        ]
        details: Json = {"runs": runs, "preflight": task.preflight, "contract": task.contract}
        details |= {"timeLimit": task.time_limit_s, "noSnapshot": not task.takes_snapshots}
        details |= {"askedFor": task.asked_for}
        return self.task(task) | details | {"log": str(self._core.home.activity(task.id))}

    def _reason(self, task: Task, wait: Wait | None) -> tuple[str | None, str, float | None]:
        outcome = Outcome(task.outcome) if task.outcome else None
        if wait is not None:
            earlier = explain(outcome, task.detail) if outcome and wait.cause is For.RETRY else ""
            return wait.cause, f"{earlier} {wait.in_words()}".strip(), self._start_of(task, wait)
        if task.status == Status.RUNNING:
            return self._reason_while_running(task)
        if outcome is Outcome.PAUSED_FOR_PEAK:
            opening = self._situation.opening(task.provider)
            if opening and self._core.settings.gate.auto_resume:
                return (
                    outcome,
                    tr("Paused for the peak, until {time}.").format(time=local_time(opening)),
                    opening,
                )
            return outcome, tr("Paused for the peak, until you resume it."), None
        return outcome, explain(outcome, task.detail) if outcome else "", None

    def _reason_while_running(self, task: Task) -> tuple[str | None, str, None]:
        for call in list(self._core.live.held.values()):
            if call.task_id == task.id and call.ruling:
                return "held", call.ruling.message, None
        return ("pausing", tr("Pausing at its next step."), None) if task.pause_wanted else (None, "", None)

    def _start_of(self, task: Task, wait: Wait) -> float | None:
        provider = self._core.settings.all_providers.get(task.provider)
        if (
            wait.until is None
            or wait.cause is For.OFF_PEAK
            or provider is None
            or may_pay_peak(task, wait.until)
        ):
            return wait.until
        return provider.tariff.opens_at(wait.until, self._core.settings.gate.margin_s)

    def _warnings(self, task: Task) -> list[str]:
        settings, warnings = self._core.settings, []
        if task.unmetered:
            warnings.append(tr("The agent answered, but the gate saw no request, so the cost is unknown."))
        budgeted = task.contract.get("budget", {}).get("cost") or settings.queue.daily_budget is not None
        provider = settings.all_providers.get(task.provider)
        priced = provider and provider.tariff.price(task.model, task.currency, self._situation.now)
        if budgeted and not priced:
            message = tr("The budget cannot be enforced, because the model {model} has no price.")
            warnings.append(message.format(model=task.model))
        elif budgeted and task.unknown_requests:
            message = tr("Requests of unknown cost, which no budget counts: {count}.")
            warnings.append(message.format(count=task.unknown_requests))
        if task.ended_at is not None:
            return warnings
        findings = task.preflight["findings"] if task.preflight else ()
        return warnings + [one["detail"] for one in findings if one["result"] in ("attention", "refused")]


def held_json(call: Call) -> Json:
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


def open_run_json(core: Core, run: FolderRun) -> Json:
    spent = {
        "minutes": (time.time() - run.opened_at) / 60,
        "steps": Journal(core.database, run.id).steps_taken(),
    }
    budget = budget_of({"contract": run.contract, "currency": core.settings.currency}, spent)
    return {"id": run.id, "folder": run.folder, "openedAt": ms(run.opened_at), "budget": budget}


def report_json(date: str, generated_at: float, unread: bool, summary: Mapping[str, Any]) -> Json:
    return {"date": date, "generatedAt": ms(generated_at), "unread": unread, **summary}


def tariff_json(core: Core, provider: Provider, at: float | None = None, currency: str = "") -> Json:
    at = time.time() if at is None else at
    tariff, currency = provider.tariff, currency or core.settings.currency
    phase, era = tariff.phase(at), tariff.era(at)
    built_in = built_in_tariffs().get(tariff.name)
    prices = era.prices.get(currency, {})
    multiplier: Any = era.peak_multiplier if phase.peak else 1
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
        "gate": gate_urls(core.live.url, provider.name, provider.urls) if core.live.url else {},
    }
