"""Two clients decide at once, between the user's own git commands. Git and the record must agree."""

import asyncio
import itertools
import os
import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from nightshift_desktop.errors import NotFound, WrongState
from tests.support.branch_bench import BranchBench
from tests.support.repositories import commit, git

SEEDS = int(os.environ.get("NIGHTSHIFT_MORNING_SEEDS", "6"))


@pytest.fixture
def clients(bench, home):
    other = BranchBench(home, bench.folder)
    yield bench, other
    other.service.close()


def at_once(clients, *calls):
    """Each client makes one call. A refusal gives None."""

    def make(client, call):
        with suppress(WrongState, NotFound):
            return client.decide(*call)

    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(make, clients, calls))


@pytest.mark.parametrize("is_the_same_change", [False, True])
def test_of_two_tries_accepted_at_once_one_lands(clients, is_the_same_change):
    bench = clients[0]
    order = {"prompt": "Try", "target": {"cwd": str(bench.folder)}, "tries": 2}
    tries = [task["id"] for task in bench.ask("enqueue_all", order)]
    for task_id in tries:
        bench.play(task_id, {"same" if is_the_same_change else task_id: ""})

    at_once(clients, *(("accept", task_id) for task_id in tries))

    assert sorted(bench.task(task_id)["review"] for task_id in tries) == ["accepted", "discarded"]
    assert git(bench.folder, "rev-list", "--count", "main") == "2"


class Story:
    """A random morning. Each task writes a file that bears its id, and a secret that may be left out."""

    def __init__(self, seed, clients, project, remote):
        self.random = random.Random(seed)
        self.clients = clients
        self.bench = clients[0]
        self.project = project
        self.root = project.root
        self.remote = remote
        self.numbers = itertools.count()
        self.tasks = []
        self.parents = {}
        self.pruned = {}
        self.secrets = set()
        self.on_main = []
        self.on_branches = {}

    def step(self):
        weights = {
            self.decide: 12,
            self.run_task: 3,
            self.night: 3,
            self.commit_on_main: 2,
            self.commit_on_branch: 1,
            self.merge_by_hand: 1,
            self.delete_by_hand: 1,
            self.push_main: 1,
            self.prune: 1,
        }
        [act] = self.random.choices(list(weights), list(weights.values()))
        (act if self.tasks else self.run_task)()
        self.check()

    def run_task(self):
        parents = [one for one in self.tasks if self.stored(one).review != "discarded"]
        after = self.random.sample(parents, 1) if parents and self.random.random() < 0.5 else []
        task_id = self.bench.queue(f"Task {next(self.numbers)}", after=after)
        shared = self.signed([task_id]) if self.random.random() < 0.5 else {}
        self.bench.play(task_id, {task_id: task_id, f"{task_id}.secret": f"secret {task_id}", **shared})
        self.tasks.append(task_id)
        self.parents[task_id] = after
        # Sometimes a child starts first, and so has the secret in its history.
        if self.random.random() < 0.3:
            self.run_task()
        if self.random.random() < 0.6:
            self.bench.decide("leave_out", task_id, [f"{task_id}.secret"])
            self.secrets.add(f"{task_id}.secret")

    def decide(self):
        chosen = self.random.choice(self.tasks)
        calls = [self.call(self.random.choice([chosen, *self.tasks[-2:]])) for _ in self.clients]
        print(calls)
        at_once(self.clients, *calls)
        for task_id in self.tasks:
            if self.stored(task_id).status == "queued":
                self.resolve(task_id)

    def call(self, task_id):
        calls = [
            ("accept", task_id),
            ("accept", task_id, True),
            ("accept_all", str(self.root)),
            ("undo", [task_id]),
            ("undo", [task_id]),
            ("discard", task_id),
            ("restore", task_id),
            ("update", task_id),
            ("pr", task_id, True),
            ("pr", task_id, True),
        ]
        return self.random.choice(calls)

    def night(self):
        for task_id in self.bench.night():
            self.resolve(task_id, is_careless=self.random.random() < 0.3)

    def resolve(self, task_id, is_careless=False):
        """The agent keeps the ids on the first line whose tasks are in its copy, or only its own."""

        def files(folder):
            signatures = [] if is_careless else (folder / "notes.txt").read_text().split()
            others = [one for one in self.tasks if one in signatures and (folder / one).exists()]
            return {task_id: task_id, **self.signed(sorted({task_id, *others}))}

        self.bench.play(task_id, files)

    def signed(self, task_ids):
        return self.project.edited(n1=" ".join(task_ids))

    def commit_on_main(self):
        name = f"mine {next(self.numbers)}"
        shared = self.project.edited(n1=name) if self.random.random() < 0.3 else {}
        self.on_main.append(commit(self.root, {name: name, **shared}, name))

    def commit_on_branch(self):
        for task in self.some_pending():
            name = f"mine {next(self.numbers)}"
            git(self.root, "switch", "-q", task.branch.name)
            self.on_branches[commit(self.root, {name: name}, name)] = task.id
            git(self.root, "switch", "-q", "main")

    def merge_by_hand(self):
        for task in self.some_pending():
            # The user's own merge would bring along whatever the branch's history holds.
            history = git(self.root, "log", "--format=", "--name-only", f"main..{task.branch.name}").split()
            is_alone = {name for name in history if name in self.parents} == {task.id}
            if is_alone and not self.secrets.intersection(history) and not task.branch.parents:
                git(self.root, "merge", "-q", "--no-edit", task.branch.name, check=False)
                git(self.root, "merge", "--abort", check=False)

    def delete_by_hand(self):
        for task in self.some_pending():
            git(self.root, "branch", "-D", task.branch.name)

    def push_main(self):
        git(self.root, "push", "-q", "origin", "main")

    def prune(self):
        reviews = {task_id: self.stored(task_id).review for task_id in self.tasks}
        asyncio.run(self.bench.service.reports.publish())
        self.bench.parts.retention.prune()
        git(self.root, "reflog", "expire", "--expire=now", "--all")
        git(self.root, "prune")
        for task_id, review in reviews.items():
            try:
                self.stored(task_id)
            except NotFound:
                assert review != "pending"
                self.tasks.remove(task_id)
                self.pruned[task_id] = review

    def check(self):
        self.bench.decide("notice")
        assert git(self.root, "status", "--porcelain") == ""
        assert set(self.on_main) <= set(git(self.root, "rev-list", "main").split())
        reachable = git(self.root, "rev-list", "--all").split()
        assert all(one in reachable or task_id in self.pruned for one, task_id in self.on_branches.items())
        pushed = git(self.remote, "log", "--all", "--format=", "--name-only", "-m").split()
        assert not self.secrets.intersection(pushed)
        # Only what the user pushed, or was pushed for them, can be on the remote's main.
        assert git(self.root, "merge-base", "main", "origin/main") == git(self.remote, "rev-parse", "main")

        on_main = git(self.root, "ls-tree", "--name-only", "main").splitlines()
        branches = git(self.root, "branch", "--format=%(refname:short)").split()
        assert not self.secrets.intersection(on_main)
        signatures = git(self.root, "show", "main:notes.txt").split()
        for task in map(self.stored, self.tasks):
            assert (task.id in on_main) == (task.review == "accepted"), task.id
            assert task.review == "accepted" or task.id not in signatures, task.id
            assert task.review != "pending" or task.branch.name in branches, task.id
            assert task.review != "discarded" or task.branch.name not in branches, task.id
            assert task.review != "accepted" or set(self.parents[task.id]) <= set(on_main), task.id
        assert all((task_id in on_main) == (review == "accepted") for task_id, review in self.pruned.items())

    def stored(self, task_id):
        return self.bench.store.get(task_id)

    def some_pending(self):
        pending = [task for task in map(self.stored, self.tasks) if task.review == "pending"]
        return self.random.sample(pending, min(1, len(pending)))


@pytest.mark.parametrize(
    "seed", [1, 2, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(3, SEEDS + 1))]
)
def test_any_morning_keeps_the_users_commits_and_secrets(seed, clients, project, remote):
    clients[0].ask("save_settings", {("queue", "history_days"): 0})
    story = Story(seed, clients, project, remote)
    for _ in range(25 if seed < 3 else 50):
        story.step()
