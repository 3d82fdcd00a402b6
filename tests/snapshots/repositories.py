"""Real repositories, and what git itself says about them."""

import os
import subprocess

from tests.snapshots.folders import write

ISOLATED = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_AUTHOR_NAME": "Test",
    "GIT_AUTHOR_EMAIL": "test@example.invalid",
    "GIT_COMMITTER_NAME": "Test",
    "GIT_COMMITTER_EMAIL": "test@example.invalid",
    "GIT_EDITOR": "true",
    "GIT_ALLOW_PROTOCOL": "file",
}


class Checkout:
    def __init__(self, path):
        self.path = path

    @classmethod
    def new(cls, path, *options):
        path.mkdir(parents=True, exist_ok=True)
        checkout = cls(path)
        checkout.git("init", "--template=", "-b", "main", *options)
        checkout.commit({"a": "old\n", "b": "old\n"})
        return checkout

    def run(self, *arguments):
        environment = os.environ | ISOLATED
        return subprocess.run(
            ["git", *arguments], cwd=self.path, env=environment, capture_output=True, text=True
        )

    def git(self, *arguments):
        result = self.run(*map(str, arguments))
        assert result.returncode == 0, result.stderr
        return result.stdout.strip()

    def commit(self, files):
        write(self.path, files)
        self.git("add", *files)
        self.git("commit", "-m", "Write " + " ".join(files))
        return self.tip

    def stash(self, files):
        write(self.path, files)
        self.git("stash", "-u")
        return self.git("rev-parse", "stash")

    def worktree(self, path, *options):
        self.git("worktree", "add", *options, path)
        return Checkout(path)

    def forget_and_prune(self):
        self.git("reflog", "expire", "--expire=now", "--all")
        self.git("gc", "--prune=now")

    @property
    def tip(self):
        return self.git("rev-parse", "HEAD")

    @property
    def refs(self):
        return dict(
            line.split()
            for line in self.git("for-each-ref", "--format=%(refname) %(objectname)").splitlines()
        )

    @property
    def stashes(self):
        return self.git("stash", "list", "--format=%H").split()

    @property
    def state(self):
        """What a person would see."""
        return (
            self.refs,
            self.git("status", "--porcelain=v2", "--branch"),
            self.git("config", "--local", "--list"),
        )

    def assert_sound(self):
        result = self.run("fsck", "--full", "--strict", "--no-dangling")
        assert (result.returncode, result.stdout + result.stderr) == (0, "")
