"""SIGKILLs at random moments. For the long run: NIGHTSHIFT_SOAK_KILLS=200 pytest --timeout=0 -s FILE"""

import os
import random
import shlex
import sys
import threading
import time
from collections import Counter
from contextlib import suppress
from http.client import HTTPException
from itertools import pairwise

import psutil

from tests.support.app import STOPPED, http
from tests.support.checks import task_processes
from tests.support.config import FLASH, KEY
from tests.support.waiting import eventually

KILLS = int(os.environ.get("NIGHTSHIFT_SOAK_KILLS", "8"))
SEED = int(os.environ.get("NIGHTSHIFT_SOAK_SEED", "1"))
# Two copies of a task at once would find the lock taken.
ALONE = shlex.join(
    [sys.executable, "-Sc", "import fcntl, time; f = open('lock'); fcntl.flock(f, 6); time.sleep(0.2)"]
)
ALONE += "; [ $? = 1 ] && touch twice; true"
CUT_OFF = (OSError, HTTPException, ValueError)


class User(threading.Thread):
    """Keeps adding, asking, rolling back and reporting, and remembers what was acknowledged."""

    def __init__(self, app, scratch):
        super().__init__(daemon=True)
        self.app, self.scratch, self.chance = app, scratch, random.Random(SEED)
        self.folders, self.rolled_back, self.serial = {}, set(), 0
        self.leaving = threading.Event()

    def run(self):
        while not self.leaving.wait(self.chance.uniform(0, 0.2)):
            self.serial += 1
            with suppress(*CUT_OFF):
                self.chance.choice([self.add, self.ask, self.roll_back, self.report])()

    def add(self):
        state = self.app.request("state")[1]
        if not state.get("appRunning") or len(state["queue"]) > 1:
            return
        (folder := self.scratch / f"task-{self.serial}").mkdir()
        for name in ("lock", *(f"file-{number}" for number in range(200))):
            (folder / name).write_text(name)
        script = [f"@bash echo {name} >> steps; {ALONE}" for name in "ab"] + ["@bash rm file-*", "@slow 0.2"]
        order = {"prompt": "\n".join(script), "model": f"model-{self.serial}"}
        if self.chance.random() < 0.4:
            order = {"prompt": f"echo a >> steps; {ALONE}; rm file-*", "agent": "shell"}
        status, answer = self.app.request("enqueue", order | {"target": {"cwd": str(folder)}})
        if status == 200:
            self.folders[answer["taskId"]] = folder

    def ask(self):
        body = {"model": f"model-{self.serial}", "messages": [{"role": "user", "content": "@slow 0.1"}]}
        http(f"{self.app.url}/gate/deepseek/openai/chat/completions", body, {"x-api-key": KEY})

    def roll_back(self):
        for task in self.app.request("state")[1].get("history", ()):
            if task["status"] == "done" and task["id"] in self.folders.keys() - self.rolled_back:
                assert_ran_alone_and_once(self.folders[task["id"]])
                self.rolled_back.add(task["id"])
                self.app.request("rollback", {"id": task["id"], "yes": True})
                return

    def report(self):
        self.app.request("report")


def assert_ran_alone_and_once(folder):
    done = (folder / "steps").read_text().split() if (folder / "steps").exists() else []
    assert len(done) == len(set(done)), folder
    assert not (folder / "twice").exists(), folder


def test_random_kills_lose_nothing(app, config, provider, tmp_path):
    config.set("queue.max_retries", 1000)
    config.set("queue.retry_max_s", 0.2)
    config.set("queue.max_parallel", 2)
    config.set("tariffs.test.prices", {f"model-{number}": FLASH for number in range(300)})
    chance, user, victims = random.Random(SEED), User(app, tmp_path), Counter()
    user.start()
    while victims.total() < KILLS:
        time.sleep(chance.uniform(0, 7))  # The random moment.
        agents = [
            one for one in psutil.Process(app.process.pid).children() if one in task_processes(app.home)
        ]
        if agents and chance.random() < 0.4:
            with suppress(psutil.NoSuchProcess):
                chance.choice(agents).kill()
                victims["agent"] += 1
        else:
            app.kill()
            app.start()
            victims["app"] += 1
    assert user.is_alive()
    user.leaving.set()
    user.join()

    eventually(lambda: not any(app.get("state")[part] for part in ("running", "queue")), within_s=180)
    tasks = {task_id: app.task(task_id) for task_id in user.folders}
    for task_id, task in tasks.items():
        assert task["status"] in STOPPED
        assert task["status"] == "done" or task["agent"] == "shell", task["reason"]
        assert all(one["endedAt"] <= later["startedAt"] for one, later in pairwise(task["runs"]))
        assert_ran_alone_and_once(user.folders[task_id])
    for task_id in user.rolled_back:
        # Once more, to finish one that a kill interrupted.
        app.post("rollback", id=task_id, yes=True)
        assert len(list(user.folders[task_id].glob("file-*"))) == 200
    assert not task_processes(app.home)
    assert app.rows("PRAGMA integrity_check") == [{"integrity_check": "ok"}]

    ledger = eventually(lambda: all(row["ended_at"] for row in app.ledger()) and app.ledger())
    logged = Counter(seen.model for seen in provider.log)
    with_usage = Counter(row["model"] for row in ledger if row["output"])
    unknown = Counter(row["model"] for row in ledger if row["output"] is None)
    assert with_usage <= logged <= with_usage + unknown
    reports = app.get("reports")["reports"]
    assert sum(one["requests"] + one["outside"]["requests"] for one in reports) == len(ledger)
    print(dict(victims), f"{len(tasks)} tasks, {len(user.rolled_back)} rolled back,", end=" ")
    print(f"{len(provider.log)} requests, {len(ledger)} rows, {unknown.total()} unknown")
