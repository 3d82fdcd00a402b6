"""A green tick is about the whole of a task's work."""

import asyncio
from functools import partial

import pytest

from nightshift_desktop.tasks.labels import is_verified
from nightshift_desktop.tasks.lifecycle import progress
from tests.support.engine import Bench


class Verified:
    """A task that wrote two files in place, with a snapshot between them."""

    def __init__(self, bench, folder):
        self.bench = bench
        self.id = bench.add(folder=folder, check=["git --version"])
        attempt_id = bench.claim(self.id)
        workspace = bench.workspace(self.id)
        workspace.begin()
        (folder / "first").write_text("1")
        self.halfway = workspace.run.snapshot("step", "halfway").id
        (folder / "second").write_text("2")
        bench.note(self.id, attempt_id, partial(progress.judged, verdict="passed"))
        bench.end(self.id, attempt_id, workspace=workspace)
        self.end = workspace.run.history.snapshots()[-1].id

    def decide(self, method):
        asyncio.run(getattr(self.bench.service.branches, method)(self.id))

    def roll_back(self, to=None):
        return self.bench.ask("rollback", self.id, to=to, yes=True)

    @property
    def has_tick(self):
        return is_verified(self.bench.ask("task", self.id))


@pytest.fixture
def task(home, config, folder):
    bench = Bench(home)
    yield Verified(bench, folder)
    bench.service.close()


@pytest.mark.parametrize("is_discarded_first", [False, True])
def test_a_part_of_the_work_has_no_tick(task, folder, is_discarded_first):
    assert task.has_tick
    if is_discarded_first:
        task.decide("discard")

    task.roll_back(task.halfway)

    assert (folder / "first").exists()
    assert not (folder / "second").exists()
    assert not task.has_tick
    assert not is_verified(task.bench.ask("brief", task.id))


def test_the_whole_work_has_its_tick_again(task):
    task.decide("discard")
    task.decide("restore")
    assert task.has_tick
    task.roll_back(task.roll_back()["undo"])
    assert task.has_tick
    task.decide("discard")
    task.roll_back(task.end)
    assert task.has_tick


def test_work_that_comes_back_only_in_part_has_no_tick(task, folder):
    undo = task.roll_back()["undo"]
    (folder / "second").write_text("the user's own")
    assert task.roll_back(undo)["conflicts"] == ["second"]
    assert not task.has_tick
