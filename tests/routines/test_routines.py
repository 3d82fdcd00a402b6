import asyncio
import os

import pytest

from nightshift_desktop.errors import BadInput, NotFound
from nightshift_desktop.tasks.outcomes import Outcome
from tests.support.app import cli, cli_json
from tests.support.branch_bench import BranchBench
from tests.support.repositories import git


class Evenings:
    """A nightly routine that began on Monday 19 October, and the clock."""

    def __init__(self, bench, folder, berlin, **order):
        self.bench = bench
        self._berlin = berlin
        self.routines = bench.service.routines
        self.id = bench.ask("task", bench.add("Lint", folder, every="night", maxCost=2, **order))["routine"]

    def on(self, moment):
        """The tasks that wait once the app has looked, twice, at that time."""
        self._berlin.move_to(f"2026-10-{moment}")

        async def look():
            for _ in range(2):
                await self.routines.queue_what_is_due()

        asyncio.run(look())
        return self.bench.ask("state")["queue"]

    def cancel_runs(self):
        for task in self.bench.ask("state")["queue"]:
            self.bench.ask("cancel", task["id"])

    @property
    def view(self):
        [routine] = asyncio.run(self.routines.all())
        return routine


@pytest.fixture
def evenings(berlin, bench, folder):
    return Evenings(bench, folder, berlin)


def test_each_evening_has_one_run_and_days_off_one_catch_up(evenings, berlin):
    evenings.cancel_runs()
    assert evenings.on("20 17:59") == []
    [run] = evenings.on("20 18:00")
    assert (run["prompt"], run["maxCost"], run["routine"]) == ("Lint", 2, evenings.id)
    evenings.cancel_runs()
    assert evenings.on("21 09:00") == []

    assert len(evenings.on("27 09:00")) == 1
    evenings.cancel_runs()
    assert evenings.on("27 10:00") == evenings.on("26 19:00") == []
    assert (evenings.view["runs"], evenings.view["nextAt"]) == (3, berlin("2026-10-27 18:00") * 1000)


def test_a_run_is_skipped_while_the_last_is_unfinished_or_unreviewed(evenings, bench, folder):
    [first] = evenings.on("20 18:00")
    assert evenings.view["skipped"]["reasonCode"] == "unfinished"

    attempt = bench.claim(first["id"])
    workspace = bench.workspace(first["id"])
    workspace.begin()
    (folder / "half.txt").write_text("done")
    bench.end(first["id"], attempt, Outcome.ACCEPTANCE_FAILED, workspace)
    assert evenings.on("21 18:00") == []
    assert "not reviewed" in evenings.view["skipped"]["reason"]

    bench.ask("keep", first["id"])
    assert evenings.on("22 09:00") == []
    assert len(evenings.on("22 18:00")) == 1
    assert evenings.view["skipped"] is None


def test_a_run_that_cannot_be_queued_says_why_and_is_made_up(evenings, folder):
    evenings.cancel_runs()
    folder.rmdir()
    assert evenings.on("20 18:00") == []
    assert "does not exist" in evenings.view["skipped"]["reason"]
    folder.mkdir()
    assert len(evenings.on("20 21:00")) == 1


def test_a_pause_is_not_caught_up_and_an_edit_reaches_later_runs(evenings):
    evenings.cancel_runs()
    asyncio.run(evenings.routines.set_paused(evenings.id[:4], True))
    assert evenings.on("21 20:00") == []
    asyncio.run(evenings.routines.set_paused(evenings.id, False))
    assert evenings.on("21 21:00") == []

    for bad in ({"every": "often"}, {"maxCost": -1}, {"prompt": " "}, {"colour": "red"}, {"each": True}):
        with pytest.raises(BadInput):
            asyncio.run(evenings.routines.edit(evenings.id, bad))
    asyncio.run(evenings.routines.edit(evenings.id, {"prompt": "Lint well", "every": "周五"}))
    assert evenings.on("22 20:00") == []
    assert [(run["prompt"], run["maxCost"]) for run in evenings.on("23 20:00")] == [("Lint well", 2)]

    assert asyncio.run(evenings.routines.remove(evenings.id)) == []
    assert len(evenings.on("30 20:00")) == 1
    with pytest.raises(NotFound):
        asyncio.run(evenings.routines.remove(evenings.id))


def test_a_clock_that_was_far_ahead_does_not_stop_it_for_good(evenings):
    evenings.on("31 20:00")
    evenings.cancel_runs()
    assert evenings.on("20 20:00") == []
    assert len(evenings.on("21 20:00")) == 1


@pytest.mark.slow
def test_a_ready_made_chore_from_the_terminal_keeps_its_variables_to_itself(bench, folder, monkeypatch):
    monkeypatch.setenv("DEPLOY_WORD", "hush-hush")
    added = cli("add", "--chore", "lint", "--every", "Mon, Thu", "--env", "DEPLOY_WORD", cwd=folder)
    assert "first run of a routine" in added.stderr
    (routine,) = cli_json("routines")
    shown = cli("routines", "pause", routine["id"]).stdout
    assert "Fix the linter's findings" in shown and "Every Mon, Thu  ·  paused" in shown
    assert "hush-hush" not in str(asyncio.run(bench.service.routines.all()))


@pytest.mark.slow
def test_on_branches_it_keeps_its_base_and_a_run_that_changed_nothing_needs_no_review(
    berlin, home, config, folder
):
    git(folder, "init", "--initial-branch", "main")
    git(folder, "-c", "user.name=A", "-c", "user.email=a@b.test", "commit", "--allow-empty", "-m", "First")
    bench = BranchBench(home, folder)
    evenings = Evenings(bench, folder, berlin, delivery="branch", check=["true"])
    quiet = bench.play(evenings.view["lastTaskId"], {})
    git(folder, "switch", "--create", "experiment")

    assert (evenings.on("20 07:00"), bench.task(quiet)["review"]) == ([], "accepted")
    [second] = evenings.on("20 18:00")
    assert second["delivery"]["base"] == "main"
    bench.play(second["id"], {"mended.txt": "yes"})
    assert evenings.on("21 18:00") == []
    bench.decide("discard", second["id"])
    assert len(evenings.on("22 18:00")) == 1


def fail(bench, task_id, outcome=Outcome.ACCEPTANCE_FAILED):
    bench.end(task_id, bench.claim(task_id), outcome)


def test_a_run_that_fails_and_changes_nothing_holds_up_no_other_and_three_pause_it(evenings, bench):
    told = []
    bench.service.subscribe(lambda event: told.append(event.topic))
    fail(bench, evenings.view["lastTaskId"])
    fail(bench, evenings.on("20 18:00")[0]["id"], Outcome.BUDGET_SPENT)
    fail(bench, evenings.on("21 18:00")[0]["id"])

    assert evenings.on("22 07:00") == evenings.on("22 18:00") == []
    assert (evenings.view["paused"], evenings.view["skipped"]["reasonCode"]) == (True, "failing")
    assert told.count("routine") == 1
    assert bench.ask("state")["toReview"] == 3

    asyncio.run(evenings.routines.set_paused(evenings.id, False))
    assert len(evenings.on("23 18:00")) == 1


@pytest.mark.slow
def test_a_good_run_starts_the_count_of_failures_again(evenings, bench):
    outcomes = [Outcome.ACCEPTANCE_FAILED, Outcome.ACCEPTANCE_FAILED, Outcome.COMPLETED] * 2
    for day, outcome in enumerate(outcomes, 20):
        run = evenings.view["lastTaskId"]
        fail(bench, run, outcome)
        if outcome is Outcome.COMPLETED:
            bench.ask("keep", run)
        assert len(evenings.on(f"{day} 18:00")) == 1


def test_later_runs_have_the_stored_variables_as_they_were_last_edited(berlin, bench, folder, tmp_path):
    for name in ("own-linter", "own-linter.bat"):
        (tmp_path / name).touch(0o755)
    path = f"{tmp_path}{os.pathsep}{os.environ['PATH']}"
    order = {"terminal": {"PATH": path}, "env": {"COLOUR": "red"}, "check": ["own-linter"]}
    evenings = Evenings(bench, folder, berlin, **order)
    evenings.cancel_runs()
    asyncio.run(evenings.routines.edit(evenings.id, {"env": {"COLOUR": "blue"}}))

    [run] = evenings.on("20 18:00")
    assert run["warnings"] == []
    assert bench.store.get(run["id"]).environment == {"PATH": path, "COLOUR": "blue"}
