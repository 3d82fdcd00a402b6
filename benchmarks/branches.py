"""A private copy beside `git worktree add` and `cp -a`, and accepting beside the same by hand."""

import os
import shutil
import subprocess
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.scratch import run_nightshift, scratch_app, seconds
from benchmarks.snapshots import USUAL_FILES, source_tree
from benchmarks.table import Row, show
from nightshift_desktop.checker.cache import DependencyCache
from nightshift_desktop.checker.checkout import CleanCheckout
from nightshift_desktop.checker.environment import plan_environment
from nightshift_desktop.contract.terms import Contract
from nightshift_desktop.copies.ignored_files import find_files_to_bring
from nightshift_desktop.copies.private_copy import CopyState, PrivateCopy
from nightshift_desktop.git.repository import Repository
from tests.support.repositories import commit, git, new_repository

DEPENDENCY_FILES = 30_000
ROUNDS = 3


def rows() -> Iterator[Row]:
    with TemporaryDirectory() as name:
        scratch = Path(name).resolve()
        folder = new_repository(
            source_tree(scratch / "project", USUAL_FILES), {".gitignore": "node_modules\n"}
        )
        git(folder, "add", "--all")
        git(folder, "-c", "gc.auto=0", "commit", "--quiet", "--message=Sources")
        git(folder, "gc", "--quiet")
        yield _copy_row("A private copy of 10,000 files, beside `git worktree add`", folder, 1.5)
        yield _accept_row(folder)
        source_tree(folder / "node_modules", DEPENDENCY_FILES)
        yield _copy_row("The same with 30,000 files of dependencies, beside that and `cp -a`", folder, 1.2)
        yield _copy_row("A clean checkout of that, ready for a check", folder, 1.2, _clean_checkout)


def _copy_row(
    what: str, folder: Path, target: float, ours: Callable[[Path, Path], None] | None = None
) -> Row:
    place = folder.parent / "copy"
    times: list[list[float]] = [[], []]
    for _ in range(ROUNDS):
        for column, make in zip(times, (ours or _private_copy, _worktree), strict=True):
            os.sync()
            column.append(seconds(partial(make, folder, place)))
            shutil.rmtree(place)
        git(folder, "worktree", "prune")
    return Row(what, median(times[0]), median(times[1]), target=target)


def _accept_row(folder: Path) -> Row:
    """The whole command, with the app running. The base has moved, so each commit has to be made again."""
    with scratch_app() as (app, _):
        app.start()
        names = [f"new{number}" for number in range(2 * ROUNDS)]
        tasks = [app.run(f"echo > {name}", agent="shell", cwd=folder, delivery="branch") for name in names]
        commit(folder, {"moved": ""})
        ours = [seconds(partial(run_nightshift, app, "accept", task["id"])) for task in tasks[:ROUNDS]]
        by_hand = [seconds(partial(_by_hand, folder, task["delivery"]["branch"])) for task in tasks[ROUNDS:]]
    baseline = median(by_hand)
    return Row("`accept`, beside the same in git", median(ours), baseline, limit=baseline + 0.3)


def _by_hand(folder: Path, branch: str) -> None:
    git(folder, "cherry-pick", branch)
    git(folder, "branch", "--delete", "--force", branch)


def _private_copy(folder: Path, place: Path) -> None:
    repository = Repository.find(folder, os.environ)
    copy = PrivateCopy(repository, place)
    copy.make(
        CopyState(repository.base_tip("main"), "nightshift/task"), "main", find_files_to_bring(repository, ())
    )
    copy.mark_ready()


def _clean_checkout(folder: Path, place: Path) -> None:
    repository = Repository.find(folder, os.environ)
    tip = repository.base_tip("main")
    environment = plan_environment(repository, tip, "", Contract())
    checkout = CleanCheckout(repository, place, tip, environment, DependencyCache(folder.parent / "cache"))
    checkout.make("main", "")
    checkout.mark_clean()


def _worktree(folder: Path, place: Path) -> None:
    git(folder, "worktree", "add", "--quiet", "--detach", place)
    if (folder / "node_modules").exists():
        subprocess.run(["cp", "-a", folder / "node_modules", place], check=True)


if __name__ == "__main__":
    raise SystemExit(not show(rows()))
