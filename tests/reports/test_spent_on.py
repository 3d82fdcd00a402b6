"""The cost of each accepted change and of discarded work, as decisions come in after the report."""

import asyncio
import csv
import io
import time
from decimal import Decimal

import pytest

from nightshift_desktop.demo.wires import USAGE
from nightshift_desktop.pricing.tokens import Charge, Tokens
from nightshift_desktop.pricing.words import task_tokens_in_words
from nightshift_desktop.reports.savings import render_report
from nightshift_desktop.reports.spent_on import record_of
from nightshift_desktop.tasks.outcomes import Outcome
from tests.support.branch_fixtures import bench as bench
from tests.support.branch_fixtures import project as project


def spend(bench, task_id, amount, estimated=False, tokens=USAGE):
    ledger = bench.parts.billing.ledger
    currency = bench.store.get(task_id).currency
    row = ledger.open(time.time(), task_id, "p", "m", currency, stored_key=True, deferred=True)
    charge = amount and Charge(*[Decimal(amount)] * 3)
    ledger.close(row, time.time(), 200, tokens, *((None, charge) if estimated else (charge,)))
    return task_id


def report(bench, date=None):
    return asyncio.run(bench.service.reports.report(date))


def figures(found):
    [sums] = found["spentOn"]
    kinds = ("accepted", "discarded", "unchanged", "undecided", "unknown")
    return {kind: (sums[kind]["tasks"], sums[kind]["cost"]) for kind in kinds if sums[kind]["tasks"]}


def test_the_figures_follow_each_decision_and_outlast_the_tasks(bench):
    order = {"prompt": "Try", "target": {"cwd": str(bench.folder)}, "tries": 2}
    winner, loser = (task["id"] for task in bench.ask("enqueue_all", order))
    spend(bench, bench.play(winner, {"a": "1\n"}), 1)
    spend(bench, bench.play(loser, {"a": "2\n"}), 2)
    undone = spend(bench, bench.run("Undone", {"b": "1\n"}), 4)
    spend(bench, bench.run("Cancelled", {}, Outcome.CANCELLED), 8)
    spend(bench, bench.run("Explain it", {}), 16)
    free = bench.run("A script that asks no model", {"c": "1\n"})
    expected = {"discarded": (1, 8), "unchanged": (1, 16)}
    assert figures(report(bench)) == expected | {"undecided": (3, 7)}
    assert report(bench)["spentOn"][0]["perAccepted"] is None

    for task_id in (winner, free, undone):
        bench.decide("accept", task_id)
    expected |= {"accepted": (2, 5), "discarded": (2, 10)}
    assert figures(report(bench)) == expected
    text = render_report(report(bench), "text")
    assert "Accepted changes: 2, for ¥5.00, which is ¥2.50 each" in text
    assert "Discarded or failed tasks: 2, for ¥10.00. With those, each accepted change cost ¥7.50" in text

    bench.decide("undo", [undone])
    assert figures(report(bench))["undecided"] == (1, 4)
    bench.decide("discard", undone)
    expected |= {"accepted": (1, 1), "discarded": (3, 14)}
    bench.ask("save_settings", {("queue", "history_days"): 0})
    with bench.parts.database.writing() as session:
        # An earlier task with the same id must not stop the pruning.
        session.add(record_of(bench.store.get(undone)))
    assert bench.parts.retention.prune()
    assert winner not in [task["id"] for task in bench.ask("state")["history"]]
    assert figures(report(bench)) == figures(asyncio.run(bench.service.reports.overview())) == expected
    rows = {row["id"]: row for row in csv.DictReader(io.StringIO(render_report(report(bench), "csv")))}
    assert (rows[winner]["spentOn"], rows[winner]["wholeCost"]) == ("accepted", "1.0")
    assert report(bench)["perTask"][0]["review"] != "pending"


@pytest.mark.slow
def test_a_change_costs_all_its_days_and_stays_accepted_if_a_follow_up_is_discarded(bench, time_machine):
    time_machine.move_to(time.time())
    task_id = spend(bench, bench.run("Fix it", {"a": "1\n"}), 1)
    first_day = report(bench)["date"]
    time_machine.shift(86_400)
    bench.ask("reply", task_id, "And the other.")
    spend(bench, bench.play(task_id, {"a": "2\n"}), 2)
    bench.decide("accept", task_id)
    assert report(bench)["cost"] == 2
    everything = asyncio.run(bench.service.reports.overview())
    for found in (report(bench, first_day), report(bench), everything):
        assert figures(found) == {"accepted": (1, 3)}

    bench.ask("reply", task_id, "One more.")
    spend(bench, bench.play(task_id, {"a": "3\n"}), 4)
    bench.decide("discard", task_id)
    assert figures(report(bench)) == {"accepted": (1, 3), "discarded": (1, 4)}


def test_work_in_place_counts_and_no_currency_or_unknown_cost_is_added_in(bench, tmp_path):
    def in_place(name):
        (tmp_path / name).mkdir()
        task_id = bench.add(name, tmp_path / name)
        return bench.play(task_id, {"a": "1\n"})

    kept = [spend(bench, in_place("priced"), 2), spend(bench, in_place("unpriced"), None)]
    rolled_back = spend(bench, in_place("estimated"), 3, estimated=True)
    in_dollars = bench.add("Still running", bench.folder)
    bench.store.claim(in_dollars, "USD")
    spend(bench, in_dollars, 5)
    asyncio.run(bench.service.reports.publish())
    for task_id in kept:
        bench.decide("accept", task_id)
    bench.decide("discard", rolled_back)

    text = render_report(report(bench), "text")
    assert "Accepted changes: 2, for ¥2.00 + unknown, which is ¥1.00 + unknown each" in text
    assert (
        "tasks: 1, for about $3.00. With those, each accepted change cost ¥1.00 + about $1.50 + unk" in text
    )
    assert "Tasks not yet decided: 1, for $5.00" in text


def test_cache_use_that_the_provider_did_not_report_is_not_shown_as_zero(bench, tmp_path):
    (tmp_path / "plain").mkdir()
    task_id = bench.play(bench.add("Explain it", tmp_path / "plain"), {})
    spend(bench, task_id, 1, tokens=Tokens(uncached_input=1200, output=30))
    assert "Tokens: 1,200 input, 30 output\n" in render_report(report(bench), "text")
    in_words = task_tokens_in_words(bench.task(task_id))
    assert in_words == "1,200 input, 30 output (the provider did not report cache use)"
