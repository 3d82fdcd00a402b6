"""SIGKILLs at random moments. For the long run: NIGHTSHIFT_SOAK_KILLS=1000 pytest --timeout=0 -s FILE"""

import os
import random
import time
from collections import Counter
from contextlib import suppress

import psutil
import pytest

from tests.faults.soak.branches import BranchUser
from tests.faults.soak.editor import OWN_FILES, Editor
from tests.faults.soak.in_place import MODELS, InPlaceUser
from tests.faults.soak.outages import Outages
from tests.faults.soak.routines import Routines
from tests.support.checks import task_processes
from tests.support.config import FLASH
from tests.support.repositories import new_repository
from tests.support.waiting import eventually

pytestmark = [pytest.mark.slow, pytest.mark.real_dsh]

KILLS = int(os.environ.get("NIGHTSHIFT_SOAK_KILLS", "15"))
SEED = int(os.environ.get("NIGHTSHIFT_SOAK_SEED", "1"))
MEAN_GAP_S = 1.5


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


def assert_each_request_is_counted_once(app, provider):
    ledger = eventually(lambda: all(row["ended_at"] for row in app.ledger()) and app.ledger())
    billed = Counter(seen.model for seen in provider.log if seen.status == 200)
    with_usage = Counter(row["model"] for row in ledger if row["output"])
    unknown = Counter(row["model"] for row in ledger if row["output"] is None)
    assert with_usage <= billed <= with_usage + unknown
    eventually(lambda: requests_in_reports(app) == len(ledger))
    print(f"{len(provider.log)} requests, {len(ledger)} rows, {unknown.total()} of them unknown")


def requests_in_reports(app):
    app.get("report")
    return sum(one["requests"] + one["outside"]["requests"] for one in app.get("reports")["reports"])


def test_random_kills_lose_nothing(app, config, provider, tmp_path):
    config.set("queue.max_retries", 1000)
    config.set("queue.retry_max_s", 0.2)
    config.set("queue.max_parallel", 2)
    config.set("tariffs.test.prices", dict.fromkeys(["deepseek-flash", *MODELS], FLASH))
    repository = new_repository(tmp_path / "repository", OWN_FILES)
    routines = Routines(app, repository)
    in_place = InPlaceUser(SEED, app, tmp_path)
    branches = BranchUser(SEED, app, repository)
    editor = Editor(SEED, repository)
    actors = [in_place, branches, editor, Outages(SEED, provider)]
    chance = random.Random(SEED)
    victims = Counter()

    for actor in actors:
        actor.start()
    try:
        # A short soak could end before any request was made, with no bill to check.
        while victims.total() < KILLS or not app.ledger():
            time.sleep(chance.expovariate(1 / MEAN_GAP_S))  # The random moment.
            victim = kill_something(app, chance)
            victims[victim] += 1
            if victims.total() % 100 == 0:
                print(f"{victims.total()} kills", flush=True)
            if victim != "agent":
                routines.assert_none_ran_twice()
                if chance.random() < 0.4:
                    routines.let_a_day_pass()
                app.start()
            for actor in actors:
                actor.raise_failure()
    finally:
        for actor in actors:
            actor.leave()
    for actor in actors:
        actor.raise_failure()

    def is_all_over():
        is_reviewed = branches.finish_review()
        state = app.get("state")
        return is_reviewed and not state["running"] and not state["queue"]

    eventually(is_all_over, within_s=180)
    in_place.assert_nothing_is_lost()
    branches.assert_nothing_is_lost()
    editor.assert_nothing_is_lost()
    branches.assert_the_repository_is_sound()
    routines.assert_none_ran_twice()
    routines.assert_each_run_landed_once()
    eventually(lambda: not list(app.home.copies.glob("*")))
    assert not task_processes(app.home)
    assert app.rows("PRAGMA integrity_check") == [{"integrity_check": "ok"}]
    assert_each_request_is_counted_once(app, provider)
    print(dict(victims))
    print(f"{len(in_place.folders)} tasks in place, {len(in_place.rolled_back)} of them rolled back")
    print(
        f"{len(branches.chores)} on branches, {routines.runs} runs of routines, {len(editor.commits)} commits"
    )
