"""A rollback undoes what the task did to a repository, and nothing that anyone else did."""

import shutil

import pytest

from nightshift_desktop.snapshots.history import History, forget
from nightshift_desktop.workspaces.rollback_words import why_not_undone
from tests.snapshots.folders import attempt, changed, contents, texts, write
from tests.snapshots.repositories import Checkout
from tests.snapshots.test_crashes import killed_at


@pytest.fixture
def repo(folder):
    return Checkout.new(folder)


@pytest.fixture
def upstream(repo, tmp_path):
    repo.git("clone", "--template=", ".", tmp_path / "upstream")
    repo.git("remote", "add", "origin", tmp_path / "upstream")
    repo.git("fetch")
    return Checkout(tmp_path / "upstream")


TASKS = {
    "commits on a new branch": "checkout -b topic/one; commit -am task",
    "packs its refs": "checkout -b topic; commit -am task; tag -a v2 -m two; gc",
    "deletes packed refs": "branch -D side; tag -d v1; gc --prune=now",
    "rewrites history": "commit -a --amend -m other; reflog expire --expire=now --all; gc --prune=now",
    "puts a branch where one was": "branch -D side; branch side/inner",
    "renames the branch": "branch -m trunk",
    "detaches": "checkout --detach; commit -am task",
    "stops in a rebase": "commit -am task; rebase side",
    "stops in a merge": "commit -am task; merge side",
    "changes settings": "config core.hooksPath nowhere; remote remove origin",
    "makes a worktree": "worktree add inner",
}


@pytest.mark.parametrize("task", TASKS)
def test_the_tasks_own_git_work_is_undone_and_can_be_brought_back(history, repo, upstream, task):
    repo.git("checkout", "-b", "side")
    repo.commit({"a": "side\n"})
    repo.git("tag", "-a", "v1", "-m", "one")
    repo.git("checkout", "main")
    repo.git("gc")
    before = repo.state, repo.git("status")
    with attempt(history):
        write(repo.path, {"a": "task\n"})
        for command in TASKS[task].split("; "):
            repo.run(*command.split())
    after = repo.state
    work = changed(history)
    assert work[".git"] == "modified"

    plan = history.rollback()
    assert (plan.conflicts, plan.partial, changed(history)) == ([], False, {})
    assert (repo.state, repo.git("status")) == before
    repo.assert_sound()

    assert history.rollback(plan.undo).conflicts == []
    assert (repo.state, changed(history)) == (after, work)
    repo.assert_sound()


def test_work_in_a_linked_worktree_is_kept(history, repo, tmp_path):
    start = repo.tip
    linked = repo.worktree(tmp_path / "linked", "-b", "mine")
    with attempt(history):
        tasks = repo.commit({"a": "task\n"})
        mine = linked.commit({"b": "user\n"})
        stash = linked.stash({"c": "user\n"})
        linked.git("tag", "kept")
        linked.git("branch", "unsure", "main")
    reflog = linked.git("reflog")

    plan = history.rollback()

    assert repo.refs == {
        "refs/heads/main": start,
        "refs/heads/mine": mine,
        "refs/heads/unsure": tasks,
        "refs/stash": stash,
        "refs/tags/kept": mine,
    }
    assert (linked.git("reflog"), linked.git("status", "--short"), repo.git("status", "--short")) == (
        reflog,
        "",
        "",
    )
    assert (plan.partial, plan.caveats.uncertain) == (False, [".git/refs/heads/unsure", ".git/refs/stash"])
    assert repo.git("rev-parse", "main@{1}") == tasks
    repo.assert_sound()


@pytest.mark.parametrize("fetched", ["during", "after"])
def test_a_fetch_is_left_alone(history, repo, upstream, fetched):
    new = upstream.commit({"c": "theirs\n"})
    upstream.git("tag", "-a", "v1", "-m", "one")
    with attempt(history):
        repo.git("checkout", "-b", "topic")
        repo.commit({"a": "task\n"})
        if fetched == "during":
            repo.git("fetch")
    repo.git("fetch")
    assert ".git/HEAD: refs/heads/main → refs/heads/topic" in history.patch()

    assert not history.rollback().partial
    assert repo.git("status", "--short", "--branch") == "## main"
    assert repo.refs["refs/remotes/origin/main"] == new
    assert "refs/tags/v1" in repo.refs
    assert "refs/heads/topic" not in repo.refs


def test_fetching_and_repacking_are_no_change(history, repo, upstream):
    upstream.commit({"c": "theirs\n"})
    with attempt(history):
        repo.git("fetch", "origin", "main:nightshift/other-task", "main:refs/remotes/origin/main")
        repo.git("gc")
    before = contents(repo.path)
    assert (changed(history), history.rollback().steps, contents(repo.path)) == ({}, [], before)


@pytest.mark.parametrize("command", ["stash pop", "stash drop stash@{1}", "stash clear"])
def test_a_stash_that_the_task_dropped_comes_back_in_its_place(history, repo, command):
    older = [repo.stash({"a": f"user {number}\n"}) for number in range(3)][::-1]
    with attempt(history):
        repo.git(*command.split())
        repo.git("gc", "--prune=now")
    newer = repo.stash({"b": "user\n"}) if command != "stash pop" else None
    assert changed(history)[".git"] == "modified"
    history.rollback()
    assert (repo.stashes, changed(history)) == ([newer, *older] if newer else older, {})
    repo.assert_sound()


def test_a_branch_that_the_user_built_on_stays_checked_out(history, repo):
    start = repo.tip
    with attempt(history):
        repo.git("checkout", "-b", "topic")
        repo.commit({"a": "task\n"})
    mine = repo.commit({"b": "user\n"})

    for _ in range(2):
        plan = history.rollback()
        assert (plan.conflicts, plan.partial) == ([".git/HEAD", ".git/index", ".git/refs/heads/topic"], True)
        assert (repo.tip, repo.git("status", "--short")) == (mine, "M a")

    assert history.rollback(overwrite_conflicts=True).conflicts == []
    assert repo.refs == {"refs/heads/main": start, f"refs/nightshift/kept/{mine}": mine}
    repo.assert_sound()


@pytest.mark.parametrize("used", [False, True])
def test_a_worktree_that_the_task_made_goes_unless_someone_worked_in_it(history, repo, used):
    with attempt(history):
        inner = repo.worktree(repo.path / "inner")
    if used:
        inner.commit({"mine": "user\n"})
    repo.git("gc")
    assert history.rollback().partial == inner.path.exists() == used
    assert not used or inner.git("status", "--short") == ""


def test_what_the_user_staged_since_stays_staged(history, repo):
    start = repo.tip
    with attempt(history):
        repo.commit({"a": "task\n", "new": "task\n"})
    write(repo.path, {"b": "user\n"})
    repo.git("add", "b")
    assert history.rollback().conflicts == []
    assert (repo.tip, repo.git("status", "--short"), changed(history)) == (start, "M  b", {})


def test_a_branch_is_not_moved_under_another_worktree_or_a_running_command(history, repo, tmp_path):
    with attempt(history):
        repo.git("branch", "topic")
        repo.git("branch", "busy")
    repo.git("worktree", "add", tmp_path / "linked", "topic")
    write(repo.path, {".git/refs/heads/busy.lock": ""})
    conflicts = history.rollback(overwrite_conflicts=True).conflicts
    assert conflicts == [".git/refs/heads/busy", ".git/refs/heads/topic"]


def test_objects_that_the_user_pruned_come_back_with_their_branch(history, repo):
    repo.commit({"a": "second\n"})
    before = repo.state
    with attempt(history):
        repo.git("reset", "--hard", "HEAD~")
    repo.forget_and_prune()
    history.rollback()
    assert repo.state == before
    repo.assert_sound()


@pytest.mark.parametrize("victim", [".git", ".git/objects", ".git/refs", ".git/HEAD", "and starts anew"])
def test_a_wrecked_repository_is_mended(history, repo, upstream, victim):
    repo.stash({"a": "user\n"})
    before = repo.state, repo.stashes
    with attempt(history):
        path = repo.path / (victim if victim.startswith(".git") else ".git")
        shutil.rmtree(path) if path.is_dir() else path.unlink()
        if victim == "and starts anew":
            Checkout.new(repo.path, "-b", "other")
    assert history.rollback().conflicts == []
    assert ((repo.state, repo.stashes), changed(history)) == (before, {})
    repo.assert_sound()


@pytest.mark.parametrize("used", [False, True])
def test_a_repository_that_the_task_made_goes_unless_someone_used_it(history, folder, used):
    with attempt(history):
        repo = Checkout.new(folder)
    mine = used and repo.commit({"mine": "user\n"})
    plan = history.rollback(overwrite_conflicts=True)
    if used:
        assert (plan.conflicts, repo.tip) == ([".git"], mine)
    else:
        assert contents(folder) == {}


def test_a_submodule_is_undone_like_its_parent(history, repo, tmp_path):
    repo.git("submodule", "add", Checkout.new(tmp_path / "library").path, "vendor/library")
    repo.git("commit", "-m", "Add the library")
    inner = Checkout(repo.path / "vendor/library")
    start = inner.tip
    with attempt(history):
        tasks = inner.commit({"a": "task\n"})
        repo.git("commit", "-am", "Move the library")
    inner.git("branch", "mine")
    assert history.rollback().conflicts == []
    assert (inner.tip, inner.refs["refs/heads/mine"], repo.git("status", "--short")) == (start, tasks, "")
    assert changed(history) == {}
    inner.assert_sound()


def test_others_checkouts_inside_the_folder_are_in_doubt(history, repo):
    nested = repo.worktree(repo.path / ".worktrees/mine")
    repo.git("clone", "--bare", "--template=", ".", "backup.git")
    with attempt(history):
        write(repo.path, {"a": "task\n"})
        mine = nested.commit({"b": "user\n", "new": "user\n"})
        nested.git("push", repo.path / "backup.git", "mine")
    assert changed(history) == {"a": "modified"}
    assert ".worktrees/mine/b" in history.rollback().caveats.uncertain
    assert (nested.tip, nested.git("status", "--short")) == (mine, "")
    assert Checkout(repo.path / "backup.git").git("show", "mine:new") == "user"


@pytest.mark.parametrize("place", ["subfolder", "linked worktree"])
def test_a_repository_outside_the_folder_is_untouched_and_its_commit_is_told(root, repo, tmp_path, place):
    repo.commit({"package/a": "old\n"})
    here = Checkout(repo.path / "package") if place == "subfolder" else repo.worktree(tmp_path / "linked")
    quiet = History(root, here.path, "quiet")
    with attempt(quiet):
        repo.commit({"b": "user\n"})
    assert not quiet.rollback().partial

    history = History(root, here.path, "run")
    with attempt(history):
        here.commit({"a": "task\n"})
    repository = contents(repo.path / ".git")
    plan = history.rollback()
    assert (plan.partial, plan.caveats.uncertain) == (True, ["../.git" if place == "subfolder" else ".git"])
    assert (texts(here.path)["a"], contents(repo.path / ".git")) == ("old\n", repository)


@pytest.mark.parametrize("kind", ["sha256", "split index"])
def test_an_index_that_libgit2_cannot_read_goes_back_whole(history, folder, monkeypatch, kind):
    repo = Checkout.new(folder, *["--object-format=sha256"] * (kind == "sha256"))
    if kind == "split index":
        repo.git("update-index", "--split-index")
    before = repo.state
    with attempt(history):
        repo.commit({"a": "task\n"})
        repo.git("gc")
    with monkeypatch.context() as without_git:
        without_git.setenv("PATH", "")
        assert history.rollback().conflicts == []
    assert repo.state == before
    repo.assert_sound()


@pytest.mark.parametrize("count", range(0, 14, 2))
def test_an_interrupted_rollback_of_a_repository_is_finished(history, repo, monkeypatch, count):
    before = repo.state
    with attempt(history):
        repo.git("checkout", "-b", "topic")
        repo.commit({"a": "task\n"})
        repo.git("branch", "-D", "main")
    assert killed_at(count, monkeypatch, history.rollback)
    assert history.rollback().conflicts == []
    assert (repo.state, changed(history)) == (before, {})


def test_pruning_other_runs_keeps_what_a_rollback_built(history, root, repo):
    History(root, repo.path, "other").take("start")
    with attempt(history):
        tasks = repo.commit({"a": "task\n"})
    undo = history.rollback().undo
    forget(root, ["other"])
    history.rollback(undo)
    assert repo.tip == tasks


def test_a_commit_in_a_reftable_repository_is_kept_for_that_reason(history, repo, folder):
    # Older versions of git cannot make one, so its table is written here.
    write(folder, {".git/reftable/tables.list": "first.ref"})
    with attempt(history):
        write(folder, {"new": "task", ".git/reftable/tables.list": "second.ref"})
        repo.git("add", "new")
    assert "reftable format" in why_not_undone(history.plan_rollback().to_json())
