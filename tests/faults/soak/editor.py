"""A user who edits and commits on the base branch throughout."""

import subprocess

from tests.faults.soak.actor import Actor
from tests.support.repositories import git

OWN_FILES = {"committed.txt": "", "never-committed.txt": ""}


class Editor(Actor):
    longest_rest_s = 10

    def __init__(self, seed, repository):
        super().__init__(seed)
        self.repository = repository
        self.written = dict(OWN_FILES)
        self.commits = []

    def habits(self):
        return [self.edit, self.commit]

    def edit(self, name="never-committed.txt"):
        line = f"line {self.serial}\n"
        with (self.repository / name).open("a") as file:
            file.write(line)
        self.written[name] += line

    def commit(self):
        """git refuses while a branch is landing. The edit then goes into the next commit."""
        self.edit("committed.txt")
        subject = f"Edit {self.serial}"
        command = ["git", "commit", "--message", subject, "committed.txt"]
        if subprocess.run(command, cwd=self.repository, capture_output=True).returncode == 0:
            self.commits.append(subject)

    def assert_nothing_is_lost(self):
        assert {name: (self.repository / name).read_text() for name in OWN_FILES} == self.written
        subjects = git(self.repository, "log", "--reverse", "--format=%s", "main", "--", *OWN_FILES)
        assert subjects.splitlines() == ["Start", *self.commits]
