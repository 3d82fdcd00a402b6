"""A week in Berlin with the real agent: a routine, a chain, three tries and a second opinion.

The computer sleeps for days, Nightshift is killed in mid-task, and summer time ends.
"""

import subprocess
import sys
from collections import Counter
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from tests.support import shifted
from tests.support.repositories import git
from tests.support.waiting import eventually

pytestmark = pytest.mark.slow

ZONE = "Europe/Berlin"


def on_the_clock(epoch_ms):
    return datetime.fromtimestamp(epoch_ms / 1000, ZoneInfo(ZONE))


class Week:
    def __init__(self, app):
        self.app = app

    def start(self, day_and_time):
        command = [sys.executable, "-P", shifted.__file__, ZONE, f"2026-10-{day_and_time}"]
        self.app.start(command, stdin=subprocess.PIPE, text=True, bufsize=1)

    def move_to(self, day_and_time):
        print(f"2026-10-{day_and_time}", file=self.app.process.stdin)
        eventually(lambda: f"{on_the_clock(self.state()['now']):%d %H}" == day_and_time[:5])

    def state(self):
        return self.app.get("state", all=True)

    def add(self, name, *script, **options):
        steps = (f"@bash echo {name} >> {name}.txt", *script, f"@say Wrote {name}.")
        return self.app.add(name, *steps, delivery="branch", check=[f"test -s {name}.txt"], **options)

    def routine(self):
        [routine] = self.app.get("routines")
        return routine

    def sleep_through(self, day_and_time):
        """Moves into the user's hours, and waits for the queue to empty and the day's report to be made."""
        self.move_to(day_and_time)
        eventually(lambda: not ((state := self.state())["queue"] or state["running"]), within_s=200)
        eventually(lambda: self.reported_day() == day_and_time[:2], within_s=200)

    def reported_day(self):
        report = self.state()["lastReport"]
        return report and report["date"][-2:]

    def evening(self, day_and_time, runs):
        self.move_to(day_and_time)
        eventually(lambda: self.routine()["runs"] == runs)

    def accept(self, task_id):
        decisions = self.app.post("accept", taskId=task_id)
        assert [one["reason"] for one in decisions if not one["ok"]] == []


@pytest.mark.timeout(600)
def test_each_runs_exactly_once_and_the_reports_add_up(stopped_app, config, provider, folder):
    git(folder, "init", "--initial-branch", "main")
    git(folder, "-c", "user.name=A", "-c", "user.email=a@b.test", "commit", "--allow-empty", "-m", "First")
    config.set("queue.max_parallel", 2)
    config.set("queue.hours", "23:00-07:00")
    config.set("tariffs.test.timezone", ZONE)
    config.set("tariffs.test.peak", ["20:00-01:00"])
    app, week = stopped_app, Week(stopped_app)

    week.start("19 21:00")
    week.add("nightly", every="night")
    first = week.add("first")
    second = week.add("second", "@slow 2", "@bash cat first.txt", after=[first])
    third = week.add("third", after=[second])
    tried = week.add("tried", tries=3)
    reviewed = week.add("reviewed", review=True)
    tonight = app.get("tonight")
    assert (tonight["tasks"], f"{on_the_clock(tonight['startsAt']):%d %H:%M}") == (8, "20 01:00")

    week.move_to("20 01:00")
    eventually(lambda: any("cat first.txt" in seen.step for seen in provider.log), within_s=200)
    app.kill()
    week.start("20 03:00")
    week.sleep_through("20 03:10")
    assert app.task(reviewed)["secondOpinion"]["state"] != "wanted"
    for task_id in (third, tried, reviewed):
        week.accept(task_id)

    week.move_to("20 18:00")
    assert eventually(lambda: week.routine()["skipped"])["reasonCode"] == "unreviewed"
    week.accept(week.routine()["lastTaskId"])
    # Asleep from Tuesday evening to Saturday morning, and then awake in the hour that comes twice.
    week.evening("24 05:00", runs=2)
    week.sleep_through("24 05:10")
    week.accept(week.routine()["lastTaskId"])
    week.evening("24 18:00", runs=3)
    week.sleep_through("25 02:30")
    week.accept(week.routine()["lastTaskId"])
    week.move_to("25 17:30")
    assert f"{on_the_clock(week.routine()['nextAt']):%d %H:%M}" == "25 18:00"
    week.evening("25 18:00", runs=4)
    week.sleep_through("26 01:00")
    week.accept(week.routine()["lastTaskId"])

    tasks = week.state()["history"]
    assert {task["status"] for task in tasks} == {"done"}
    once = dict.fromkeys(("first", "second", "third", "reviewed"), 1)
    assert Counter(task["title"] for task in tasks) == once | {"nightly": 4, "tried": 3}
    assert sorted(task["review"] for task in tasks if task["group"]) == ["accepted", "discarded", "discarded"]
    written = {file.stem: len(file.read_text().split()) for file in folder.glob("*.txt")}
    assert written == once | {"nightly": 4, "tried": 1}

    ledger = app.ledger()
    assert all(1 <= on_the_clock(row["started_at"] * 1000).hour < 7 for row in ledger)
    reports = app.get("reports")["reports"]
    assert [report["date"][-2:] for report in reports] == ["20", "24", "25", "26"]
    assert sum(report["requests"] for report in reports) == len(ledger)
    spent = sum(row["cost"] or 0 for row in ledger) / 10**12
    assert sum(report["cost"] for report in reports) == pytest.approx(spent)
    assert sum(task["knownCost"] for task in tasks) == pytest.approx(spent)
