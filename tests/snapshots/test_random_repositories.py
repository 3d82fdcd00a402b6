"""A task and its user work in one repository at random. After a rollback, the user has lost nothing."""

import os
import random

import pytest

from tests.snapshots.folders import attempt, write
from tests.snapshots.repositories import Checkout

SEEDS = int(os.environ.get("NIGHTSHIFT_UNDO_SEEDS", "12"))


class Night:
    """Git may refuse a random command. Only what succeeded counts."""

    def __init__(self, seed, folder):
        self.chance = random.Random(seed)
        self.serial = 0
        self.repo = Checkout.new(folder)
        self.repo.git("clone", "--template=", ".", folder.parent / "upstream")
        self.repo.git("remote", "add", "origin", folder.parent / "upstream")
        self.upstream = Checkout(folder.parent / "upstream")
        self.worktrees = []
        self.users_commits = {self.repo.tip}
        self.users_refs = {}
        self.users_stashes = []

    def name(self, who):
        self.serial += 1
        return f"{who}{self.serial}"

    def user_acts(self, places):
        place = self.chance.choice(places) if places else None
        actions = ["commit", "commit", "switch", "branch", "tag", "stash"] if place else []
        action = self.chance.choice([*actions, "worktree", "fetch", "gc"])
        name = self.name("user")
        if action == "commit":
            self.users_commits.add(place.commit({name: name}))
        elif action == "switch":
            place.git("checkout", "-b", name)
        elif action in ("branch", "tag"):
            place.git(action, name, self.chance.choice(["HEAD", *self.repo.refs]))
            ref = f"refs/{'heads' if action == 'branch' else 'tags'}/{name}"
            self.users_refs[ref] = self.repo.refs[ref]
        elif action == "stash":
            self.users_stashes.append(place.stash({name: name}))
        elif action == "worktree":
            self.worktrees.append(self.repo.worktree(self.repo.path.parent / name))
        elif action == "fetch":
            tip = self.upstream.commit({name: name})
            self.upstream.git("tag", name)
            self.repo.git("fetch")
            self.users_refs |= {"refs/remotes/origin/main": tip, f"refs/tags/{name}": tip}
        else:
            self.repo.git("gc", "--prune=now")

    def task_acts(self, old_refs, may_drop_stashes):
        name = self.name("task")
        write(self.repo.path, {self.chance.choice(["a", name]): name})
        victim = self.chance.choice(old_refs).split("/", 2)[2]
        commands = [
            f"add -A; commit -m {name}",
            f"add -A; commit -m {name}",
            f"add -A; commit --amend -m {name}",
            f"checkout -b {name}",
            f"branch {name}",
            f"tag {name}",
            f"branch -D {victim}; tag -d {victim}",
            "checkout --detach",
            "reset --hard HEAD~",
            "stash -u",
            f"worktree add {name}-tree",
            "fetch",
            "pack-refs --all",
            "gc --prune=now",
        ]
        if may_drop_stashes:
            commands += ["stash drop", "stash clear; reflog expire --expire=now --all; gc --prune=now"]
        for command in self.chance.choice(commands).split("; "):
            self.repo.run(*command.split())


@pytest.mark.parametrize("seed", range(SEEDS))
def test_everything_of_the_users_is_still_reachable(history, folder, seed):
    night = Night(seed, folder)
    repo = night.repo
    for _ in range(4):
        night.user_acts([repo, *night.worktrees])
    evening = repo.git("status", "--porcelain=v2", "--branch")
    old_refs = [name for name in repo.refs if name != "refs/stash"]
    old_stashes = len(night.users_stashes)
    with attempt(history):
        for _ in range(10):
            if night.chance.random() < 0.6:
                # What is made and destroyed between two snapshots is in neither.
                night.task_acts(old_refs, may_drop_stashes=len(night.users_stashes) == old_stashes)
            else:
                night.user_acts(night.worktrees)
    works_in_the_folder = seed % 3 == 0
    for _ in range(3):
        night.user_acts([repo, *night.worktrees] if works_in_the_folder else night.worktrees)
    worktrees = [one.git("status", "--porcelain=v2", "--branch") for one in night.worktrees]

    plan = history.rollback(overwrite_conflicts=seed % 4 == 3)

    repo.assert_sound()
    assert night.users_refs.items() <= repo.refs.items()
    assert [one for one in reversed(repo.stashes) if one in night.users_stashes] == night.users_stashes
    assert night.users_commits <= set(repo.git("rev-list", "--all").split())
    assert [one.git("status", "--porcelain=v2", "--branch") for one in night.worktrees] == worktrees
    if not works_in_the_folder:
        assert (plan.conflicts, history.changes()) == ([], [])
        assert repo.git("status", "--porcelain=v2", "--branch") == evening
