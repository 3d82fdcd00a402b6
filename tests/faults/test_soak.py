"""SIGKILLs at random moments. For the long run: NIGHTSHIFT_SOAK_KILLS=1000 pytest --timeout=0 -s FILE"""

import os
import random
import time
from collections import Counter
from contextlib import suppress

import psutil
import pytest

from tests.faults.soak.accounting import account_for_every_row
from tests.faults.soak.actor import Failures
from tests.faults.soak.agents import DSH_MODEL, LIGHT_MODELS, either_agent
from tests.faults.soak.branches import PROJECT_FILES, UPDATE_SCRIPTS, BranchUser
from tests.faults.soak.editor import OWN_FILES, Editor
from tests.faults.soak.in_place import InPlaceUser
from tests.faults.soak.outages import Outages
from tests.faults.soak.routines import Routines
from tests.faults.soak.surroundings import Surroundings
from tests.support.checks import task_processes
from tests.support.config import FLASH
from tests.support.repositories import new_repository
from tests.support.waiting import eventually

pytestmark = [pytest.mark.slow, pytest.mark.real_dsh]

KILLS = int(os.environ.get("NIGHTSHIFT_SOAK_KILLS", "15"))
SEED = int(os.environ.get("NIGHTSHIFT_SOAK_SEED", "1"))
# A run that takes longer stops killing, makes its checks, and fails for having had too few kills.
MOST_MINUTES = float(os.environ.get("NIGHTSHIFT_SOAK_MINUTES", "inf"))
TASKS_PER_KILL = 0.3
MEAN_GAP_S = 0.6
# An update begins only once the queue is idle and the joint check has ended.
MEAN_GAP_DURING_UPDATES_S = 6
LONGEST_LULL_S = 60
MOST_ATTEMPTS_BEFORE_A_LULL = 20


def kill_something(app, chance):
    """Gives the victim's name. With its children, git and the checks die too, as in a power cut."""
    children = psutil.Process(app.process.pid).children(recursive=True)
    agents = [one for one in task_processes(app.home) if one in children]
    victim = chance.choice(["app", "app and children", *(["agent"] * 2 if agents else [])])
    if victim == "agent":
        kill([chance.choice(agents)])
    else:
        app.kill()
    if victim == "app and children":
        kill(children)
    return victim


def kill(processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()


class Soak:
    """The app, and everybody who uses it while it is killed."""

    def __init__(self, app, provider, user_home, scratch):
        self.app = app
        self.provider = provider
        self.surroundings = Surroundings(app, user_home, scratch / "neighbour")
        repository = scratch / "repository"
        careless = self.surroundings.careless_script(repository)
        new_repository(repository, OWN_FILES | PROJECT_FILES | {"careless.sh": careless})
        self.routines = Routines(app, repository)
        self.branches = BranchUser(SEED, app, repository)
        self.in_place = InPlaceUser(SEED, app, scratch, careless, self.branches)
        self.editor = Editor(SEED, repository)
        self.outages = Outages(SEED, provider)
        self.actors = [self.in_place, self.branches, self.editor, self.outages]
        self.chance = random.Random(SEED)
        self.failures = Failures()
        self.victims = Counter()
        self.app_kills = []
        self.began = time.monotonic()

    def tasks_through(self):
        return self.app.rows("SELECT count(*) AS done FROM task WHERE status = 'done'")[0]["done"]

    def is_behind(self, kills):
        return self.tasks_through() < int(TASKS_PER_KILL * kills)

    def kill_at_random(self):
        for actor in self.actors:
            actor.start()
        try:
            # A short soak could end before any request was made, with no bill to check.
            while self.victims.total() < KILLS or not self.app.ledger():
                if time.monotonic() - self.began > 60 * MOST_MINUTES:
                    break
                self._wait_for_a_random_moment()
                self._kill_and_restart()
                if self.victims.total() % 25 == 0:
                    self.print_progress()
            with self.failures.collected():
                assert self.victims.total() >= KILLS
                assert not self.is_behind(KILLS), self.tasks_through()
            self.print_progress()
        finally:
            for actor in self.actors:
                actor.leave()

    def _wait_for_a_random_moment(self):
        with suppress(AssertionError):
            eventually(lambda: not self._needs_a_lull(), within_s=LONGEST_LULL_S)
        mean_gap_s = MEAN_GAP_DURING_UPDATES_S if self.branches.are_rivals_done else MEAN_GAP_S
        time.sleep(self.chance.expovariate(1 / mean_gap_s))

    def _needs_a_lull(self):
        """Whether too few tasks get through, or a slow one never does. So a slow machine tests as much."""
        starved = """SELECT task_id FROM attempt JOIN task ON task.id = task_id WHERE status = 'running'
            GROUP BY task_id HAVING count(*) > ?"""
        if self.app.rows(starved, MOST_ATTEMPTS_BEFORE_A_LULL):
            return True
        return self.is_behind(self.victims.total() + 1)

    def _kill_and_restart(self):
        victim = kill_something(self.app, self.chance)
        self.victims[victim] += 1
        with self.failures.collected():
            self.surroundings.assert_nothing_changed()
        if victim == "agent":
            return
        self.app_kills.append(time.time())
        with self.failures.collected():
            self.routines.assert_none_ran_twice()
        if self.chance.random() < 0.05:
            self.routines.let_a_day_pass()
        self.app.start()

    def assert_the_work_ends(self):
        def is_all_over():
            is_reviewed = self.branches.finish_review()
            state = self.app.get("state")
            return is_reviewed and not state["running"] and not state["queue"]

        eventually(is_all_over, within_s=180)

    def assert_the_database_is_sound(self):
        assert self.app.rows("PRAGMA integrity_check") == [{"integrity_check": "ok"}]

    def assert_every_row_is_explained(self):
        kinds = account_for_every_row(self.app, self.provider, self.app_kills, self.outages.unplugged)
        print(f"{len(self.provider.log)} requests, {kinds.total()} rows: {dict(kinds)}")

    def print_progress(self):
        branches = self.branches
        print(
            f"{time.monotonic() - self.began:.0f} s, {self.victims.total()} kills,",
            f"{self.tasks_through()} tasks done, {len(branches.ticks.seen)} ticks tried,",
            f"updates {dict(Counter(branches.updated_by.values()))}, undos {dict(branches.undos)}",
            flush=True,
        )

    def print_totals(self):
        kinds = f"""SELECT
            iif(workdir IS NULL, 'in place', iif(routine_id IS NULL, 'branch', 'routine')) AS place,
            iif(agent = 'shell', agent, iif(model = '{DSH_MODEL}', 'dsh', 'light')) AS kind, count(*) AS done
            FROM task WHERE status = 'done' GROUP BY place, kind"""
        self.print_progress()
        print(dict(self.victims))
        print(", ".join("{done} {place} ({kind})".format(**row) for row in self.app.rows(kinds)))
        print(f"{len(self.in_place.rolled_back)} rolled back, {len(self.editor.commits)} commits by the user")


def test_random_kills_lose_nothing(stopped_app, config, provider, private_home, tmp_path, monkeypatch):
    config.set("queue.max_retries", 1000)
    config.set("queue.retry_max_s", 0.2)
    config.set("queue.max_parallel", 4)
    config.set("tariffs.test.prices", dict.fromkeys([DSH_MODEL, *LIGHT_MODELS], FLASH))
    config.set("agents.dsh.command", either_agent(tmp_path))
    provider.stand_ins = UPDATE_SCRIPTS
    (tmp_path / "temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "temporary"))
    soak = Soak(stopped_app.start(), provider, private_home, tmp_path)

    soak.kill_at_random()

    for assertion in (
        soak.assert_the_work_ends,
        soak.in_place.assert_nothing_is_lost,
        soak.branches.assert_nothing_is_lost,
        soak.editor.assert_nothing_is_lost,
        soak.routines.assert_none_ran_twice,
        soak.routines.assert_each_run_landed_once,
        soak.surroundings.assert_nothing_changed,
        soak.surroundings.assert_nothing_is_left,
        soak.branches.assert_the_repository_is_sound,
        soak.assert_the_database_is_sound,
        soak.assert_every_row_is_explained,
    ):
        with soak.failures.collected():
            assertion()
    soak.print_totals()
    assert not [failure for one in (soak, *soak.actors) for failure in one.failures]
