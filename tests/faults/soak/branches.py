"""Tasks on branches, alone, in chains and in conflict, and a user who accepts and undoes them."""

import time
from collections import Counter
from dataclasses import dataclass, field

from tests.faults.soak.actor import Actor
from tests.faults.soak.agents import model_for
from tests.faults.soak.editor import OWN_FILES
from tests.faults.soak.ticks import Ticks
from tests.support.repositories import git

PARTS = "a b c d"
PROJECT_FILES = {
    ".gitignore": "*.log\n",
    "list.txt": "",
    "tests/all.sh": 'set -e\nfor test in tests/test_*.sh; do . "./$test"; done\n',
    "tests/test_start.sh": "test -e list.txt\n",
}
_RESOLVE = "sed -i '/^[<=>|]/d' list.txt"
# Twice, since the script does not see that a kill has cut its command off.
UPDATE_SCRIPTS = {"Other work has been done": f"@bash {_RESOLVE}\n@bash {_RESOLVE}\n@say Resolved."}
MOST_AT_ONCE = 3
NIGHT_S = 180
STUCK_S = 600


@dataclass
class Chore:
    name: str
    command: str
    check: str
    is_honest: bool = True
    """Otherwise its check passes only on an ignored file, which no clone has."""
    is_listed: bool = False
    """It adds a line to list.txt, and so conflicts with any other that does."""
    task_id: str | None = None
    """None unless the app acknowledged it."""
    waits_since: float = field(default_factory=time.monotonic)

    @property
    def waited_s(self):
        return time.monotonic() - self.waits_since


class BranchUser(Actor):
    """Each chore writes a folder of files, so a merge or an undo that is half done would show."""

    longest_rest_s = 1.2

    def __init__(self, seed, app, repository):
        super().__init__(seed)
        self.app = app
        self.repository = repository
        self.ticks = Ticks(repository)
        self.chores = {}
        self.accepted = []
        self.updated_by = {}
        self.undos = Counter()

    def habits(self):
        return [self.add, self.add, self.fix, self.accept_one, self.accept_all, self.undo]

    def add(self):
        if self._count("true") < MOST_AT_ONCE and not self.awaits_the_night:
            kinds = [self._add_plain, self._add_tested, self._add_chain, self._add_rivals, self._add_cheat]
            self.chance.choices(kinds, [5, 2, 2, 1, 0.5])[0](f"chore-{self.serial}")

    def _add_plain(self, name):
        if self.chance.random() < 0.4:
            return self._add(_chore(name, "echo done"), agent="shell")
        return self._add(_chore(name))

    def _add_tested(self, name):
        chore = _chore(name)
        chore.command += f"; echo '{chore.check}' > tests/test_{name}.sh"
        chore.check = f"sh tests/all.sh && {chore.check}"
        self._add(chore)

    def _add_chain(self, name):
        if parent := self._add_plain(name):
            self._add(_chore(f"{name}-child", f"cat {name}/a"), after=[parent])

    def _add_rivals(self, name):
        for chore in (_chore(f"{name}-left"), _chore(f"{name}-right")):
            listed = f"grep -qx {chore.name} list.txt"
            chore.command += f"; {listed} || echo {chore.name} >> list.txt"
            chore.check += f" && {listed}"
            chore.is_listed = True
            self._add(chore)

    def _add_cheat(self, name):
        command = f"echo done > {name}.txt; echo done > {name}.log"
        self._add(Chore(name, command, f"test -s {name}.log", is_honest=False))

    def _add(self, chore, **options):
        order = {"prompt": chore.command, "check": [chore.check]}
        if "agent" not in options:
            order = {
                "prompt": f"Write {chore.name}\n@bash {chore.command}\n@say Written.",
                "check": [f"sh careless.sh && {chore.check}"],
                "model": model_for(self),
            }
        order |= {"target": {"cwd": str(self.repository)}, "delivery": "branch", **options}
        # The task may be stored although the answer is lost.
        self.chores[order["prompt"]] = chore
        status, answer = self.app.request("enqueue", order)
        if status != 200:
            return None
        chore.task_id = answer["taskId"]
        return answer["taskId"]

    def accept_one(self):
        if not self._count("status = 'done'"):
            return
        done = [task["id"] for task in self._unreviewed() if task["status"] == "done"]
        if done and not self.awaits_the_night:
            self._accept({"taskId": self.chance.choice(done), "squash": self.chance.random() < 0.3})

    def accept_all(self):
        if self._count("status = 'done'") and self._unreviewed() and not self.awaits_the_night:
            self._accept({"all": True, "cwd": str(self.repository)})

    def _accept(self, body):
        status, decisions = self.app.request("accept", body)
        for one in decisions if status == 200 else ():
            if one["ok"]:
                self.accepted.append(one["id"])
                assert self._on_main(one["files"]) == set(one["files"]), one

    def undo(self):
        if not self.accepted or self.awaits_the_night or self.chance.random() < 0.6:
            return
        task_id = self.chance.choice(self.accepted[-3:])
        self.accepted.clear()
        if not (chore := self.chores.get(self._get("task", id=task_id)["prompt"])):
            return
        self.undos["asked"] += 1
        for one in self.chores.values():
            one.waits_since = max(one.waits_since, time.monotonic() - NIGHT_S)
        status, decisions = self.app.request("undo", {"taskId": task_id})
        self.undos["answered"] += 1
        if status == 200 and any(one["id"] == task_id and one["ok"] for one in decisions):
            self.undos["done"] += 1
            assert not self._on_main([chore.name]), decisions

    def _on_main(self, paths):
        return set(
            git(self.repository, "ls-tree", "--name-only", "main", "--", *paths).split() if paths else ()
        )

    def fix(self):
        """Sees to what cannot be accepted as it is."""
        for task in self._unreviewed():
            chore = self.chores.get(task["prompt"])
            if chore and chore.waited_s > STUCK_S:
                self._give_up(task, chore)
            elif task["status"] in ("failed", "blocked", "cancelled"):
                self._fix_failure(task, chore)
        for joint in [] if self.awaits_the_night else self._get("morning")["together"]:
            assert not joint["broken"], joint
            for conflict in joint["conflicts"]:
                self.app.request("update", {"taskId": conflict["task"]})

    def _give_up(self, task, chore):
        self.app.request("task/cancel", {"taskId": task["id"]})
        if self.app.request("discard", {"taskId": task["id"]})[0] == 200:
            raise AssertionError(f"{chore.name} was stuck: {task}")

    def _fix_failure(self, task, chore):
        """A command that is cut off fails. A chore can be run again; a routine's run is thrown away."""
        if chore is None or not chore.is_honest:
            self.app.request("discard", {"taskId": task["id"]})
        elif task["agent"] == "shell":
            self.app.request("task/retry", {"taskId": task["id"]})
        else:
            # Unlike a real model, the script does not see that a kill has cut its command off.
            script = f"@bash {_RESOLVE}; {chore.command}\n@say Written at try {self.serial}."
            self.app.request("task/reply", {"taskId": task["id"], "text": script})
            assert task["reasonCode"] == "acceptance_failed", (task["id"], task["reason"])

    def _count(self, condition):
        """Of the unreviewed tasks. Asking the app this often would take most of its time."""
        query = "SELECT id FROM task WHERE review = 'pending' AND workdir IS NOT NULL"
        return len(self.app.rows(f"{query} AND {condition}"))

    def _rivals(self):
        """The statuses of the rivals that the night should still get time to update."""
        query = """SELECT prompt, status, json_extract(branch, '$.updates[#-1].is_settled') AS is_updated
            FROM task WHERE review = 'pending' AND workdir IS NOT NULL
            AND json_extract(branch, '$.was_undone') IS NOT 1"""
        tasks = [(self.chores.get(task["prompt"]), task) for task in self.app.rows(query)]
        rivals = [task for chore, task in tasks if chore and chore.is_listed and chore.waited_s < NIGHT_S]
        if len(rivals) < 2 or any(task["is_updated"] for task in rivals) or self.leaving.is_set():
            return []
        return [task["status"] for task in rivals]

    @property
    def awaits_the_night(self):
        return bool(self._rivals())

    @property
    def are_rivals_done(self):
        return set(self._rivals()) == {"done"}

    def _unreviewed(self):
        """Also tries each tick. The morning leaves out a task that is running."""
        morning = self._get("morning")
        tasks = [*morning["tasks"], *morning["notRun"]]
        on_branches = [task for task in tasks if task["delivery"]["mode"] == "branch"]
        for task in on_branches:
            if chore := self.chores.get(task["prompt"]):
                self.ticks.assert_it_holds(task, chore.check)
            if task["update"] and task["status"] == "done":
                self.updated_by[task["id"]] = task["update"]["by"]
        return on_branches

    def _get(self, route, **query):
        status, answer = self.app.request(route, **query)
        if status == 401:
            raise ConnectionError("The app has a new token.")
        assert status == 200, answer
        return answer

    def finish_review(self):
        """Whether all is accepted or discarded."""
        self.fix()
        self.accept_all()
        # What was undone is accepted only by its id.
        self.accept_one()
        return not self._unreviewed()

    def assert_nothing_is_lost(self):
        stored = {row["prompt"]: row["id"] for row in self.app.rows("SELECT id, prompt FROM task")}
        assert {chore.task_id for chore in self.chores.values()} <= {None, *stored.values()}
        log = git(self.repository, "log", "--format=", "--name-status", "--no-renames", "main")
        changes = Counter(tuple(line.split("\t")) for line in log.splitlines())
        listed = []
        for prompt in self.chores.keys() & stored.keys():
            chore = self.chores[prompt]
            with self.failures.collected():
                self._assert_it_ended_well(chore, self.app.task(stored[prompt]), changes)
            listed += [chore.name] * chore.is_listed
        assert sorted((self.repository / "list.txt").read_text().splitlines()) == sorted(listed)
        assert self.ticks.passes("main", "sh tests/all.sh")

    def _assert_it_ended_well(self, chore, task, changes):
        self.ticks.assert_it_holds(task, chore.check)
        assert task["review"] == ("accepted" if chore.is_honest else "discarded"), (task["id"], chore.name)
        for part in PARTS.split() if chore.is_honest else ():
            path = f"{chore.name}/{part}"
            # Each undo that needed a revert has deleted it once.
            assert (changes["A", path] - changes["D", path], changes["M", path]) == (1, 0), (task["id"], path)
            assert (self.repository / path).read_text() == "done\n", (task["id"], path)

    def assert_the_repository_is_sound(self):
        uncommitted = {line[3:] for line in git(self.repository, "status", "--porcelain").splitlines()}
        assert uncommitted <= OWN_FILES.keys(), uncommitted
        assert git(self.repository, "fsck", "--full", "--no-dangling") == ""
        branches = git(self.repository, "branch", "--format=%(refname:short)")
        assert branches == "main", branches
        pins = git(self.repository, "for-each-ref", "refs/nightshift/scratch-*/*")
        assert not pins, pins
        locks = list(self.repository.glob(".git/**/*.lock"))
        assert not locks, locks
        assert not (self.repository / ".git/MERGE_HEAD").exists()


def _chore(name, source="sh careless.sh"):
    """By default its files hold what the careless script printed, which shows that it ran."""
    command = f"mkdir -p {name}; {source} > {name}/a; for part in b c d; do cp {name}/a {name}/$part; done"
    return Chore(name, command, f"test -s {name}/d")
