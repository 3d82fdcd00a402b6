"""Tasks on branches, alone and in chains, and a user who reviews them."""

from collections import Counter

from tests.faults.soak.actor import Actor
from tests.faults.soak.editor import OWN_FILES
from tests.support.repositories import git

PARTS = "a b c d e f g h"
MOST_AT_ONCE = 4


class BranchUser(Actor):
    """Each chore writes a folder of files, so a merge that is half done would show."""

    longest_rest_s = 0.4

    def __init__(self, seed, app, repository):
        super().__init__(seed)
        self.app = app
        self.repository = repository
        self.chores = {}
        self.accepted = set()

    def habits(self):
        return [self.add, self.add_chain, self.check_together, self.accept_one, self.accept_all, self.mend]

    def add(self):
        if self._has_room():
            self._add(f"chore-{self.serial}")

    def add_chain(self):
        if self._has_room() and (parent := self._add(f"parent-{self.serial}")):
            self._add(f"child-{self.serial}", parent)

    def _has_room(self):
        morning = self._morning()
        return len(morning["tasks"]) + len(morning["notRun"]) < MOST_AT_ONCE

    def _add(self, name, parent=None):
        text = f"cat {self.chores[parent]}/a" if parent else "echo done"
        command = f"mkdir -p {name}; for part in {PARTS}; do {text} > {name}/$part; done"
        order = {"prompt": command, "agent": "shell"}
        if self.chance.random() < 0.15:
            order = {"prompt": f"Write {name}\n@bash {command}\n@say Written."}
        order |= {
            "target": {"cwd": str(self.repository)},
            "delivery": "branch",
            "check": [f"test -s {name}/h"],
            "after": [parent] if parent else [],
        }
        status, answer = self.app.request("enqueue", order)
        if status != 200:
            return None
        self.chores[answer["taskId"]] = name
        return answer["taskId"]

    def check_together(self):
        self.app.request("together", {"cwd": str(self.repository)})

    def accept_one(self):
        if done := [task["id"] for task in self._morning()["tasks"] if task["status"] == "done"]:
            self._accept({"taskId": self.chance.choice(done), "squash": self.chance.random() < 0.3})

    def accept_all(self):
        self._accept({"all": True, "cwd": str(self.repository)})

    def _accept(self, body):
        status, decisions = self.app.request("accept", body)
        if status == 200:
            self.accepted |= {one["id"] for one in decisions if one["ok"]}

    def mend(self):
        """A command that is cut off fails. A chore can be run again; a routine's run is thrown away."""
        for task in self._morning()["tasks"]:
            if task["status"] == "done":
                continue
            if task["agent"] == "shell":
                self.app.request("discard" if task["routine"] else "task/retry", {"taskId": task["id"]})
            else:
                self._ask_again(task)

    def _ask_again(self, task):
        """Unlike a real model, the script does not see that a kill has cut its command off."""
        assert task["reasonCode"] == "acceptance_failed", task["reason"]
        assert len(self.app.rows("SELECT id FROM attempt WHERE task_id = ?", task["id"])) > 1
        self.app.request("task/reply", {"taskId": task["id"], "text": task["prompt"]})

    def _morning(self):
        status, morning = self.app.request("morning")
        if status != 200:
            raise ConnectionError("The app has a new token.")
        return {
            part: [task for task in morning[part] if task["delivery"]["mode"] == "branch"]
            for part in ("tasks", "notRun")
        }

    def finish_review(self):
        """Whether all is accepted or discarded."""
        self.mend()
        self.accept_all()
        return not any(self._morning().values())

    def assert_nothing_is_lost(self):
        for task_id in self.chores.keys() | self.accepted:
            assert self.app.task(task_id)["review"] == "accepted"
        changes = Counter(git(self.repository, "log", "--format=", "--name-only", "main").split())
        for name in self.chores.values():
            assert [changes[f"{name}/{part}"] for part in PARTS.split()] == [1] * len(PARTS.split()), name
            assert (self.repository / name / "h").read_text() == "done\n"

    def assert_the_repository_is_sound(self):
        uncommitted = {line[3:] for line in git(self.repository, "status", "--porcelain").splitlines()}
        assert uncommitted <= OWN_FILES.keys()
        assert git(self.repository, "fsck", "--full", "--no-dangling") == ""
        assert git(self.repository, "branch", "--format=%(refname:short)") == "main"
        assert not list(self.repository.glob(".git/**/*.lock"))
        assert not (self.repository / ".git/MERGE_HEAD").exists()
