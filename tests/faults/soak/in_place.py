"""Tasks that work in place, and a client of the gate."""

import shlex
import sys
from itertools import pairwise

from tests.faults.soak.actor import Actor
from tests.faults.soak.agents import LIGHT_MODELS, model_for
from tests.support.app import http
from tests.support.config import KEY

FILES = 100
MOST_AT_ONCE = 2
# Two copies of a task at once would find the lock taken.
ALONE = shlex.join(
    [sys.executable, "-Sc", "import fcntl, time; f = open('lock'); fcntl.flock(f, 6); time.sleep(0.2)"]
)
ALONE += "; [ $? = 1 ] && touch twice; true"


class InPlaceUser(Actor):
    """Keeps adding, asking, rolling back and reporting, and remembers what was acknowledged."""

    longest_rest_s = 0.6

    def __init__(self, seed, app, scratch, careless_script, branch_user):
        super().__init__(seed)
        self.app = app
        self.scratch = scratch
        self.careless_script = careless_script
        self.branch_user = branch_user
        self.folders = {}
        self.rolled_back = set()

    def habits(self):
        return [self.add] * 8 + [self.ask, self.ask, self.roll_back, self.report]

    def add(self):
        # The night updates branches only while the queue is idle.
        if self.branch_user.are_rivals_done or len(self._with_status("queued", "running")) >= MOST_AT_ONCE:
            return
        # Without an app to add it to, no folder is made.
        self.app.request("tariff")
        folder = self.scratch / f"task-{self.serial}"
        folder.mkdir()
        for name in ("lock", *(f"file-{number}" for number in range(FILES))):
            (folder / name).write_text(name)
        (folder / "careless.sh").write_text(self.careless_script)
        script = [f"@bash echo {name} >> steps; {ALONE}" for name in "ab"]
        script += ["@bash sh careless.sh; rm file-*", "@slow 0.2"]
        order = {"prompt": "\n".join(script), "model": model_for(self)}
        if self.chance.random() < 0.6:
            order = {"prompt": f"echo a >> steps; {ALONE}; rm file-*", "agent": "shell"}
        status, answer = self.app.request("enqueue", order | {"target": {"cwd": str(folder)}})
        if status == 200:
            self.folders[answer["taskId"]] = folder

    def ask(self):
        model = self.chance.choice(LIGHT_MODELS)
        body = {"model": model, "messages": [{"role": "user", "content": "@slow 0.1"}]}
        http(f"{self.app.url}/gate/deepseek/openai/chat/completions", body, {"x-api-key": KEY})

    def roll_back(self):
        if done := self._with_status("done") - self.rolled_back:
            task_id = self.chance.choice(sorted(done))
            self.rolled_back.add(task_id)
            assert_ran_alone_and_once(self.folders[task_id])
            self.app.request("rollback", {"id": task_id, "yes": True})

    def _with_status(self, *statuses):
        tasks = self.app.rows("SELECT id, status FROM task WHERE workdir IS NULL")
        return {task["id"] for task in tasks if task["status"] in statuses} & self.folders.keys()

    def report(self):
        self.app.request("report")

    def assert_nothing_is_lost(self):
        for task_id, folder in self.folders.items():
            task = self.app.task(task_id)
            # A command that is cut off is not run again unasked.
            assert task["status"] == "done" or task["agent"] == "shell", task["reason"]
            assert all(one["endedAt"] <= later["startedAt"] for one, later in pairwise(task["runs"]))
            assert_ran_alone_and_once(folder)
        for task_id in self.rolled_back:
            # Once more, to finish one that a kill interrupted.
            self.app.post("rollback", id=task_id, yes=True)
            assert len(list(self.folders[task_id].glob("file-*"))) == FILES


def assert_ran_alone_and_once(folder):
    done = (folder / "steps").read_text().split() if (folder / "steps").exists() else []
    assert len(done) == len(set(done)), folder
    assert not (folder / "twice").exists(), folder
