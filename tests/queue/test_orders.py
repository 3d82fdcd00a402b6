"""Lists and attachments, from the order to the queue."""

import asyncio
import json
import os
from pathlib import Path

import pytest

from nightshift_desktop.errors import BadInput
from tests.support.app import cli_json
from tests.support.branch_bench import BranchBench
from tests.support.repositories import git


@pytest.mark.slow
def test_each_item_is_a_task_in_the_list_s_order_with_the_same_options(config, folder):
    (folder / "TODO.md").write_bytes("\ufeff  - [ ] 修复登录\r\n  - [x] done\r\n  - [ ] b\r\n".encode())
    (folder / "shot.png").write_bytes(b"picture")
    options = ("--check", "true", "--max-cost", "2", "--attach", "shot.png")
    tasks = cli_json("add", "--each", "--file", "TODO.md", *options, cwd=folder)

    assert [(task["prompt"], task["maxCost"]) for task in tasks] == [("修复登录", 2), ("b", 2)]
    assert [Path(copy).read_bytes() for task in tasks for copy in task["attachments"]] == [b"picture"] * 2


@pytest.mark.slow
def test_a_list_of_dashes_is_not_taken_for_an_option(config, folder):
    tasks = cli_json("add", "--forbid", "-f x", "--each", "- a\n  - part\n- b", cwd=folder)
    assert [task["prompt"] for task in tasks] == ["a\n- part", "b"]
    assert tasks[0]["contract"]["forbidden"][0]["pattern"] == "-f x"


def test_a_list_is_queued_whole_or_not_at_all(bench, folder):
    order = {"each": True, "target": {"cwd": str(folder)}}
    for bad in ({"prompt": "- a\n" * 201}, {"prompt": "- a\n- b\0"}, {"prompt": "a\nb", "every": "often"}):
        with pytest.raises(BadInput):
            bench.ask("enqueue_all", order | bad)
    assert bench.ask("state")["queue"] == []

    tasks = bench.ask("enqueue_all", order | {"prompt": "\n".join(f"{n}. chore {n}" for n in range(1, 201))})
    assert [task["prompt"] for task in tasks] == [f"chore {n}" for n in range(1, 201)]
    assert [task["id"] for task in bench.ask("state")["queue"]] == [task["id"] for task in tasks]


def test_each_item_has_its_own_folder_copy_and_tries(bench, folder):
    order = {"prompt": "a\nb", "each": True}
    assert len({task["target"]["cwd"] for task in bench.ask("enqueue_all", order)}) == 2

    git(folder, "init")
    git(folder, "-c", "user.name=A", "-c", "user.email=a@b.test", "commit", "--allow-empty", "-m", "First")
    order |= {"target": {"cwd": str(folder)}, "tries": 2, "maxCost": 6, "every": "week"}
    tasks = bench.ask("enqueue_all", order)
    assert [(task["title"], task["maxCost"]) for task in tasks] == [("a", 3), ("a", 3), ("b", 3), ("b", 3)]
    assert len({task["delivery"]["workdir"] for task in tasks}) == 4
    assert len({(task["title"], task["group"], task["routine"]) for task in tasks}) == 2
    assert [(one["prompt"], one["maxCost"]) for one in asyncio.run(bench.service.routines.all())] == [
        ("a", 6),
        ("b", 6),
    ]


def test_an_attachment_reaches_the_agent_and_is_no_part_of_its_changes(app, folder, tmp_path):
    original = tmp_path / "spec 说明.txt"
    original.write_text("as attached")
    app.post("task/pause")
    script = 'cat "$NIGHTSHIFT_ATTACHMENTS" > seen.txt'
    task = app.task(app.add(f"@bash {script}", attach=[str(original)]))
    original.unlink()
    app.post("task/resume")
    app.until(task["id"], "done")

    assert (folder / "seen.txt").read_text() == "as attached"
    assert [change["path"] for change in app.get("diff", id=task["id"])["changes"]] == ["seen.txt"]
    assert task["attachments"][0] in Path(task["log"]).read_text(encoding="utf-8")


def test_only_old_copies_that_nothing_names_are_removed(bench, folder):
    (folder / "a").write_text("a")
    of_task = bench.ask("task", bench.add(attach=[str(folder / "a")]))["attachments"][0]
    first_run = bench.ask("task", bench.add(attach=[str(folder / "a")], every="night"))
    bench.ask("withdraw", first_run["id"])
    of_draft, forgotten = (asyncio.run(bench.service.attachments.write("a", b"a")) for _ in range(2))
    (bench.parts.home.root / "draft.json").write_text(json.dumps({"displaced": {"attachments": [of_draft]}}))
    for copy in (of_task, *first_run["attachments"], of_draft, forgotten):
        os.utime(Path(copy).parent, (0, 0))

    bench.parts.attachments.prune()
    assert all(map(os.path.exists, (of_task, *first_run["attachments"], of_draft)))
    assert not Path(forgotten).parent.exists()


@pytest.mark.slow
def test_tries_that_made_the_same_change_are_discarded_when_one_is_accepted(home, config, folder):
    git(folder, "init", "--initial-branch", "main")
    git(folder, "-c", "user.name=A", "-c", "user.email=a@b.test", "commit", "--allow-empty", "-m", "First")
    bench = BranchBench(home, folder)
    tries = bench.ask("enqueue_all", {"prompt": "Mend it", "tries": 2, "target": {"cwd": str(folder)}})
    winner, twin = (bench.play(task["id"], {"same.txt": "same"}) for task in tries)

    assert all(decision["ok"] for decision in bench.decide("accept", winner))
    assert [bench.task(one)["review"] for one in (winner, twin)] == ["accepted", "discarded"]
    assert "nightshift/" not in git(folder, "branch")
