"""Nothing lands or is published but what was shown, and nothing that is known to break the base."""

import json

import pytest

from nightshift_desktop.errors import WrongState
from nightshift_desktop.review.decision_words import landable, together_in_words
from nightshift_desktop.review.decisions import NeedsForce
from tests.support.repositories import commit, files_changed, git, new_repository, subjects, write

NOT_BOTH = "! test -f tea.txt -a -f coffee.txt"


def pushed_files(remote):
    return set(git(remote, "log", "--all", "--format=", "--name-only").split())


@pytest.mark.parametrize("delivery", ["branch", "in-place"])
def test_a_dry_run_changes_nothing_and_lists_what_then_happens(project, bench, delivery):
    task_id = bench.run("New", {"new.txt": "", "other.txt": "edited"}, delivery=delivery)
    for method in ("accept_each", "undo", "discard_each"):
        before = (
            git(project.root, "show-ref"),
            git(project.root, "status", "-s"),
            bench.task(task_id)["review"],
        )
        listed = bench.decide(method, [task_id], dry_run=True)
        after = (
            git(project.root, "show-ref"),
            git(project.root, "status", "-s"),
            bench.task(task_id)["review"],
        )
        assert after == before
        assert bench.decide(method, [task_id]) == listed
    assert sorted(listed[0]["files"]) == ["new.txt", "other.txt"]


@pytest.mark.slow
def test_accepting_all_lands_only_what_was_shown(project, bench):
    shown = bench.run("Shown", {"a": ""})
    bench.run("Ended since", {"b": ""})
    assert [one["id"] for one in bench.decide("accept_all", str(project.root), only=[shown])] == [shown]


@pytest.mark.slow
def test_accepting_all_leaves_what_is_published_or_has_unsent_comments(project, bench, remote, home):
    published, commented, plain = (bench.run(name, {name: ""}) for name in "abc")
    bench.decide("pr", published, yes=True)
    home.drafts.write_text(json.dumps({commented: ["Use tabs", []]}))

    reasons = {one["id"]: one["reason"] for one in bench.decide("accept_all", str(project.root))}

    assert reasons[plain] is None
    assert "pull request" in reasons[published]
    assert "unsent" in reasons[commented]
    assert subjects(project.root, "main") == ["Start", "c"]
    assert bench.decide("accept", published)[0]["ok"]


@pytest.mark.slow
@pytest.mark.parametrize("order", [("tea", "coffee"), ("coffee", "tea")])
def test_of_two_that_fail_together_the_second_needs_force(project, bench, order):
    tasks = {"tea": bench.run("tea", {"tea.txt": ""}, check=[NOT_BOTH])}
    tasks["coffee"] = bench.run("coffee", {"coffee.txt": ""})
    bench.decide("together", wait=True)
    first, second = (tasks[name] for name in order)
    bench.decide("accept", first)
    commit(project.root, {"unrelated": ""})

    with pytest.raises(NeedsForce, match="--force"):
        bench.decide("accept", second)
    assert not any(one["ok"] for one in bench.decide("accept_all", str(project.root)))
    assert bench.decide("accept", second, force=True)[0]["commit"]


@pytest.mark.slow
def test_a_task_that_fails_its_own_check_needs_force_unless_that_failed_before(bench):
    with pytest.raises(NeedsForce):
        bench.decide("accept", bench.run("Breaks", {"a": ""}, check=["test ! -f a"]))
    [landed] = bench.decide("accept", bench.run("Half a fix", {"b": ""}, check=["false"]))
    assert "checks failed" in landed["warning"]


@pytest.mark.slow
def test_the_joint_check_says_only_what_it_knows(project, bench):
    tea, _, milk = (
        bench.run(name, {f"{name}.txt": ""}, check=[NOT_BOTH]) for name in ("tea", "coffee", "milk")
    )
    [joint] = bench.decide("together", wait=True)
    assert together_in_words(joint)[0] == "2 merge cleanly and pass together. 1 fails a check once merged."
    assert landable(joint) == [tea, milk]

    commit(project.root, {"moved": ""})
    [joint] = bench.ask("morning")["together"]
    assert together_in_words(joint)[0].startswith("The joint check has not run")
    assert landable(joint) == []


@pytest.mark.parametrize("needs", ["the same lines", "a check"])
def test_the_users_uncommitted_edits_never_land(project, bench, remote, needs):
    write(project.root, {"other.txt": "needed\n", "diary.txt": "private"})
    work = {"other.txt": "needed\nand more\n"} if needs == "the same lines" else {"new.txt": ""}
    task_id = bench.run("Work", work, withChanges=True, check=["grep -q needed other.txt"])
    git(project.root, "stash", "-qu")

    with pytest.raises(WrongState, match="edits that you have not committed"):
        bench.decide("accept", task_id)
    assert not any(one["ok"] for one in bench.decide("accept_all", str(project.root)))

    commit(project.root, {"other.txt": "needed\n"}, "Needed")
    bench.decide("pr", task_id, yes=True)
    bench.decide("accept", task_id)
    assert subjects(project.root, "main") == ["Start", "Needed", "Work"]
    assert files_changed(project.root, "main~", "main") == list(work)
    assert "diary.txt" not in pushed_files(remote)


def test_nor_do_edits_that_went_along_with_a_reply(project, bench):
    task_id = bench.run("Work", {"new.txt": ""}, withChanges=True)
    write(project.root, {"other.txt": "needed\n", "diary.txt": "private"})
    bench.ask("reply", task_id, "More")
    bench.play(task_id, {"other.txt": "needed\nand more\n"})
    commit(project.root, {"other.txt": "needed\n"}, "Needed")
    assert bench.decide("accept", task_id)[0]["files"] == ["new.txt", "other.txt"]


@pytest.mark.slow
@pytest.mark.parametrize("parent_lands", [False, True])
def test_a_file_left_out_of_a_parent_is_in_no_pushed_commit(project, bench, remote, parent_lands):
    parent = bench.run("Parent", {"a": "", "secret.txt": ""})
    child = bench.run("Child", {"b": ""}, after=[parent])
    bench.decide("leave_out", parent, ["secret.txt"])
    if parent_lands:
        bench.decide("accept", parent)
    assert bench.decide("pr", child, yes=True)["files"] == ["a", "b"]

    commit(project.root, {"mine.txt": ""})
    bench.ask("reply", child, "More")
    bench.play(child, {"c": ""})
    assert "c" in bench.decide("pr", child, yes=True)["files"]
    assert "secret.txt" not in pushed_files(remote)


def test_a_pull_request_lists_every_file_that_goes(project, bench, remote):
    commit(project.root, {"mine.txt": "", "gone.txt": ""})
    commit(project.root, {"gone.txt": None})
    assert bench.decide("pr", bench.run("New", {"a": ""}))["files"] == ["a", "gone.txt", "mine.txt"]


def test_nothing_is_pushed_that_came_after_the_preview(bench, remote):
    task_id = bench.run("New", {"a": "", "b": ""})
    bench.decide("leave_out", task_id, ["b"])
    shown = bench.decide("pr", task_id)
    assert bench.decide("pr", task_id)["fingerprint"] == shown["fingerprint"]
    bench.decide("leave_out", task_id, [])
    with pytest.raises(WrongState, match="has changed since"):
        bench.decide("pr", task_id, yes=True, fingerprint=shown["fingerprint"])
    assert "a" not in pushed_files(remote)


@pytest.mark.parametrize(
    "page",
    [
        "https://code.example.org/g/r/-/merge_requests/new?merge_request%5Bsource_branch%5D=n",
        "https://stash.example.org/projects/P/repos/r/pull-requests?create&sourceBranch=refs/heads/n",
        "https://stash.example.org/projects/P/repos/r/compare/commits?sourceBranch=refs/heads/n",
        "https://tfs.example.org/c/p/_git/r/pullrequestcreate?sourceRef=n",
    ],
)
def test_the_page_is_the_one_that_the_push_printed(bench, remote, page):
    said = f"Welcome. See https://example.org/help\nCreate a request:\n  {page}"
    write(remote, {"hooks/post-receive": f"#!/bin/sh\necho '{said}'\n"})
    (remote / "hooks/post-receive").chmod(0o755)
    published = bench.decide("pr", bench.run("New", {"a": ""}), yes=True)
    assert (published["url"], published["problem"]) == (page, None)


@pytest.mark.slow
def test_work_in_a_submodule_is_shown_and_is_never_proven(bench, tmp_path):
    git(bench.folder, "submodule", "add", new_repository(tmp_path / "lib", {"test.sh": "false\n"}), "lib")
    git(bench.folder, "commit", "-qm", "Add a library")
    task_id = bench.run("Skip the test", {"lib/test.sh": "true\n"}, check=["cd lib && sh test.sh"])

    assert bench.task(task_id)["evidence"]["level"] == "passed"
    assert "+++ b/lib/test.sh\n@@ -1 +1 @@\n-false\n+true" in bench.ask("diff", task_id)["patch"]
    assert "git submodule update" in bench.decide("accept", task_id)[0]["warning"]


@pytest.mark.slow
@pytest.mark.parametrize("secret", ["ghp_" + "a1B2c3" * 6, "from-the-env-file"])
def test_a_secret_that_a_reply_removed_is_neither_pushed_nor_merged(bench, remote, secret):
    write(bench.folder, {".env": "API_KEY=from-the-env-file", ".worktreeinclude": ".env"})
    parent = bench.run("Log in", {"other.txt": secret})
    bench.ask("reply", parent, "Read it from the environment")
    bench.play(parent, {"other.txt": "getenv"})
    child = bench.run("Log out", {"new": ""}, after=[parent])
    assert "squashed" in bench.task(parent)["warnings"][-1]

    bench.decide("pr", child, True)
    bench.decide("accept", child)

    assert subjects(bench.folder, "main") == ["Start", "Log in", "Log out"]
    assert secret not in git(bench.folder, "log", "--patch", "main") + git(remote, "log", "--patch", "--all")


@pytest.mark.slow
def test_a_childs_tick_does_not_cover_a_parent_that_has_changed(bench, remote):
    parent = bench.run("Parent", {"needed": "", "other": ""})
    child = bench.run("Child", {"new": ""}, after=[parent], check=["test -f needed"])
    bench.ask("reply", parent, "Delete it")
    bench.play(parent, {"needed": None})

    assert "They ran on an earlier version" in bench.decide("pr", child)["body"]
    with pytest.raises(WrongState, match="--force"):
        bench.decide("accept", child)


@pytest.mark.slow
def test_an_update_keeps_the_commit_to_which_the_base_moved_a_submodule(bench, tmp_path):
    library = new_repository(tmp_path / "lib", {"version": "1"})
    git(bench.folder, "submodule", "add", library, "lib")
    git(bench.folder, "commit", "-qm", "Add a library")
    task_id = bench.run("Task", {"new": ""})
    commit(library, {"version": "2"})
    git(bench.folder / "lib", "pull", "-q")
    git(bench.folder, "commit", "-qam", "Upgrade the library")

    def downgrade(folder):
        git(folder / "lib", "reset", "-q", "--hard", "HEAD^")
        return {}

    bench.decide("update", task_id)
    assert "change to lib" in bench.task(bench.play(task_id, downgrade))["warnings"][-1]
    bench.decide("update", task_id)
    assert bench.task(bench.play(task_id, {}))["update"]
    assert bench.decide("accept", task_id)[0]["files"] == ["new"]


@pytest.mark.slow
def test_a_task_with_no_check_that_adds_a_secret_needs_a_look_until_the_file_is_left_out(bench, remote):
    task_id = bench.run("Log in", {"key.txt": "ghp_" + "a1B2c3" * 6, "new": ""})
    evidence = bench.task(task_id)["evidence"]
    assert evidence["level"] == "doubtful"
    assert evidence["findings"][0]["paths"] == ["key.txt"]
    assert bench.decide("accept_all", str(bench.folder)) == []
    assert "a key or a token" in bench.decide("pr", task_id)["body"]

    bench.decide("leave_out", task_id, ["key.txt"])

    assert bench.task(task_id)["evidence"] is None
    assert bench.decide("accept_all", str(bench.folder))[0]["ok"]
