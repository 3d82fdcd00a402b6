"""Nothing that a task or the user made is deleted before the user has seen it and decided."""

import asyncio
import sys
from pathlib import Path

import pytest

from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.guard import Action
from nightshift_desktop.tasks.outcomes import Outcome
from nightshift_desktop.tasks.retention import left_nothing
from nightshift_desktop.workspaces.branch import kept_files
from tests.support.repositories import commit, files_changed, git, new_repository, write

DAY = 86_400


def python(code):
    return f'"{sys.executable}" -c "{code}"'


def kept(bench, method, *arguments, **options):
    return asyncio.run(getattr(bench.service.kept_files, method)(*arguments, **options))


def prune(bench):
    asyncio.run(bench.service.reports.publish())
    return bench.parts.retention.prune()


def play_with(bench, monkeypatch, task_id, act, outcome=None):
    """Plays an attempt in which the agent does `act` in its folder."""
    with monkeypatch.context() as patch:
        patch.setattr("tests.support.branch_bench.write", lambda folder, _: act(folder))
        return bench.play(task_id, {}, outcome)


@pytest.mark.slow
def test_an_ignored_file_is_kept_and_listed_and_one_action_adds_it(bench):
    commit(bench.folder, {"out/.gitignore": "Cargo.lock\n"})
    caches = {"node_modules/a/b.js": "", "src/__pycache__/a.pyc": "", "node_modules/debug.log": ""}
    task_id = bench.run("Label", {"out/labels.log": "a,b\n", "out/Cargo.lock": "", **caches}, check=["true"])

    task = bench.task(task_id)
    assert (task["result"], task["keptFiles"]) == ("changed", ["out/labels.log"])
    assert task["verdict"] == "unverified"
    assert bench.ask("diff", task_id)["keptFiles"] == ["out/labels.log"]
    assert not Path(task["delivery"]["workdir"]).exists()

    assert kept(bench, "add", task_id)["keptFiles"] == []
    bench.decide("accept", task_id)
    assert git(bench.folder, "show", "main:out/labels.log") == "a,b"


@pytest.mark.slow
def test_saving_kept_files_overwrites_nothing_and_works_after_the_decision(bench, tmp_path):
    task_id = bench.run("Label", {"a.log": "task", "b.log": "task", "code.py": ""})
    bench.decide("accept", task_id)
    write(tmp_path / "out", {"b.log": "mine"})

    with pytest.raises(NightshiftError, match=r"already has b\.log"):
        kept(bench, "save", task_id, str(tmp_path / "out"))
    assert not (tmp_path / "out/a.log").exists()
    kept(bench, "save", task_id, str(tmp_path / "out"), ["a.log"])
    assert (tmp_path / "out/a.log").read_text() == "task"
    assert (tmp_path / "out/b.log").read_text() == "mine"


@pytest.mark.slow
def test_only_what_the_task_made_or_changed_is_kept(bench):
    write(bench.folder, {".env": "KEY=1", "data/old.log": "old"})
    delivery = {"copy": [".env", "data/"], "setup": python("open('setup.log', 'w')")}
    order = {"contract": {"delivery": delivery}, "check": [python("open('check.log', 'w').write('x')")]}
    task_id = bench.run("Label", {"data/new.log": "new", ".env": "KEY=22"}, **order)
    assert bench.task(task_id)["keptFiles"] == [".env", "data/new.log"]

    task = kept(bench, "add", task_id)
    assert task["keptFiles"] == [".env"]
    assert files_changed(bench.folder, "main", task["delivery"]["branch"]) == ["data/new.log"]


@pytest.mark.slow
def test_a_reply_finds_the_kept_files_where_they_were(bench, monkeypatch):
    task_id = bench.run("Label", {"a.log": "first", "draft.log": ""})
    bench.ask("reply", task_id, "Rename it")

    def rename(folder):
        (folder / "a.log").rename(folder / "b.log")
        (folder / "draft.log").unlink()

    play_with(bench, monkeypatch, task_id, rename)
    assert bench.task(task_id)["keptFiles"] == ["b.log"]


@pytest.mark.slow
@pytest.mark.parametrize("decision", ["accept", "discard"])
def test_past_the_size_limit_the_copy_stays_until_the_decision(bench, monkeypatch, decision):
    monkeypatch.setattr(kept_files, "MAX_KEPT_BYTES", 3)
    task_id = bench.run("Label", {"big.log": "1234", "code.py": ""})
    bench.decide("tidy")
    task = bench.task(task_id)
    copy = Path(task["delivery"]["workdir"])
    assert (copy / "big.log").exists()
    assert task["keptFiles"] == ["big.log"]
    assert str(copy) in task["warnings"][-1]

    bench.decide(decision, task_id)
    assert not copy.exists()
    assert bench.task(task_id)["keptFiles"] == ["big.log"]


@pytest.mark.slow
def test_a_scripts_kept_files_outlast_the_history_until_it_is_decided(bench, home):
    task_id = bench.run("Label", {"a.log": "a"}, agent="shell")
    bench.ask("save_settings", {("queue", "history_days"): 0})
    assert not prune(bench)
    bench.decide("discard", task_id)
    assert prune(bench)
    assert list(home.kept.iterdir()) == []


@pytest.mark.slow
@pytest.mark.parametrize("place", ["branch", "detached", "tag", "stash"])
def test_commits_that_a_task_left_aside_wait_for_review(bench, monkeypatch, place):
    made = []

    def work_aside(folder):
        if place == "stash":
            write(folder, {"other.txt": "aside"})
            git(folder, "stash")
            made.append(git(folder, "rev-parse", "stash"))
            return
        git(folder, "checkout", "-q", *(["-b", "side"] if place == "branch" else ["--detach"]))
        made.append(commit(folder, {"idea.txt": "idea"}))
        if place == "tag":
            git(folder, "tag", "-am", "An idea", "idea")
        git(folder, "checkout", "-q", "-")

    task_id = play_with(bench, monkeypatch, bench.queue("Try", agent="shell", every="night"), work_aside)
    asyncio.run(bench.service.routines.queue_what_is_due())
    bench.decide("tidy")
    task = bench.task(task_id)
    assert (task["result"], task["review"]) == ("changed", "pending")
    assert not left_nothing(bench.store.get(task_id))
    assert Path(task["delivery"]["workdir"]).exists()

    bench.decide("accept", task_id)
    assert not Path(task["delivery"]["workdir"]).exists()
    assert git(bench.folder, "for-each-ref", "--contains", made[0])


@pytest.mark.slow
def test_commits_in_a_submodule_or_a_nested_repository_stay_until_the_task_is_pruned(bench, home, tmp_path):
    library = new_repository(tmp_path / "library", {"a": ""})
    git(bench.folder, "submodule", "add", library, "library")
    git(bench.folder, "commit", "-qm", "Add a library")
    made = {}

    def work(folder):
        git(folder / "library", "checkout", "-qb", "side")
        made["library/.git"] = commit(folder / "library", {"idea": ""})
        git(folder / "library", "checkout", "-q", "-")
        made[".git/nested-*"] = commit(new_repository(folder / "tool", {"a": ""}), {"b": ""})
        git(folder, "submodule", "add", library, "added")
        git(folder / "added", "config", "user.name", "Agent")
        git(folder / "added", "config", "user.email", "agent@example.org")
        made[".git/modules/added"] = commit(folder / "added", {"patch": ""})
        return {}

    task_id = bench.run("Try", work)
    bench.decide("discard", task_id)
    bench.decide("restore", task_id)

    [copy] = home.kept.glob(f"*/copy/{bench.folder.name}")
    assert str(copy.parents[1]) in bench.task(task_id)["warnings"][-1]
    for place, made_there in made.items():
        assert git(next(copy.glob(place)), "for-each-ref", "--contains", made_there)
    bench.decide("discard", task_id)
    bench.ask("save_settings", {("queue", "history_days"): 0})
    assert prune(bench)
    assert list(home.kept.iterdir()) == []


def commit_on_branch(bench, task_id):
    name = bench.task(task_id)["delivery"]["branch"]
    git(bench.folder, "switch", "-q", name)
    mine = commit(bench.folder, {"mine.txt": "mine"})
    git(bench.folder, "switch", "-q", "main")
    return name, mine


@pytest.mark.slow
@pytest.mark.parametrize("runs_again_first", [False, True])
def test_updating_a_script_keeps_a_branch_with_the_users_commit(bench, runs_again_first):
    task_id = bench.run("Write", {"other.txt": "task\n"}, agent="shell")
    name, mine = commit_on_branch(bench, task_id)
    if runs_again_first:
        bench.ask("retry", task_id)
        bench.play(task_id, {"more.txt": ""})
    commit(bench.folder, {"other.txt": "main\n"})
    bench.decide("update", task_id)
    bench.play(task_id, {"other.txt": "task again\n"})

    assert name in bench.task(task_id)["warnings"][-1]
    bench.decide("accept", task_id)
    bench.ask("save_settings", {("queue", "history_days"): 0})
    assert prune(bench)
    assert git(bench.folder, "branch", "--contains", mine).split() == [name]


@pytest.mark.slow
def test_updating_a_script_replaces_a_branch_that_is_all_its_own(project, bench):
    task_id = bench.run("Write", {"other.txt": "task\n"}, agent="shell")
    commit(bench.folder, {"other.txt": "main\n"})
    bench.decide("update", task_id)
    bench.play(task_id, {"other.txt": "task again\n"})

    assert sorted(project.repository.branches()) == ["main", "nightshift/write"]


@pytest.mark.slow
def test_a_rollback_after_a_failure_keeps_the_users_commit(bench):
    task_id = bench.run("Write", {"a": ""}, contract={"policy": {"on_failure": "rollback"}})
    name, mine = commit_on_branch(bench, task_id)
    bench.ask("reply", task_id, "More")
    bench.play(task_id, {"b": ""}, Outcome.ACCEPTANCE_FAILED)

    assert git(bench.folder, "branch", "--contains", mine).split() == [name]


@pytest.mark.slow
def test_a_fresh_run_after_a_discard_keeps_the_earlier_commits_on_a_ref(bench):
    task_id = bench.run("Write", {"a": ""})
    _, mine = commit_on_branch(bench, task_id)
    bench.decide("discard", task_id)
    bench.ask("retry", task_id)
    bench.play(task_id, {"b": ""})

    assert git(bench.folder, "for-each-ref", "--contains", mine)


@pytest.mark.slow
def test_a_branch_that_the_user_resets_keeps_the_tasks_commits_on_a_ref(bench):
    task_id = bench.run("Write", {"a": ""})
    delivery = bench.task(task_id)["delivery"]
    git(bench.folder, "branch", "-f", delivery["branch"], "main")
    bench.decide("notice")

    assert git(bench.folder, "for-each-ref", "--contains", delivery["commit"])


@pytest.mark.slow
def test_history_counts_from_the_decision(bench, monkeypatch):
    task_id = bench.run("Write", {"a": ""})
    ended_at = bench.store.get(task_id).ended_at
    monkeypatch.setattr("time.time", lambda: ended_at + 31 * DAY)
    bench.decide("discard", task_id)
    assert not prune(bench)
    assert bench.decide("restore", task_id)["review"] == "pending"

    bench.decide("discard", task_id)
    monkeypatch.setattr("time.time", lambda: ended_at + 62 * DAY)
    assert prune(bench)


@pytest.mark.slow
def test_a_copys_commits_survive_while_its_repository_is_renamed(bench, monkeypatch, tmp_path):
    task_id = bench.queue("Write")

    def commit_then_rename(folder):
        commit(folder, {"a": "a"}, "The agent's own")
        bench.folder.rename(tmp_path / "renamed")

    with pytest.raises(NightshiftError, match="no longer at"):
        play_with(bench, monkeypatch, task_id, commit_then_rename)
    (tmp_path / "renamed").rename(bench.folder)
    bench.parts.recovery.recover()
    bench.play(task_id, {})

    branch = bench.task(task_id)["delivery"]["branch"]
    assert git(bench.folder, "log", "--format=%s", f"main..{branch}") == "The agent's own"


def test_the_brief_of_a_paused_task_lists_the_changes_in_its_copy(bench):
    task_id = bench.run("Write", {"a": "a"}, Outcome.PAUSED_FOR_PEAK)

    assert [change["path"] for change in bench.ask("brief", task_id)["changes"]] == ["a"]


@pytest.mark.slow
def test_a_copy_has_only_the_snapshots_that_the_guard_asks_for(bench):
    task_id = bench.run("Write", {"a": "a"}, Outcome.PAUSED_FOR_PEAK)
    workspace = bench.workspace(task_id)
    assert workspace.run.history.snapshots() == []

    assert workspace.judge(Action.shell("rm a", workspace.folder), minutes=0).decision != "refuse"
    assert [snapshot.kind for snapshot in workspace.run.history.snapshots()] == ["step"]
