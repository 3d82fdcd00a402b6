import os

import pytest

from nightshift_desktop.copies.ignored_files import find_files_to_bring
from nightshift_desktop.copies.private_copy import CopyState, PrivateCopy, carry_edits
from nightshift_desktop.git.commits import Work
from nightshift_desktop.git.repository import Repository
from nightshift_desktop.workspaces.branch.committing import commit_work, deliver
from tests.support.branch_bench import BranchBench
from tests.support.repositories import new_repository, write

LINES = "".join(f"line {number}\n" for number in range(1, 21))


class Project:
    """A user's repository, and the steps that a task takes with it."""

    def __init__(self, root, copies):
        self.root = root
        self.copies = copies

    @property
    def repository(self):
        return Repository.find(self.root, os.environ)

    def edited(self, **lines):
        text = LINES
        for name, new in lines.items():
            text = text.replace(f"line {name[1:]}\n", f"{new}\n")
        return {"notes.txt": text}

    def copy(self, name="a", floor=None, patterns=(), with_changes=False, subfolder=""):
        repository = self.repository
        floor = floor or repository.base_tip("main")
        carried = carry_edits(repository, floor, patterns) if with_changes else None
        copy = PrivateCopy(repository, self.copies / name)
        copy.make(
            CopyState(floor, f"nightshift/{name}", carried),
            "main",
            find_files_to_bring(repository, patterns, subfolder),
            subfolder,
        )
        copy.mark_ready()
        return copy

    def finish(self, copy):
        title = f"Task {copy.owner}"
        delivered = deliver(copy, commit_work(copy, title).commit, copy.state.branch, title)
        return Work(copy.owner, title, copy.state.floor, delivered.commit)

    def task(self, name, files, floor=None):
        copy = self.copy(name, floor)
        write(copy.root, files)
        return self.finish(copy)


@pytest.fixture
def project(folder, tmp_path):
    new_repository(folder, {"notes.txt": LINES, "other.txt": "other\n", ".gitignore": ".env\n*.log\n"})
    return Project(folder, tmp_path / "night's copies")


@pytest.fixture
def bench(project, home, config):
    config.set("queue.quiet_s", 300)
    made = BranchBench(home, project.root)
    yield made
    made.service.close()


@pytest.fixture
def runs(bench, config, tmp_path):
    """A file outside every copy that checks may write to, for counting how often they run."""
    file = tmp_path / "runs" / "count"
    write(file.parent, {"count": ""})
    config.set("sandbox.write", [str(file.parent)])
    bench.ask("follow_settings")
    return file
