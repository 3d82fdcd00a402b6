"""What a rollback keeps, and says that it keeps: others' lines, possible only copies, what is in doubt."""

import gzip
import os
import shutil
import subprocess
import time
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nightshift_desktop.snapshots import authorship, coverage, folder_listing
from nightshift_desktop.snapshots.coverage import Reason
from nightshift_desktop.snapshots.history import History
from nightshift_desktop.snapshots.path_history import merged
from nightshift_desktop.snapshots.store import store_path
from tests.snapshots.folders import attempt, changed, contents, linux_only, posix_only, texts, write
from tests.snapshots.repositories import Checkout


def page(**edits):
    return "".join(edits.get(f"line{number}", str(number)) + "\r\n" for number in range(1, 25))


def test_only_the_first_tasks_line_is_undone(root, folder):
    write(folder, {"page": page()})
    first, second = History(root, folder, "first"), History(root, folder, "second")
    with attempt(first):
        write(folder, {"page": page(line2="first")})
    with attempt(second):
        write(folder, {"page": page(line2="first", line20="second")})

    plan = first.rollback()
    assert plan.to_json()["steps"] == [{"path": "page", "action": "restore", "merged": True}]
    assert (plan.partial, texts(folder), changed(first)) == (False, {"page": page(line20="second")}, {})
    assert first.rollback().steps == []

    write(folder, {"page": page(line10="user", line20="second")})
    first.rollback(plan.undo)
    assert texts(folder) == {"page": page(line2="first", line10="user", line20="second")}
    assert changed(first) == {"page": "modified"}
    second.rollback()
    first.rollback()
    assert texts(folder) == {"page": page(line10="user")}


@pytest.mark.parametrize("others_folder", ["", "src", "src/inner"])
def test_a_real_conflict_names_the_other_task(root, folder, others_folder):
    write(folder, {"src/inner/page": page(), "src/mine": "old"})
    first = History(root, folder / "src", "first")
    with attempt(first):
        write(folder, {"src/inner/page": page(line2="first"), "src/mine": "first"})
    with attempt(History(root, folder / others_folder, "second")):
        write(folder, {"src/inner/page": page(line2="second")})
    write(folder, {"src/mine": "user"})
    plan = first.plan_rollback()
    assert (plan.conflicts, plan.changed_by) == (["inner/page", "mine"], {"inner/page": ["second"]})


def test_a_conflict_over_a_branch_names_the_other_task(root, folder):
    repo = Checkout.new(folder)
    for name in ("first", "second"):
        with attempt(History(root, folder, name)):
            repo.commit({name: name})
    assert History(root, folder, "first").plan_rollback().changed_by[".git/refs/heads/main"] == ["second"]


def test_lines_written_between_attempts_are_neither_shown_nor_undone(history, folder):
    write(folder, {"page": page()})
    with attempt(history):
        write(folder, {"page": page(line2="task")})
    write(folder, {"page": page(line2="task", line10="user")})
    with attempt(history):
        write(folder, {"page": page(line2="task", line10="user", line20="task")})
    assert "+user" not in history.patch()
    assert (history.rollback().conflicts, texts(folder)) == ([], {"page": page(line10="user")})


text_lines = st.binary(max_size=3).map(lambda line: b"+" + line.translate(None, b"\n\0") + b"\n")
pieces = st.lists(text_lines, max_size=3)


@settings(max_examples=100)
@given(pieces, pieces, pieces, pieces, st.sampled_from([b"", b"no line feed"]))
def test_changes_that_are_apart_always_merge(top, new_top, bottom, new_bottom, ending):
    def file(first, last):
        return b"".join([*first, *(b"%d\n" % number for number in range(9)), *last]) + ending

    assert merged(file(top, bottom), file(new_top, bottom), file(top, new_bottom)) == file(
        new_top, new_bottom
    )


@pytest.mark.parametrize("overwrite", [False, True])
def test_the_archive_of_a_large_file_is_kept(history, folder, monkeypatch, overwrite):
    monkeypatch.setattr(coverage, "MAX_FILE_BYTES", 1000)
    write(folder, {"big": bytes(1001), "code": "old"})
    with attempt(history):
        write(folder, {"out/big.gz": gzip.compress(bytes(1001)), "code": "task", "note": "task"})
        (folder / "big").unlink()
    assert history.work().caveats.vanished == ["big"]
    plan = history.rollback(overwrite_conflicts=overwrite)
    assert (plan.partial, plan.caveats.vanished, plan.holders) == (True, ["big"], ["out/big.gz"])
    assert sorted(contents(folder)) == ["code", "out", "out/big.gz"]

    write(folder, {"big": bytes(1001)})
    assert not history.rollback().partial
    assert sorted(contents(folder)) == ["big", "code"]


@pytest.mark.parametrize(
    ("source", "target"), [("data", "renamed"), ("data/set.csv", "moved.csv"), ("data/set.csv", "existing")]
)
def test_what_was_moved_out_of_an_excluded_folder_is_kept(root, folder, source, target):
    write(folder, {"data/set.csv": "the only copy", "data/other": "more", "existing": "old"})
    history = History(root, folder, "run", ["data/"])
    with attempt(history):
        os.replace(folder / source, folder / target)
    assert history.rollback().caveats.vanished == [source]
    assert "the only copy" in texts(folder).values()


def test_a_stash_that_swallowed_an_excluded_folder_is_kept(root, folder):
    repo = Checkout.new(folder)
    write(folder, {"data/set": "the only copy", "a": "user\n"})
    history = History(root, folder, "run", ["data/"])
    with attempt(history):
        repo.git("stash", "-u")
    plan = history.rollback()
    assert (plan.caveats.vanished, plan.caveats.uncertain) == (["data"], [".git/refs/stash"])
    assert (repo.git("show", "stash^3:data/set"), (folder / "a").read_text()) == ("the only copy", "user\n")


@pytest.mark.parametrize("committed", [False, True])
def test_an_only_copy_in_the_tasks_commit_or_index_outlasts_a_clean_up(root, folder, committed):
    repo = Checkout.new(folder)
    write(folder, {"data/set": "the only copy"})
    history = History(root, folder, "run", ["data/"])
    with attempt(history):
        repo.git("add", "data")
        blob = repo.git("rev-parse", ":data/set")
        if committed:
            repo.git("commit", "-m", "Add the data")
            repo.git("rm", "--cached", "data/set")
        shutil.rmtree(folder / "data")
    assert history.rollback().partial
    repo.forget_and_prune()
    assert repo.git("show", blob) == "the only copy"


@posix_only
def test_snapshots_of_the_first_format_roll_back_line_by_line(root, folder):
    (stored,) = (Path(__file__).parents[1] / "store/homes/0001/home/snapshots").iterdir()
    root.mkdir(parents=True)
    shutil.copyfile(stored, store_path(root, folder.resolve()))
    write(folder, {"notes.txt": "mine\none\ntwo\n三\n"})
    (folder / "notes.txt").chmod(0o644)
    assert not History(root, folder, "afe8a41d").rollback().partial
    assert texts(folder) == {"notes.txt": "mine\none\ntwo\n", "old.txt": "old\n"}


def test_what_changed_after_a_crash_is_of_uncertain_author(history, folder, monkeypatch):
    monkeypatch.setattr(authorship, "CLEARLY_LATER_S", -60)
    write(folder, {"overwritten": "old"})
    history.take("start")
    write(folder, {"overwritten": "late", "new/file": "late"})
    history.take("end", last_alive=time.time())

    work = history.work()
    assert (work.changes, work.caveats.uncertain, work.caveats.in_doubt) == (
        [],
        ["new/file", "overwritten"],
        True,
    )
    plan = history.rollback()
    assert (plan.steps, plan.partial, plan.caveats.uncertain) == ([], True, ["new/file", "overwritten"])
    assert not history.rollback(overwrite_conflicts=True).partial
    assert texts(folder) == {"overwritten": "old", "new/file": "late"}


@pytest.mark.parametrize(("place", "shown"), [("flood/deep/", "flood"), ("src/", "src/*")])
def test_too_many_new_files_do_not_stop_the_rest(history, folder, monkeypatch, place, shown):
    monkeypatch.setattr(folder_listing, "MAX_FILES", 20)
    write(folder, {"src/code": "old"})
    flood = {f"{place}{number}": "" for number in range(30)}
    with attempt(history):
        write(folder, {**flood, "src/code": "task", "docs/new": "task"})
        assert history.take("step").left_out == [(shown, Reason.TOO_MANY)]
    assert changed(history) == {"src/code": "modified", "docs/new": "added"}
    plan = history.rollback()
    assert (plan.partial, plan.caveats.uncaptured) == (True, [(shown, Reason.TOO_MANY)])
    assert texts(folder) == {**flood, "src/code": "old"}


@linux_only
def test_a_tree_deeper_than_any_path_may_be_long_is_undone_and_brought_back(history, folder):
    path = "/".join(["deep" * 10] * 150)
    with attempt(history):
        subprocess.run(["mkdir", "-p", path], cwd=folder, check=True)
        subprocess.run(["find", ".", "-empty", "-execdir", "touch", "leaf", ";"], cwd=folder, check=True)
    undo = history.rollback().undo
    assert os.listdir(folder) == []
    history.rollback(undo)
    assert subprocess.check_output(["find", ".", "-name", "leaf"], cwd=folder).count(b"/") == 150
    shutil.rmtree(folder)


def test_the_work_can_still_be_read_after_a_rollback(history, folder):
    with attempt(history):
        write(folder, {"new": "task\n"})
    history.rollback()
    history.rollback()
    work = history.work(with_patch=True, before_rollback=True)
    assert "+task" in work.patch
    history.rollback(work.undo)
    assert texts(folder) == {"new": "task\n"}


def test_what_is_excluded_or_too_large_is_irreplaceable_and_what_a_build_makes_is_not(
    root, folder, monkeypatch
):
    monkeypatch.setattr(coverage, "MAX_FILE_BYTES", 10)
    write(folder, {"data.db": "x" * 11, "small": "", "raw/a": "", "node_modules/big": "x" * 11})
    history = History(root, folder, "run", exclude=["raw/"])
    assert history.irreplaceable_paths() == [folder / "data.db", folder / "raw"]
