"""Nightshift is killed around a git command of preparing, delivering or accepting.

NIGHTSHIFT_KILL_STRIDE=1 tries every such moment.
"""

import itertools
import os

import pytest

from tests.support.branch_bench import play_until_killed
from tests.support.forking import fork_context
from tests.support.repositories import commit, files_changed, git, write

STRIDE = int(os.environ.get("NIGHTSHIFT_KILL_STRIDE", "41"))


@pytest.mark.slow
def test_a_kill_at_any_moment_loses_nothing_and_leaves_no_half_done_merge(project, bench, home):
    write(project.root, {"other.txt": "mine"})
    for moment in itertools.count(0, STRIDE):
        files = {f"{moment}.txt": "work", "notes.txt": f"by task {moment}"}
        task_id = bench.queue(f"Task {moment}")
        arguments = (dict(os.environ), str(project.root), task_id, files, moment)
        child = fork_context().Process(target=play_until_killed, args=arguments)
        child.start()
        child.join()
        assert git(project.root, "status", "--porcelain") == " M other.txt"

        before = commit(project.root, {"user.txt": str(moment)})
        bench.parts.recovery.recover()
        bench.decide("tidy")
        if bench.task(task_id)["status"] == "queued":
            bench.play(task_id, files)
        assert bench.decide("accept", task_id)[0]["review"] == "accepted"
        assert git(project.root, "log", "--format=%s", "main").split("\n").count(f"Task {moment}") == 1
        assert files_changed(project.root, before, "main") in ([], sorted(files))
        assert (project.root / f"{moment}.txt").read_text() == "work"
        assert list(project.repository.branches()) == ["main"]
        assert list(home.copies.iterdir()) == []
        if child.exitcode == 0:
            break
        assert child.exitcode != 1, "It failed, and was not killed"
    assert moment > 100
    git(project.root, "fsck", "--strict")
