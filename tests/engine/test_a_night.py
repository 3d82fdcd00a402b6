"""The main job, end to end, on the real agent."""

import csv
import io
import time

import pytest

from tests.support.app import cli, cli_json
from tests.support.checks import assert_ledger_equals_log
from tests.support.config import KEY
from tests.support.waiting import eventually


@pytest.mark.real_dsh
def test_a_task_added_at_peak_runs_after_the_boundary_with_an_exact_bill(app, config, provider, folder):
    boundary = config.peak(ends_in_s=6)
    added = cli_json("add", "@bash env > 结果.txt\n@say HTTP 429 is a rate limit", cwd=folder)
    assert (added["status"], added["reasonCode"], added["startsAt"]) == ("queued", "peak", boundary * 1000)

    cli("wait")

    task = cli_json("show", added["id"][:4])
    assert min(seen.at for seen in provider.log) >= boundary
    assert (task["status"], task["answer"]) == ("done", "HTTP 429 is a rate limit")
    assert (task["cost"], task["savedVsPeak"], task["currency"]) == (0.0396, 0.0396, "CNY")
    assert task["tokens"] == {"uncachedInput": 20_000, "cacheRead": 180_000, "cacheWrite": 0, "output": 4000}
    assert_ledger_equals_log(app, provider)

    made_by_itself = eventually(lambda: app.get("state")["lastReport"])
    assert (made_by_itself["savedVsPeak"], made_by_itself["tasks"]["done"]) == (0.0396, 1)
    assert "Saved ¥0.0396" in cli("report").stdout
    [row] = csv.DictReader(io.StringIO(cli("report", "--format", "csv").stdout))
    assert (row["id"], row["cost"]) == (task["id"], "0.0396")

    stored = [path for path in app.home.root.rglob("*") if path.is_file()]
    assert not [path for path in (*stored, folder / "结果.txt") if KEY.encode() in path.read_bytes()]


def test_a_second_run_merges_into_the_days_report_and_a_peak_price_is_shown(app, config):
    first = app.run("@say one")
    assert app.get("report")["cost"] == 0.0198
    config.peak()
    second = app.add("@say two")
    app.control("run-now", second)
    app.until(second, "done")

    report = app.get("report", date=time.strftime("%Y/%m/%d"))

    assert (report["cost"], report["savedVsPeak"], report["requests"]) == (0.0594, 0.0198, 2)
    assert report["atPeak"] == {"requests": 1, "cost": 0.0396, "extra": 0.0198}
    assert [(one["id"], one["cost"]) for one in report["perTask"]] == [
        (first["id"], 0.0198),
        (second, 0.0396),
    ]
    assert app.get("reports")["savedInTotal"] == {"CNY": 0.0198}


@pytest.mark.slow
def test_the_demo_needs_no_key_and_no_display_and_leaves_no_home(home):
    shown = cli("demo").stdout
    assert "the model is scripted" in shown
    assert "Off-peak in" in shown
    assert "3 of 3 done" in shown
    assert "Refused: git push --force" in shown
    assert "2 to review, 1 question" in shown
    assert "nightshift/move-the-old-notes" in shown
    assert "2 merge cleanly and pass together." in shown
    assert shown.count("done, proven, accepted: ") == 2
    assert "Make the spacing test pass: done, needs a look" in shown
    assert not home.root.exists()
