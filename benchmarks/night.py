"""A night on a real project, beside a plain script; accepting it, beside git; and what is left on disk.

PROJECT is a Python project's repository, which is cloned and not changed. CHECK runs its tests/ folder.
Activate a venv with the project's development dependencies first, since the script installs nothing.
"""

import argparse
import subprocess
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from benchmarks.plain_dsh import run_dsh
from benchmarks.scratch import memory_of, run_nightshift, scratch_app, seconds
from benchmarks.table import Row, show
from nightshift_desktop.checker.cache import LIMIT_BYTES
from nightshift_desktop.copies.ignored_files import measured
from nightshift_desktop.demo.provider import ScriptedProvider
from tests.support.app import App
from tests.support.config import KEY
from tests.support.repositories import commit, git

AT_ONCE = 2
USUAL_TASKS = 10
_TEST = """import unittest

from chores.chore_{number} import total


class TotalTest(unittest.TestCase):
    def test_it_adds(self):
        self.assertEqual(total(2, 3), 5)
"""


@dataclass(frozen=True)
class Night:
    """What one night in Nightshift took, and what it left."""

    running_s: float
    check_runs: int
    accepting_s: float
    memory_mib: float
    copies_left: int
    cache_bytes: int


def rows(project: Path, check: str, with_hundred: bool = True) -> Iterator[Row]:
    with ScriptedProvider(KEY) as provider:
        ten = in_nightshift(project, check, USUAL_TASKS, provider.url)
        running_s, merging_s = in_a_script(project, check, USUAL_TASKS, provider.url, ten.check_runs)
        what = f"Ten tasks with {ten.check_runs} runs of the check, until the joint check has passed"
        yield Row(what, ten.running_s, running_s, target=1.15)
        yield Row("`accept --all` of those", ten.accepting_s, merging_s, limit=merging_s + 0.5)
        last = ten
        if with_hundred:
            last = in_nightshift(project, check, 10 * USUAL_TASKS, provider.url)
            yield Row("100 tasks against the ten", last.running_s, ten.running_s, target=12)
            yield Row("`accept --all` of 100 against ten", last.accepting_s, ten.accepting_s, target=12)
            yield Row("Memory after 100 against ten", last.memory_mib, ten.memory_mib, "MiB", target=1.25)
    yield Row("Copies left once all is accepted", last.copies_left, unit="copies", limit=0)
    yield Row("Caches by then", last.cache_bytes / 1024**2, unit="MiB", limit=2 * LIMIT_BYTES / 1024**2)


def in_nightshift(project: Path, check: str, tasks: int, provider_url: str) -> Night:
    with scratch_app(provider_url) as (app, config):
        _clone_with_bugs(project, app.folder, tasks)
        tally = app.folder.with_name("tally") / "runs"
        tally.parent.mkdir()
        config.set("sandbox.write", [str(tally.parent)])
        config.set("queue.max_parallel", AT_ONCE)
        app.start()

        running_s = seconds(partial(_work_through, app, f"echo >> {tally}; {check}", tasks))
        check_runs = len(tally.read_text())
        levels = {app.task(row["id"])["evidence"]["level"] for row in app.rows("SELECT id FROM task")}
        assert levels == {"proven"}, levels

        accepting_s = seconds(partial(run_nightshift, app, "accept", "--all"))
        assert app.rows("SELECT DISTINCT review FROM task") == [{"review": "accepted"}]
        caches = [folder for folder in (app.home.cache, app.home.environments) if folder.exists()]
        cache_bytes = sum(measured("", folder).size for folder in caches)
        copies_left = len(list(app.home.copies.iterdir()))
        return Night(running_s, check_runs, accepting_s, memory_of(app), copies_left, cache_bytes)


def _work_through(app: App, check: str, tasks: int) -> None:
    for number in range(tasks):
        app.add(_prompt(number), delivery="branch", check=[check])
    # Asking the database costs the app nothing, however long its queue.
    while app.rows("SELECT id FROM task WHERE ended_at IS NULL LIMIT 1"):
        time.sleep(0.1)
    while (joint := app.post("together")[0])["verdict"] is None:
        time.sleep(0.2)
    assert (joint["verdict"], len(joint["tasks"])) == ("passed", tasks), joint


def in_a_script(
    project: Path, check: str, tasks: int, provider_url: str, check_runs: int
) -> tuple[float, float]:
    """The seconds for the same work in worktrees, and for merging it."""
    with scratch_app(provider_url) as (app, _):
        _clone_with_bugs(project, app.folder, tasks)
        branches = [f"chore-{number}" for number in range(tasks)]
        # One run is on the base and one on the merge. The tasks share the rest.
        own_runs = range(check_runs - 2)

        def add_worktree(branch: str) -> Path:
            folder = app.folder.with_name(branch)
            git(app.folder, "worktree", "add", "--quiet", "-b", branch, folder)
            return folder

        def run_check(folder: Path) -> None:
            subprocess.run(check, shell=True, cwd=folder, check=True, capture_output=True)

        def check_commits(branch: str, *commits: str) -> None:
            folder = add_worktree(branch)
            if commits:
                git(folder, "cherry-pick", *commits)
            run_check(folder)
            git(app.folder, "worktree", "remove", "--force", folder)

        def do_task(number: int) -> None:
            folder = add_worktree(branches[number])
            run_dsh(app.home, folder, provider_url, _prompt(number))
            git(folder, "add", "--all")
            git(folder, "commit", "--quiet", f"--message=Fix chore {number}")
            for _ in own_runs[number::tasks]:
                run_check(folder)
            git(app.folder, "worktree", "remove", "--force", folder)

        def work_through() -> None:
            check_commits("base")
            with ThreadPoolExecutor(AT_ONCE) as pool:
                list(pool.map(do_task, range(tasks)))
            check_commits("joint", *branches)

        def merge() -> None:
            git(app.folder, "cherry-pick", *branches)
            git(app.folder, "branch", "--delete", "--force", *branches)

        return seconds(work_through), seconds(merge)


def _clone_with_bugs(project: Path, folder: Path, count: int) -> None:
    git(folder, "clone", "--quiet", project.resolve(), ".")
    git(folder, "switch", "--quiet", "--force-create", "main")
    git(folder, "config", "user.name", "The User")
    git(folder, "config", "user.email", "user@example.org")
    bug = "def total(one, other):\n    return one - other\n"
    commit(folder, {f"chores/chore_{number}.py": bug for number in range(count)})


def _prompt(number: int) -> str:
    """A script that reads a file, fixes it and adds a test, so that all of the evidence is gathered."""
    source = f"chores/chore_{number}.py"
    test = _TEST.format(number=number).replace("\n", "\\n")
    steps = [
        f"Fix chore {number}",
        f"@bash cat {source}",
        f"@bash sed -i 's/one - other/one + other/' {source}",
        f"@bash printf '{test}' > tests/test_chore_{number}.py",
        "@bash git diff",
        "@say It adds now.",
    ]
    return "\n".join(steps)


def parser() -> argparse.ArgumentParser:
    made = argparse.ArgumentParser(description=__doc__)
    made.add_argument("project", metavar="PROJECT", type=Path)
    made.add_argument("check", metavar="CHECK")
    made.add_argument("--only-ten", action="store_true", help="leave out the night of 100 tasks")
    return made


if __name__ == "__main__":
    given = parser().parse_args()
    raise SystemExit(not show(rows(given.project, given.check, not given.only_ten)))
