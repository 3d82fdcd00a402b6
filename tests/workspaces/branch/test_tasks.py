"""A task's life on a branch, from adding it to its delivery."""

import asyncio
import shutil
import tempfile
from pathlib import Path

import pytest

from nightshift_desktop.errors import BadInput, NightshiftError
from nightshift_desktop.git import program
from nightshift_desktop.tasks.eligibility import why_not_start
from nightshift_desktop.tasks.lifecycle import reviewing
from nightshift_desktop.tasks.outcomes import Outcome
from nightshift_desktop.tasks.waits import WaitsFor
from tests.support.repositories import commit, files_changed, git, subjects, write


def branches(project):
    return sorted(set(project.repository.branches()) - {"main"})


@pytest.mark.slow
def test_the_flag_then_the_contract_then_the_settings_say_where_it_works(project, bench, config, tmp_path):
    def mode(folder=project.root, **order):
        return bench.task(bench.add("Tidy", folder, **order))["delivery"]["mode"]

    assert (mode(), mode(agent="shell")) == ("branch", "in-place")
    assert mode(base="main") == "branch"
    config.set("queue.delivery", "branch")
    bench.ask("follow_settings")
    assert mode() == "branch"
    assert mode(tmp_path) == "in-place"
    write(project.root, {"nightshift.toml": '[delivery]\nmode = "in-place"'})
    assert mode() == "branch"
    asyncio.run(bench.service.trust.grant(str(project.root)))
    assert mode() == "in-place"
    assert mode(delivery="branch") == "branch"
    with pytest.raises(BadInput, match="git init"):
        mode(tmp_path, delivery="branch")
    with pytest.raises(BadInput, match="for a task on a branch"):
        mode(delivery="in-place", withChanges=True)


def test_branch_tasks_run_beside_each_other_and_beside_work_in_place(project, bench, config):
    config.set("queue.max_parallel", 3)
    bench.ask("follow_settings")
    bench.run("Fails in place", {"left.txt": ""}, Outcome.COMMAND_FAILED, delivery="in-place")
    bench.claim(bench.queue("One"))
    waiting = [bench.store.get(bench.queue("Next", delivery=mode)) for mode in ("branch", "in-place")]
    with bench.parts.database.reading() as session:
        queue_state = bench.parts.queue_reader.queue_state(session)
    assert [why_not_start(task, queue_state).cause for task in waiting] == [
        WaitsFor.APP,
        WaitsFor.FOLDER_KEPT,
    ]
    assert bench.parts.quiet.is_quiet(waiting[0], queue_state.now, lambda: None)


@pytest.mark.slow
def test_a_failed_task_leaves_a_branch_and_an_idle_one_none(project, bench, home):
    failed = bench.task(bench.run("Try it", {"half.py": ""}, check=["false"]))
    idle = bench.task(bench.run("Try it", {}))
    assert (failed["status"], failed["keepsFolder"]) == ("failed", False)
    assert idle["delivery"]["branch"] is None
    assert branches(project) == ["nightshift/try-it"]
    assert list(home.copies.iterdir()) == []
    assert list(home.snapshots.glob("*.snapshots")) == []


@pytest.mark.slow
def test_failed_work_that_is_rolled_back_can_be_restored(project, bench):
    task_id = bench.run("Try it", {"half.py": ""}, check=["false"], onFailure="rollback")
    assert bench.task(task_id)["rolledBack"]
    assert branches(project) == []
    bench.decide("restore", task_id)
    assert files_changed(project.root, "main", "nightshift/try-it") == ["half.py"]


@pytest.mark.slow
def test_a_paused_task_keeps_its_copy_until_it_is_cancelled(project, bench):
    task_id = bench.run("Slow", {"one.py": ""}, Outcome.INTERRUPTED)
    bench.play(task_id, {"two.py": ""}, Outcome.INTERRUPTED)
    assert branches(project) == []
    assert [change["path"] for change in bench.ask("diff", task_id)["changes"]] == ["one.py", "two.py"]
    bench.ask("cancel", task_id)
    bench.decide("tidy")
    assert subjects(project.root, "main..nightshift/slow") == ["Slow"]
    assert not Path(bench.task(task_id)["delivery"]["workdir"]).exists()


@pytest.mark.slow
def test_a_reply_adds_to_the_branch_after_the_users_commit(project, bench):
    task_id = bench.run("First", {"one.py": ""})
    git(project.root, "switch", "-q", "nightshift/first")
    seen = commit(project.root, {"mine.py": ""}, "Mine")
    git(project.root, "switch", "-q", "main")
    bench.ask("reply", task_id, "And a second")
    bench.play(task_id, {"two.py": ""})
    assert subjects(project.root, "main..nightshift/first") == ["First", "Mine", "And a second"]
    assert [change["path"] for change in bench.ask("diff", task_id, since=seen)["changes"]] == ["two.py"]
    bench.decide("accept", task_id)
    bench.ask("reply", task_id, "And a third")
    bench.decide("accept", bench.play(task_id, {"three.py": ""}))
    assert len(subjects(project.root, "main")) == 5


@pytest.mark.slow
def test_a_subfolder_works_in_its_place_in_the_copy(project, bench):
    commit(project.root, {"web/app.js": ""})
    bench.folder = project.root / "web"
    task_id = bench.run("Web", {"new.js": ""}, check=["test -f app.js"])
    assert bench.task(task_id)["verdict"] == "passed"
    assert files_changed(project.root, "main", "nightshift/web") == ["web/new.js"]
    assert bench.decide("together", wait=True)[0]["verdict"] == "passed"


@pytest.mark.parametrize("delivery", ["branch", "in-place"])
def test_a_missing_program_is_named_when_the_task_is_added(bench, delivery):
    task = bench.task(bench.queue("Lint", check=["nosuch .", "./to-be-written.sh"], delivery=delivery))
    assert [warning.partition(",")[0] for warning in task["warnings"]] == ["A check needs nosuch"]


@pytest.mark.parametrize(
    ("order", "mishap", "words"),
    [
        ({"check": ["nosuch ."]}, None, "needs nosuch"),
        ({"setup": "echo no network; exit 3"}, None, "exit code 3.*no network"),
        ({}, lambda root: git(root, "branch", "-m", "trunk"), '"main" is no longer'),
        ({}, lambda root: shutil.move(root, root.with_name("moved")), "Move it back"),
    ],
)
def test_what_stops_a_task_before_its_agent_says_why(project, bench, order, mishap, words):
    task_id = bench.queue("Doomed", **order)
    if mishap:
        mishap(project.root)
    with pytest.raises(NightshiftError, match=words):
        bench.play(task_id, {})


@pytest.mark.slow
@pytest.mark.parametrize(("check", "stays"), [("test -f new.py", False), ("test -f draft.py", True)])
def test_the_users_edits_stay_on_the_branch_only_if_the_checks_need_them(project, bench, check, stays):
    write(project.root, {"draft.py": ""})
    task = bench.task(bench.run("Build on it", {"new.py": ""}, withChanges=True, check=[check]))
    assert files_changed(project.root, "main", task["delivery"]["branch"]) == ["draft.py"] * stays + [
        "new.py"
    ]
    assert task["verdict"] == "passed"
    assert any("WIP" in warning for warning in task["warnings"]) == stays


@pytest.mark.slow
def test_a_child_starts_from_its_parent_and_lands_it_first(project, bench):
    parent = bench.run("Parent", project.edited(n1="parent"))
    commit(project.root, {"user.txt": ""}, "By the user")
    child = bench.queue("Child", check=["grep -q child notes.txt", "test -f user.txt"])
    bench.store.change(child, lambda task: reviewing.branch_noted(task, parents=[parent]))
    bench.play(child, project.edited(n1="child"))
    bench.decide("discard", parent)
    with pytest.raises(NightshiftError, match='builds on "Parent", which was discarded'):
        bench.decide("accept", child)
    bench.decide("restore", parent)
    assert [one["id"] for one in bench.decide("accept", child)] == [parent, child]
    assert subjects(project.root, "main") == ["Start", "By the user", "Parent", "Child"]


@pytest.mark.slow
def test_an_unreviewed_branch_is_never_pruned(project, bench, config):
    kept = bench.run("Kept", {"one.py": ""})
    dropped = bench.run("Dropped", {"two.py": ""})
    bench.decide("discard", dropped)
    bench.decide("tidy")
    asyncio.run(bench.service.reports.publish())
    config.set("queue.history_days", 0)
    bench.ask("follow_settings")
    bench.parts.retention.prune()
    assert [task["id"] for task in bench.ask("state")["history"]] == [kept]
    assert dropped not in git(project.root, "for-each-ref")


@pytest.mark.slow
def test_a_kill_would_leave_no_sandbox_where_recovery_does_not_look(bench, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    run_program = program.run_program
    strays = []

    def looking(*arguments):
        strays.extend(tmp_path.glob("sandbox-*"))
        return run_program(*arguments)

    monkeypatch.setattr(program, "run_program", looking)
    bench.run("New", {"new.txt": ""})
    assert strays == []
