"""The savings report in words, and as a spreadsheet."""

import csv
import io
from collections.abc import Iterator, Sequence
from typing import Final

from nightshift_desktop.api_types import (
    Amounts,
    ReportSummary,
    ReportView,
    Spend,
    SpendInCurrencies,
    TokensView,
)
from nightshift_desktop.api_types.providers import OutageView
from nightshift_desktop.api_types.reports import SpentOnView
from nightshift_desktop.pricing.words import cost_of, estimated_saving, saved_of, tokens_in_words
from nightshift_desktop.tasks.labels import standing
from nightshift_desktop.tasks.provider_words import outage_in_full
from nightshift_desktop.text.document import Block, render
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import headline, money, printable

_TOKEN_KINDS: Final = ("uncachedInput", "cacheRead", "cacheWrite", "output")
_FORMULA_STARTS = tuple("=+-@＝＋－＠")

MAX_LISTED = 10


def render_report(report: ReportView, form: str) -> str:
    return _spreadsheet(report) if form == "csv" else render(_blocks(report), form)


def _blocks(report: ReportView) -> list[Block]:
    spent_on = spent_on_blocks(report["spentOn"])
    heading = [Block("heading", tr("What these tasks have cost in total"))] if spent_on else []
    return [*summary_of(report), *heading, *spent_on, *_table(report)]


def spent_on_blocks(sums: Sequence[SpentOnView]) -> list[Block]:
    """The cost of accepted changes, of discarded work and of the rest, in each currency."""
    return [Block("line", line) for one in sums for line in _spent_on_lines(one)]


def _spent_on_lines(sums: SpentOnView) -> Iterator[str]:
    each = sums["perAccepted"]
    with_discarded = sums["perAcceptedWithDiscarded"]
    discarded = tr("Discarded or failed tasks: {count}, for {cost}")
    if with_discarded:
        discarded = tr(
            "Discarded or failed tasks: {count}, for {cost}. With those, each accepted change cost {each}"
        )
    lines = (
        (tr("Accepted changes: {count}, for {cost}, which is {each} each"), sums["accepted"], each),
        (discarded, sums["discarded"], with_discarded),
        (tr("Tasks that changed nothing: {count}, for {cost}"), sums["unchanged"], None),
        (tr("Tasks not yet decided: {count}, for {cost}"), sums["undecided"], None),
        (tr("Tasks whose decision is no longer known: {count}, for {cost}"), sums["unknown"], None),
    )
    for text, tasks, average in lines:
        if tasks["tasks"]:
            yield text.format(count=tasks["tasks"], cost=cost_of(tasks), each=average and cost_of(average))


def counts_to_tell(report: ReportSummary) -> dict[str, object]:
    """The counts for "13 of 14 done", whose total leaves out the tasks that were cancelled."""
    counts = report["tasks"]
    return {**counts, "total": counts["total"] - counts["cancelled"]}


def summary_of(report: ReportSummary) -> list[Block]:
    currency, outside, at_peak = report["currency"], report["outside"], report["atPeak"]
    counts = tr(
        "{done} of {total} done, {failed} failed, {blocked} blocked, {cancelled} cancelled, {retried} retried"
    )
    blocks = [
        Block("title", tr("Nightshift report for {date}").format(date=report["date"])),
        Block("lead", saving_of(report), "good" if report["savedVsPeak"] else ""),
        Block("line", counts.format(**counts_to_tell(report))),
        Block("line", tr("Cost: {cost}").format(cost=cost_of(report))),
        Block("line", tr("Tokens: {tokens}").format(tokens=tokens_in_words(report["tokens"]))),
    ]
    estimate = report.get("estimate")
    if estimate:
        message = tr("Requests estimated from a price list: {count}")
        blocks.append(Block("line", message.format(count=estimate["requests"])))
    if unknown := report["unpricedRequests"] - (estimate["requests"] if estimate else 0):
        message = tr(
            "Requests of unknown cost: {count} (no price, an interrupted reply, or not through the gate)"
        )
        blocks.append(Block("line", message.format(count=unknown), "warn"))
    if at_peak["requests"]:
        message = tr("Requests at peak price: {count}, for {cost}, which is {extra} above off-peak")
        amounts = {"cost": money(at_peak["cost"], currency), "extra": money(at_peak["extra"], currency)}
        blocks.append(Block("line", message.format(count=at_peak["requests"], **amounts), "warn"))
    blocks += _other_currencies(report)
    blocks += outage_blocks(report.get("outages", []))
    if outside["requests"]:
        message = tr("Outside clients, not counted above: {count} requests, cost {cost}, saved {saved}")
        blocks.append(Block("line", message.format(count=outside["requests"], **_amounts(outside))))
        blocks += _other_currencies(outside)
    return blocks


def saving_of(report: Amounts) -> str:
    if report["savedVsPeak"] is None and not estimated_saving(report):
        return tr("The saving is unknown")
    return tr("Saved {amount}").format(amount=saved_of(report))


def task_rows(report: ReportView) -> list[list[str]]:
    rows = [[tr("Task"), tr("Status"), tr("Tokens"), tr("Cost"), tr("Saved")]]
    for task in report["perTask"]:
        tokens = f"{sum(_counts(task['tokens'])):,}"
        title = headline(task.get("title") or task["prompt"], 48)
        rows.append([title, standing(task), tokens, *_amounts(task).values()])
    return rows


def _table(report: ReportView) -> list[Block]:
    ids = ["ID", *(task["id"] for task in report["perTask"])]
    rows = [[task_id, *row] for task_id, row in zip(ids, task_rows(report), strict=True)]
    return [Block("table", rows=rows, numeric_from=3)] if report["perTask"] else []


def _amounts(spend: Amounts) -> dict[str, str]:
    return {"cost": cost_of(spend), "saved": saved_of(spend)}


def _other_currencies(spend: SpendInCurrencies) -> list[Block]:
    message = tr("Also, in {currency}: cost {cost}, saved {saved}")
    return [
        Block("line", message.format(currency=other["currency"], **_amounts(other)))
        for other in spend["otherCurrencies"]
    ]


def _spreadsheet(report: ReportView) -> str:
    # Without the byte-order mark, Excel reads the file in the local code page.
    sheet = io.StringIO()
    sheet.write("\ufeff")
    writer = csv.writer(sheet)
    money_columns = ("cost", "savedVsPeak", "currency", "unpricedRequests", "spentOn", "wholeCost")
    writer.writerow(["date", "id", "prompt", "status", *_TOKEN_KINDS, *money_columns])
    for task in report["perTask"]:
        prompt = printable(task["prompt"])
        if prompt.startswith(_FORMULA_STARTS):
            prompt = f"'{prompt}"
        whole_cost = task["wholeCost"]["cost"]
        spent_on = (task["spentOn"], "unknown" if whole_cost is None else whole_cost)
        writer.writerow([report["date"], task["id"], prompt, task["status"], *_figures(task), *spent_on])
    if report["outside"]["requests"]:
        writer.writerow([report["date"], "outside", "", "", *_figures(report["outside"]), "", ""])
    return sheet.getvalue()


def _figures(spend: Spend) -> list[object]:
    amounts = ["unknown" if amount is None else amount for amount in (spend["cost"], spend["savedVsPeak"])]
    return [*_counts(spend["tokens"]), *amounts, spend["currency"], spend["unpricedRequests"]]


def _counts(tokens: TokensView) -> list[int]:
    return [tokens[kind] for kind in _TOKEN_KINDS]


def outage_blocks(outages: Sequence[OutageView]) -> list[Block]:
    blocks = [Block("line", outage_in_full(outage), "warn") for outage in outages[:MAX_LISTED]]
    if len(outages) > MAX_LISTED:
        blocks.append(Block("line", tr("…and {count} more").format(count=len(outages) - MAX_LISTED)))
    return blocks
