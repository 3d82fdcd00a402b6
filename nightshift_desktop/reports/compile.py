"""Makes the savings report of a date from the ledger. Blocks."""

import time
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import cast

from sqlmodel import Session, col, func, select, text, update

from nightshift_desktop.api_types import Amounts, ReportLine, ReportTotals, Spend
from nightshift_desktop.api_types.providers import OutageView
from nightshift_desktop.evidence.words import level_view
from nightshift_desktop.pricing.tokens import Tokens
from nightshift_desktop.providers.ledger import Estimated
from nightshift_desktop.providers.outages import read_episodes
from nightshift_desktop.store.database import Database
from nightshift_desktop.store.tables import Batch, Report, Request, Task, from_pico
from nightshift_desktop.tasks.branch import repository_of, title_of
from nightshift_desktop.tasks.status import STOPPED, Status
from nightshift_desktop.text.plain import headline

_SUMS = text("""
    SELECT task_id, currency, count(*), count(*) - count(cost), count(nullif(cost, 0)),
        count(nullif(surcharge, 0)), sum(cost), sum(saved), sum(surcharge),
        sum(CASE WHEN surcharge THEN cost END),
        count(estimated_cost), sum(estimated_cost), sum(estimated_saving),
        sum(uncached_input), sum(cache_read), sum(cache_write), sum(output)
    FROM request WHERE batch IN (SELECT id FROM batch WHERE date = :date) GROUP BY task_id, currency
""")
_COUNTS = (
    "requests",
    "unpriced",
    "priced",
    "at_peak",
    "cost",
    "saved",
    "surcharge",
    "peak_cost",
    "estimated",
    "estimated_cost",
    "estimated_saving",
)


@dataclass
class _Line:
    task_id: str | None = None
    currency: str = ""
    sums: Counter[str] = field(default_factory=Counter)
    tokens: Tokens = field(default_factory=Tokens)


def has_news(database: Database) -> tuple[bool, bool]:
    """Whether there is anything unreported, and whether any of it concerns a task."""
    with database.reading() as session:
        open_batch = (session.exec(select(func.max(Batch.id))).one() or 0) + 1
        rows = select(Request.id).where(Request.batch == open_batch).limit(1)
        tasks = select(Task.id).where(col(Task.reported).is_(False)).limit(1)
        # A task that was cancelled before it began is in the report, but is no news.
        begun = tasks.where(col(Task.started_at).is_not(None))
        if session.exec(begun).first() or session.exec(rows.where(col(Request.task_id).is_not(None))).first():
            return True, True
        anything = session.exec(rows).first() or session.exec(tasks).first() or _unsummed_dates(session)
        return bool(anything), False


def make_report(database: Database, currency: str, unread: bool) -> str:
    """Gives everything unreported to today's report, and returns the date."""
    today = time.strftime("%Y-%m-%d", time.localtime(time.time()))
    with database.writing() as session:
        session.add(Batch(date=today))
        session.flush()
        # Earlier dates are here only if a crash came between these two steps.
        dates = _unsummed_dates(session)
    for date in dates:
        while not _sum_up(database, date, currency, unread):
            pass
    return today


def _unsummed_dates(session: Session) -> list[str]:
    return sorted(set(session.exec(select(Batch.date).where(col(Batch.summed).is_(False)))))


def _sum_up(database: Database, date: str, currency: str, unread: bool) -> bool:
    """Writes a date's report. False if its sums went stale meanwhile.

    They are read without the write lock, which the gate needs.
    """
    newest = select(func.max(Batch.id)).where(Batch.date == date)
    with database.reading() as session:
        summed_to = session.exec(newest).one()
        lines = [
            _Line(row[0], row[1], _sums_of(row[2:-4]), Tokens(*(count or 0 for count in row[-4:])))
            for row in session.connection().execute(_SUMS, {"date": date})
        ]
    with database.writing() as session:
        if session.exec(newest).one() != summed_to:
            return False
        report = session.get(Report, date) or Report(date=date, generated_at=0, summary={}, per_task=[])
        per_task = _per_task(session, cast(list[ReportLine], report.per_task), lines, currency)
        report.per_task = [dict(entry) for entry in per_task]
        report.summary = dict(_summary(per_task, lines, currency))
        if outages := outages_for(session, date):
            report.summary["outages"] = outages
        report.generated_at, report.unread = time.time(), report.unread or unread
        session.add(report)
        session.exec(update(Batch).where(col(Batch.date) == date).values(summed=True))
    return True


def _sums_of(values: Iterable[int | None]) -> Counter[str]:
    return Counter({name: value or 0 for name, value in zip(_COUNTS, values, strict=True)})


def _per_task(
    session: Session, earlier: list[ReportLine], lines: list[_Line], currency: str
) -> list[ReportLine]:
    spent = {line.task_id: line for line in lines if line.task_id}
    entries = {entry["id"]: entry for entry in earlier}
    ended = set(session.exec(select(Task.id).where(col(Task.reported).is_(False))))
    for task_id in ended | {*spent} | {*entries}:
        line = spent.get(task_id, _Line(currency=currency))
        task = session.get(Task, task_id)
        entry = entries.get(task_id)
        # A task that was pruned, or is under way again, keeps the line it had.
        if task and (task_id in ended or entry is None or entry["status"] not in STOPPED):
            task.reported = True
            entry = _entry_of(task)
        if entry:
            entries[task_id] = _with_spend(entry, _spend([line], line.currency))
    return sorted(entries.values(), key=lambda entry: entry["createdAt"])


def _entry_of(task: Task) -> ReportLine:
    """A task's line in the report, with nothing spent yet."""
    return {
        "id": task.id,
        "prompt": headline(task.prompt, 200),
        "status": task.status,
        "verdict": task.verdict,
        "evidence": level_view(task.evidence),
        "title": title_of(task.prompt),
        "repository": repository_of(task),
        "result": task.result,
        "review": task.review,
        "rolledBack": task.rolled_back,
        "wasRetried": task.was_retried,
        "attempts": task.retries,
        "unmetered": task.unmetered,
        "createdAt": round(task.created_at * 1000),
        "requests": 0,
        "unpricedRequests": 0,
        "tokens": Tokens().to_json(),
        "cost": 0,
        "knownCost": 0,
        "savedVsPeak": 0,
        "currency": task.currency,
    }


def _with_spend(entry: ReportLine, spend: Spend) -> ReportLine:
    priced: ReportLine = {**entry, **spend, "knownCost": spend["cost"] or 0}
    priced["unpricedRequests"] += entry["unmetered"]
    if priced["unpricedRequests"]:
        priced["cost"] = None
        priced["savedVsPeak"] = None
    return priced


def _summary(per_task: list[ReportLine], lines: list[_Line], currency: str) -> ReportTotals:
    queued = [line for line in lines if line.task_id]
    outside = [line for line in lines if not line.task_id]
    # An agent that went around the gate made at least one request, at an unknown cost.
    queued.append(_Line(None, currency, Counter(unpriced=sum(entry["unmetered"] for entry in per_task))))
    statuses = Counter(entry["status"] for entry in per_task)
    at_peak = sum((line.sums for line in queued if line.currency == currency), Counter[str]())
    return {
        "tasks": {
            "total": len(per_task),
            "done": statuses[Status.DONE],
            "failed": statuses[Status.FAILED],
            "blocked": statuses[Status.BLOCKED],
            "cancelled": statuses[Status.CANCELLED],
            "retried": sum(entry["attempts"] > 0 or entry.get("wasRetried", False) for entry in per_task),
        },
        **_spend(queued, currency),
        "otherCurrencies": _other_currencies(queued, currency),
        "atPeak": {
            "requests": at_peak["at_peak"],
            "cost": from_pico(at_peak["peak_cost"]),
            "extra": from_pico(at_peak["surcharge"]),
        },
        "outside": {**_spend(outside, currency), "otherCurrencies": _other_currencies(outside, currency)},
    }


def _spend(lines: list[_Line], currency: str) -> Spend:
    """Adds up the lines. Money is never converted, so only lines in this currency add to the amounts."""
    everything = sum((line.sums for line in lines), Counter[str]())
    own = sum((line.sums for line in lines if line.currency == currency), Counter[str]())
    unknown = own["unpriced"] and not own["priced"]
    spend: Spend = {
        "requests": everything["requests"],
        "unpricedRequests": everything["unpriced"],
        "tokens": sum((line.tokens for line in lines), Tokens()).to_json(),
        "cost": None if unknown else from_pico(own["cost"]),
        "savedVsPeak": None if unknown else from_pico(own["saved"]),
        "currency": currency,
    }
    estimated = Estimated(
        everything["estimated"], everything["estimated_cost"], everything["estimated_saving"]
    )
    if estimated.requests:
        spend["estimate"] = estimated.view()
    return spend


def _other_currencies(lines: list[_Line], currency: str) -> list[Amounts]:
    others = sorted({line.currency for line in lines} - {currency})
    spends = (_spend(lines, other) for other in others)
    return [
        Amounts(currency=one["currency"], cost=one["cost"], savedVsPeak=one["savedVsPeak"]) for one in spends
    ]


def outages_for(session: Session, date: str) -> list[OutageView]:
    """The outages that were not over when the report before this date's was made. Blocks."""
    before = session.exec(select(func.max(Report.generated_at)).where(Report.date < date)).one() or 0
    episodes = (one for one in read_episodes(session) if one.ended_at is None or one.ended_at > before)
    return [episode.outage.view(episode.provider, episode.ended_at) for episode in episodes]
