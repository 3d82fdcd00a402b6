from dataclasses import replace

import pytest

from nightshift_desktop.errors import WrongState
from nightshift_desktop.git.commits import Conflict
from nightshift_desktop.git.merging import Clash, is_merged, merge_in_order, start_of
from nightshift_desktop.git.program import GitError
from nightshift_desktop.review.landing import carry_out, plan, recover
from tests.support.repositories import checkout_state, commit, git, subjects, write


def accept(project, *works, squash=False):
    landing = plan(project.repository, "main", works, squash)
    carry_out(project.repository, landing)
    return landing


def program(path, script):
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    return path


@pytest.mark.parametrize("checked_out", ["here", "in a linked worktree", "nowhere"])
def test_work_lands_in_one_line(project, tmp_path, checked_out):
    first = project.task("a", project.edited(n1="a"))
    second = project.task("b", project.edited(n20="b"))
    old = commit(project.root, {"user.txt": ""}, "By the user")
    place = project.root
    if checked_out != "here":
        git(project.root, "switch", "-qc", "side")
    if checked_out == "in a linked worktree":
        place = tmp_path / "linked"
        git(project.root, "worktree", "add", "-q", place, "main")
    write(place, {"other.txt": "edited", "staged.txt": ""})
    git(place, "add", "staged.txt")
    landing = accept(project, first, second)
    assert subjects(place, "main") == ["Start", "By the user", "Task a", "Task b"]
    assert git(place, "status", "--porcelain") == " M other.txt\nA  staged.txt"
    has_both = (place / "notes.txt").read_text() == project.edited(n1="a", n20="b")["notes.txt"]
    assert has_both == (checked_out != "nowhere")
    assert landing.old == old
    assert (place / "other.txt").read_text() == "edited"


def test_commits_keep_their_names_unless_they_are_squashed(project):
    copy = project.copy()
    commit(copy.root, {"one": ""}, "One")
    commit(copy.root, {"two": ""}, "Two")
    work = project.finish(copy)
    assert plan(project.repository, "main", [work]).new == work.tip
    accept(project, work, squash=True)
    assert git(project.root, "log", "--format=%B", f"{work.start}..main") == "Task a\n\n* One\n* Two"


def test_a_parents_commits_land_once(project):
    parent = project.task("a", project.edited(n1="parent"))
    child = project.task("b", project.edited(n1="child"), floor=parent.tip)
    accept(project, parent, squash=True)
    commit(project.root, {"user.txt": ""}, "By the user")
    accept(project, child)
    assert subjects(project.root, "main") == ["Start", "Task a", "By the user", "Task b"]


def test_a_commit_that_the_user_dropped_does_not_come_back(project):
    commit(project.root, {"regret.txt": ""}, "Regretted")
    work = project.task("a", {"new.txt": ""})
    git(project.root, "reset", "-q", "--hard", "HEAD~")
    accept(project, work)
    assert subjects(project.root, "main") == ["Start", "Task a"]
    assert not (project.root / "regret.txt").exists()


@pytest.mark.parametrize(
    "edit",
    [
        {"notes.txt": "mine"},
        {"notes.txt": None},
        {"new/file.txt": "mine"},
        {".env": "mine"},
        {"new": "a file"},
    ],
)
def test_an_uncommitted_edit_is_never_touched(project, edit):
    copy = project.copy()
    write(copy.root, {**project.edited(n1="task"), "new/file.txt": "task", ".env": "task", ".gitignore": ""})
    work = project.finish(copy)
    git(project.root, "config", "merge.autoStash", "true")
    write(project.root, edit)
    before = checkout_state(project.root) | {".git/index": git(project.root, "ls-files", "--stage")}
    with pytest.raises((WrongState, GitError), match=next(iter(edit))):
        accept(project, work)
    assert checkout_state(project.root) | {".git/index": git(project.root, "ls-files", "--stage")} == before
    assert subjects(project.root, "main") == ["Start"]


def test_a_conflict_changes_nothing(project):
    fine = project.task("a", {"new.txt": ""})
    clashing = project.task("b", project.edited(n1="task"))
    commit(project.root, project.edited(n1="user"))
    before = checkout_state(project.root)
    with pytest.raises(Conflict, match=r"conflicts in notes\.txt"):
        accept(project, fine, clashing)
    assert checkout_state(project.root) == before


def test_a_base_that_is_being_rebased_is_left_alone(project):
    work = project.task("a", {"new.txt": ""})
    other = project.task("b", project.edited(n1="side"))
    commit(project.root, project.edited(n1="user"))
    git(project.root, "rebase", other.tip, check=False)
    with pytest.raises(WrongState, match="A rebase is in progress"):
        accept(project, work)


def test_commits_are_signed_if_the_user_signs(project, tmp_path):
    work = project.task("a", {"new.txt": ""})
    git(project.root, "config", "commit.gpgsign", "true")
    git(project.root, "config", "gpg.program", program(tmp_path / "gpg", "exit 2"))
    with pytest.raises(WrongState, match="could not be signed"):
        accept(project, work)
    signature = "-----BEGIN PGP SIGNATURE-----\\nx\\n-----END PGP SIGNATURE-----\\n"
    program(
        tmp_path / "gpg", f"cat >/dev/null; printf '\\n[GNUPG:] SIG_CREATED ' >&2; printf -- '{signature}'"
    )
    accept(project, work)
    assert "gpgsig -----BEGIN" in git(project.root, "cat-file", "commit", "main")


@pytest.mark.parametrize("ending", ["kill -9 $PPID", "exit 1"])
def test_a_git_that_stops_half_way_leaves_no_trace(project, tmp_path, ending):
    """A filter stops git as it writes m.txt: after a.txt, and before z.txt."""
    commit(project.root, {"a.txt": "old", "m.txt": "old", "z.txt": "old"})
    work = project.task(
        "a", {"a.txt": "new", "b/new.txt": "new", "m.txt": "new", "z.txt": "new", "other.txt": None}
    )
    trigger = tmp_path / "armed"
    trigger.touch()
    git(
        project.root,
        "config",
        "filter.stop.smudge",
        f"if rm '{trigger}' 2>/dev/null; then {ending}; else cat; fi",
    )
    git(project.root, "config", "filter.stop.clean", "cat")
    git(project.root, "config", "filter.stop.required", "true")
    write(project.root, {".git/info/attributes": "m.txt filter=stop\n", "notes.txt": "mine"})
    landing = plan(project.repository, "main", [work])
    with pytest.raises(GitError):
        carry_out(project.repository, landing)
    assert git(project.root, "status", "--porcelain") == " M notes.txt"
    assert not recover(project.repository, landing)
    accept(project, work)
    assert recover(project.repository, landing)


def test_recovery_keeps_what_the_user_wrote_after_the_crash(project):
    work = project.task("a", {**project.edited(n1="task"), "other.txt": "task", "new.txt": "task"})
    landing = plan(project.repository, "main", [work])
    git(project.root, "read-tree", "-m", "-u", landing.old, landing.new)
    write(project.root, {"other.txt": "the user's, since", ".git/HEAD.lock": ""})
    assert not recover(project.repository, landing)
    assert git(project.root, "status", "--porcelain") == " M other.txt"
    assert (project.root / "other.txt").read_text() == "the user's, since"
    assert not (project.root / ".git/HEAD.lock").exists()


@pytest.mark.slow
def test_the_joint_merge_says_who_conflicts_with_whom(project):
    works = [
        project.task("a", project.edited(n1="a")),
        project.task("b", {"new.txt": ""}),
        project.task("c", project.edited(n1="c")),
        project.task("d", {"other.txt": "d"}),
    ]
    works.append(project.task("e", {"child.txt": ""}, floor=works[2].tip))
    base = commit(project.root, {"other.txt": "user"})
    joint = merge_in_order(project.repository, base, works, {"e": ["c"]})
    assert list(joint.commits) == ["a", "b"]
    assert joint.clashes == [Clash("c", ["a"], ["notes.txt"]), Clash("d", [], ["other.txt"])]
    accept(project, *works[:2])
    assert git(project.root, "diff", "main", joint.commits["b"]) == ""


@pytest.mark.parametrize("by_hand", ["merge --no-edit", "cherry-pick", "merge --squash"])
def test_a_merge_by_hand_is_noticed(project, by_hand):
    work = project.task("a", project.edited(n1="task"))
    assert not is_merged(project.repository, work, work.start)
    assert not is_merged(project.repository, work, commit(project.root, {"user.txt": ""}))
    git(project.root, *by_hand.split(), work.tip)
    git(project.root, "commit", "-qm", "Squashed", check=False)
    assert is_merged(project.repository, work, git(project.root, "rev-parse", "main"))
    assert is_merged(project.repository, work, commit(project.root, project.edited(n1="again")))


@pytest.mark.parametrize("by_hand", ["merge --no-edit", "rebase"])
def test_a_branch_that_the_user_brought_up_to_date_starts_later(project, by_hand):
    work = project.task("a", {"new.txt": ""})
    base = commit(project.root, {"user.txt": ""})
    assert start_of(project.repository, work, base) == work.start
    git(project.root, "switch", "-q", "nightshift/a")
    git(project.root, *by_hand.split(), "main")
    assert (
        start_of(project.repository, replace(work, tip=git(project.root, "rev-parse", "HEAD")), base) == base
    )
