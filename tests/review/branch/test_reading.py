"""A task's commits, and the lines round its changes, on a branch and in place."""

import asyncio

import pytest

from nightshift_desktop.api import routes
from nightshift_desktop.api.dispatch import answer
from nightshift_desktop.errors import BadInput, NotFound
from nightshift_desktop.git.patch import parse_patch
from tests.support.app import cli, cli_json
from tests.support.repositories import git


@pytest.mark.parametrize("delivery", ["branch", "in-place"])
def test_lines_are_those_that_the_task_left_whatever_happens_to_the_folder(bench, project, delivery):
    files = project.edited(n10="ten") | {"logo.png": "\0a", "说明 a.txt": "x" * 200_000 + "\nlast"}
    task_id = bench.run("Edit", files, delivery=delivery)
    (project.root / "notes.txt").write_text("the user's\n")
    request = {"id": task_id, "path": "notes.txt", "start": "9", "count": "3"}
    assert asyncio.run(answer(bench.service, routes.lines, request)) == ["line 9", "ten", "line 11"]
    assert bench.decide("lines", task_id, "notes.txt", 20, 5) == ["line 20"]
    assert bench.decide("lines", task_id, "notes.txt", 21, 5) == []
    assert bench.decide("lines", task_id, "说明 a.txt", 2, 5) == ["last"]
    for path in ("other.txt", "logo.png", "../notes.txt", ""):
        with pytest.raises(NotFound):
            bench.decide("lines", task_id, path, 1, 5)
    for start, count in ((0, 5), (1, 0), (1, 501), (10**30, 1)):
        with pytest.raises(BadInput):
            bench.decide("lines", task_id, "notes.txt", start, count)


@pytest.mark.parametrize("delivery", ["branch", "in-place"])
def test_the_lines_of_discarded_work_can_still_be_read(bench, project, delivery):
    task_id = bench.run("Edit", project.edited(n10="ten"), delivery=delivery)
    bench.decide("discard", task_id)
    assert bench.decide("lines", task_id, "notes.txt", 10, 1) == ["ten"]


@pytest.mark.parametrize("delivery", ["branch", "in-place"])
def test_only_a_file_that_changes_again_gets_a_new_fingerprint(bench, delivery):
    def fingerprints():
        return {file.path: file.fingerprint for file in parse_patch(bench.ask("diff", task_id)["patch"])}

    task_id = bench.run("Draw", {"a.png": "\0a", "b.txt": "b\n", "c.txt": "c\n"}, delivery=delivery)
    before = fingerprints()
    bench.ask("reply", task_id, "Again")
    bench.play(task_id, {"a.png": "\0b", "b.txt": "B\n"})
    assert [path for path, fingerprint in fingerprints().items() if fingerprint == before[path]] == ["c.txt"]


def test_commits_are_listed_oldest_first(bench, project):
    task_id = bench.run("Add a", {"a": "a\n"})
    bench.ask("reply", task_id, "And b")
    bench.play(task_id, {"b": "b\n"})
    shown = cli_json("show", task_id)
    ids = git(project.root, "rev-list", "--reverse", f"main..{shown['delivery']['branch']}").split()
    assert [commit["id"] for commit in shown["commits"]] == ids
    assert f"{ids[0][:8]}  Add a" in cli("show", task_id).stdout
    assert bench.decide("commits", bench.queue("Not begun")) == []
    assert bench.decide("commits", bench.run("Here", {"c": "c\n"}, delivery="in-place")) == []
