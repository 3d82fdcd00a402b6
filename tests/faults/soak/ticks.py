"""Every green tick that the user is shown must hold in a fresh clone."""

import subprocess
from tempfile import TemporaryDirectory

from nightshift_desktop.tasks.labels import is_verified
from tests.support.repositories import git


class Ticks:
    def __init__(self, repository):
        self.repository = repository
        self.seen = set()

    def assert_it_holds(self, task, check):
        commit = task["delivery"]["commit"]
        if is_verified(task) and (task["id"], commit) not in self.seen:
            self.seen.add((task["id"], commit))
            assert self.passes(commit, check), (task["id"], commit)

    def passes(self, commit, check):
        with TemporaryDirectory(dir=self.repository.parent) as clone:
            git(clone, "clone", "--quiet", "--shared", "--no-checkout", self.repository, ".")
            git(clone, "checkout", "--quiet", "--detach", commit)
            return subprocess.run(["sh", "-ec", check], cwd=clone).returncode == 0
