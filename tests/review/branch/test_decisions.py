"""The morning: the joint check, and accepting, discarding and publishing."""

import shutil
from pathlib import Path

import pytest

from nightshift_desktop.errors import BadInput, WrongState
from nightshift_desktop.review.discarding import leave_out
from nightshift_desktop.tasks.outcomes import Outcome
from tests.support.repositories import commit, files_changed, git, subjects, write
from tests.support.waiting import eventually

NOT_BOTH = "! test -f tea.txt -a -f coffee.txt"


def together(bench):
    (joint,) = bench.decide("together", str(bench.folder), wait=True)
    return joint


@pytest.mark.slow
def test_the_joint_check_names_the_branch_that_breaks_the_rest(project, bench):
    names = ("tea", "milk", "coffee", "sugar")
    tea, milk, coffee, sugar = (bench.run(name, {f"{name}.txt": ""}, check=[NOT_BOTH]) for name in names)
    assert bench.decide("together")[0]["verdict"] is None
    joint = together(bench)
    assert (joint["verdict"], joint["breaks"], joint["tasks"]) == ("failed", coffee, [tea, milk, sugar])
    assert [one["id"] for one in bench.decide("accept_all", str(project.root))] == [tea, milk, sugar]
    assert subjects(project.root, "main") == ["Start", "tea", "milk", "sugar"]
    assert list(bench.parts.home.copies.iterdir()) == []


def test_a_base_that_moved_is_checked_again_before_all_are_accepted(project, bench):
    bench.run("Tea", {"tea.txt": ""}, check=["test ! -f coffee.txt"])
    assert together(bench)["verdict"] == "passed"
    commit(project.root, {"coffee.txt": ""}, "Coffee")
    (refusal,) = bench.decide("accept_all", str(project.root))
    assert "fails on main itself" in refusal["reason"]
    assert subjects(project.root, "main") == ["Start", "Coffee"]


def test_accepting_all_leaves_behind_what_would_touch_an_edit(project, bench):
    blocked = bench.run("Notes", project.edited(n1="task"))
    fine = bench.run("New", {"new.txt": ""})
    write(project.root, project.edited(n20="mine"))
    outcomes = {one["id"]: one["ok"] for one in bench.decide("accept_all", str(project.root))}
    assert outcomes == {fine: True, blocked: False}
    assert git(project.root, "status", "--porcelain") == " M notes.txt"


@pytest.mark.slow
def test_a_conflicting_task_is_brought_up_to_date_by_its_agent(project, bench):
    first = bench.run("First", project.edited(n1="first"))
    second = bench.run("Second", project.edited(n1="second"))
    assert together(bench)["conflicts"] == [{"task": second, "with": [first], "files": ["notes.txt"]}]
    assert bench.decide("update", second)["status"] == "queued"
    assert "Resolve any conflict" in bench.next_words(second)
    untouched = bench.task(second)["delivery"]["commit"]
    assert bench.task(bench.play(second, {}))["delivery"]["commit"] == untouched
    bench.ask("retry", second)
    assert bench.task(bench.play(second, {"tried.txt": ""}))["status"] == "failed"
    bench.decide("accept", first)
    with pytest.raises(WrongState, match="conflict markers"):
        bench.decide("accept", second)
    bench.ask("reply", second, "Remove the markers")
    bench.play(second, project.edited(n1="first and second"))
    assert together(bench)["tasks"] == [second]
    bench.decide("accept_all", str(project.root))
    assert subjects(project.root, "main") == ["Start", "First", "Second"]
    assert (project.root / "notes.txt").read_text().startswith("first and second\nline 2")


@pytest.mark.parametrize(("left_out", "verdict"), [("junk.txt", "passed"), ("needed.txt", "failed")])
def test_a_tick_waits_for_the_checks_once_a_file_is_left_out(project, bench, left_out, verdict):
    task_id = bench.run("Two files", {"junk.txt": "", "needed.txt": ""}, check=["test -f needed.txt"])
    with pytest.raises(BadInput, match="did not change"):
        bench.decide("leave_out", task_id, ["other.txt"])
    leave_out(bench.parts.workspaces.branch_records, bench.store.get(task_id), [left_out])
    assert bench.task(task_id)["verdict"] == bench.ask("brief", task_id)["verdict"] == "unverified"
    task = bench.decide("leave_out", task_id, [left_out])
    assert task["verdict"] == bench.ask("brief", task_id)["verdict"] == verdict
    assert len(bench.ask("diff", task_id)["changes"]) == 2
    bench.decide("accept", task_id)
    assert files_changed(project.root, "main~", "main") == list({"junk.txt", "needed.txt"} - {left_out})


@pytest.mark.slow
@pytest.mark.parametrize(("left_out", "verdict"), [("a.md", "passed"), ("report.txt", "failed")])
def test_leaving_out_a_deliverable_earns_no_tick(bench, left_out, verdict):
    contract = {"intent": {"deliverables": ["*.md", "report.txt"]}}
    task_id = bench.run(
        "Write", dict.fromkeys(["a.md", "b.md", "report.txt"], ""), check=["true"], contract=contract
    )
    assert bench.decide("leave_out", task_id, [left_out])["verdict"] == verdict


@pytest.mark.slow
def test_what_the_user_does_with_git_is_noticed(project, bench):
    merged, deleted, edited = (bench.run(name, {name: ""}, check=["true"]) for name in ("a", "b", "c"))
    bench.decide("notice")
    git(project.root, "merge", "-q", "nightshift/a")
    git(project.root, "branch", "-d", "nightshift/a")
    git(project.root, "branch", "-D", "nightshift/b")
    git(project.root, "switch", "-q", "nightshift/c")
    commit(project.root, {"mine": ""})
    assert [bench.task(one)["review"] for one in (merged, deleted, edited)] == [
        "accepted",
        "discarded",
        "pending",
    ]
    assert bench.task(edited)["verdict"] == "unverified"
    with pytest.raises(WrongState, match="is checked out"):
        bench.decide("discard", edited)
    bench.decide("restore", deleted)
    assert files_changed(project.root, "main~", "nightshift/b") == ["b"]


def test_there_is_nothing_to_notice_until_git_writes_to_a_branch(project, bench):
    branches = bench.service.branches
    assert not branches.have_refs_changed()
    bench.run("a", {"a": ""})
    # The first look only learns where the repository keeps its refs.
    bench.decide("notice")
    bench.decide("notice")
    assert not branches.have_refs_changed()
    git(project.root, "merge", "-q", "nightshift/a")
    assert branches.have_refs_changed()


def test_the_app_notices_a_merge_without_being_asked(project, app):
    task = app.run("echo > new.txt", agent="shell", delivery="branch")
    git(project.root, "merge", "-q", task["delivery"]["branch"])
    eventually(lambda: app.rows("SELECT review FROM task") == [{"review": "accepted"}])


def test_an_accept_that_was_undone_can_be_restored(project, bench):
    task_id = bench.run("New", {"new.txt": ""})
    bench.decide("accept", task_id)
    with pytest.raises(WrongState, match="already merged"):
        bench.decide("restore", task_id)
    git(project.root, "reset", "-q", "--keep", "HEAD~")
    with pytest.raises(WrongState, match="nightshift restore"):
        bench.decide("accept", task_id)
    assert bench.decide("restore", task_id)["review"] == "pending"
    assert bench.decide("accept", task_id)[0]["commit"] == git(project.root, "rev-parse", "main")


def test_nothing_lands_under_a_task_that_is_working_in_place(project, bench):
    task_id = bench.run("New", {"new.txt": ""})
    in_place = bench.queue("In place", delivery="in-place")
    bench.claim(in_place)
    with bench.workspace(in_place).alone(), pytest.raises(WrongState, match=f"{in_place} is working"):
        bench.decide("accept", task_id)


def test_work_in_place_is_kept_rolled_back_and_brought_back(project, bench):
    task_id = bench.run("New", {"new.txt": "work"}, delivery="in-place")
    assert bench.decide("discard", task_id)["review"] == "discarded"
    assert not (project.root / "new.txt").exists()
    assert bench.decide("restore", task_id)["review"] == "pending"
    assert bench.decide("accept", task_id)[0]["review"] == "accepted"
    assert (project.root / "new.txt").read_text() == "work"


def test_a_task_whose_repository_has_gone_can_be_discarded(project, bench):
    task_id = bench.run("New", {"new.txt": ""})
    shutil.rmtree(project.root)
    (refusal,) = bench.decide("accept_each", [task_id])
    assert "Move it back" in refusal["reason"]
    assert bench.decide("discard", task_id)["review"] == "discarded"


def test_a_checkout_for_the_editor_goes_with_the_review(project, bench):
    task_id = bench.run("New", {"new.txt": "work"})
    folder = Path(bench.decide("checkout", task_id))
    bench.decide("tidy")
    assert (folder / "new.txt").read_text() == "work"
    bench.decide("accept", task_id)
    bench.decide("tidy")
    assert not folder.exists()


def test_a_pull_request_is_shown_before_anything_is_pushed(project, bench, tmp_path):
    git(tmp_path, "clone", "-q", "--bare", project.root, "remote.git")
    git(project.root, "remote", "add", "origin", tmp_path / "remote.git")
    git(project.root, "fetch", "-q")
    write(tmp_path, {"bin/gh": "#!/bin/sh\necho https://example.org/o/r/pull/7\n"})
    (tmp_path / "bin/gh").chmod(0o755)
    terminal = {"PATH": str(tmp_path / "bin")}
    task_id = bench.run("New", {"new.txt": ""}, check=["test -f new.txt"], terminal=terminal)
    shown = bench.decide("pr", task_id)
    assert (shown["commits"], shown["files"]) == (["New"], ["new.txt"])
    assert "`test -f new.txt`: was failing, now passes" in shown["body"]
    assert git(tmp_path / "remote.git", "branch", "--list", "nightshift/*") == ""
    assert bench.decide("pr", task_id, yes=True)["url"] == "https://example.org/o/r/pull/7"
    assert subjects(tmp_path / "remote.git", "nightshift/new") == ["Start", "New"]


def test_a_pull_request_says_that_a_check_is_yet_to_run_again(project, bench, tmp_path):
    git(project.root, "remote", "add", "origin", tmp_path / "remote.git")
    task_id = bench.run("New", {"new.txt": ""}, check=["git --version"])
    bench.decide("accept", task_id)
    commit(project.root, {"mine.txt": ""})
    bench.decide("undo", [task_id])
    assert "`git --version`: not run on this version" in bench.decide("pr", task_id)["body"]


def test_undoing_work_in_place_leaves_a_branch_that_came_meanwhile(project, bench):
    in_place = bench.queue("In place", delivery="in-place")
    attempt_id = bench.claim(in_place)
    workspace = bench.workspace(in_place)
    workspace.begin()
    commit(project.root, {"in-place.txt": ""})
    on_branch = bench.run("On a branch", {"new.txt": ""})
    bench.end(in_place, attempt_id, workspace=workspace)
    bench.ask("rollback", in_place, yes=True)
    assert not (project.root / "in-place.txt").exists()
    assert bench.task(on_branch)["review"] == "pending"
    bench.decide("accept", on_branch)
    assert subjects(project.root, "main") == ["Start", "On a branch"]


def test_deciding_about_a_blocked_task_ends_it(bench):
    task_id = bench.run("Half", {"half.txt": ""}, Outcome.BUDGET_SPENT)
    bench.decide("discard", task_id)
    assert (bench.task(task_id)["status"], bench.task(task_id)["needsAttention"]) == ("cancelled", False)
