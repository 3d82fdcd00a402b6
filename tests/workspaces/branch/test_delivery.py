import shutil

import pytest

from nightshift_desktop.git.changes import FileChange, changed_files, patch
from nightshift_desktop.git.commits import Work, without_paths
from nightshift_desktop.review.landing import carry_out, plan
from nightshift_desktop.workspaces.branch.committing import (
    commit_work,
    deliver,
    start_update,
    still_marked,
    tree_now,
    without_carried,
)
from tests.support.repositories import (
    checkout_state,
    commit,
    files_changed,
    git,
    new_repository,
    subjects,
    write,
)


def test_the_agents_commits_are_kept_and_the_rest_is_committed_as_the_user(project):
    copy = project.copy()
    commit(copy.root, {"one.py": ""}, "By the agent")
    write(copy.root, {"two.py": "", "other.txt": None})
    work = project.finish(copy)
    assert subjects(project.root, "main..nightshift/a") == ["By the agent", "Task a"]
    assert set(git(project.root, "log", "--format=%an <%ae>", work.tip).split("\n")) == {
        "The User <user@example.org>"
    }
    assert project.finish(copy) == work


def test_hooks_signing_and_a_missing_identity_lose_nothing(project, private_home):
    hooks = private_home / "hooks"
    for name in ("pre-commit", "commit-msg", "reference-transaction", "post-checkout"):
        write(hooks, {name: "#!/bin/sh\nexit 1\n"})
        (hooks / name).chmod(0o755)
    git(project.root, "config", "--remove-section", "user")
    settings = f"[core]\nhooksPath={hooks}\n[commit]\ngpgsign=true\n[gpg]\nprogram=false\n"
    write(private_home, {".gitconfig": settings + "[user]\nuseConfigOnly=true\n"})
    copy = project.copy()
    commit(copy.root, {"one.py": ""}, "By the agent")
    write(copy.root, {"two.py": ""})
    assert files_changed(project.root, "main", project.finish(copy).tip) == ["one.py", "two.py"]


@pytest.mark.parametrize("mess", ["amend", "detach", "orphan", "lock", "no .git", "nested"])
def test_whatever_the_agent_does_to_git_its_files_are_delivered(project, mess):
    copy = project.copy()
    write(copy.root, {"app/new.py": "work"})
    match mess:
        case "amend":
            git(copy.root, "commit", "-q", "--amend", "-m", "Rewritten")
        case "detach":
            git(copy.root, "switch", "-q", "--detach")
        case "orphan":
            git(copy.root, "checkout", "-q", "--orphan", "fresh")
        case "lock":
            write(copy.root, {".git/index.lock": ""})
        case "no .git":
            shutil.rmtree(copy.root / ".git")
        case "nested":
            git(copy.root / "app", "init", "-q")
    work = project.finish(copy)
    assert subjects(project.root, work.tip) == ["Start", "Task a"]
    assert files_changed(project.root, "main", work.tip) == ["app/new.py"]


def test_a_nested_repository_that_the_agent_added_is_delivered_as_files(project):
    copy = project.copy()
    new_repository(copy.root / "app", {"new.py": ""})
    git(copy.root, "add", "--all")
    git(copy.root, "commit", "-qm", "Generate the app")
    assert files_changed(project.root, "main", project.finish(copy).tip) == ["app/new.py"]


def test_what_a_branch_cannot_hold_is_named(project):
    copy = project.copy()
    assert commit_work(copy, "Task").stranded == []
    write(copy.root, {"other.txt": "set aside"})
    git(copy.root, "stash")
    assert commit_work(copy, "Task").stranded == ["stash"]


@pytest.mark.slow
def test_the_history_of_a_nested_repository_is_named(project):
    copy = project.copy()
    new_repository(copy.root / "generated", {"a": ""})
    assert commit_work(copy, "Task").stranded == []
    commit(new_repository(copy.root / "tool", {"a": ""}), {"b": ""})
    [name] = commit_work(copy, "Task").stranded
    assert subjects(copy.root / name, "HEAD") == ["Start", "Edit"]


@pytest.mark.slow
def test_a_stash_in_a_submodule_is_named(project, tmp_path):
    git(project.root, "submodule", "add", new_repository(tmp_path / "library", {"a": ""}), "library")
    git(project.root, "commit", "-qm", "Add a library")
    copy = project.copy()
    write(copy.root, {"library/a": "set aside"})
    git(copy.root / "library", "stash")
    assert commit_work(copy, "Task").stranded == ["stash (library)"]


def test_uncommitted_edits_are_taken_along_and_rebased_out(project):
    write(project.root, {**project.edited(n1="mine"), "draft.py": "draft", "node_modules/x.js": ""})
    before = checkout_state(project.root)
    copy = project.copy(with_changes=True)
    assert files_changed(copy.root, "main", "HEAD") == ["draft.py", "notes.txt"]
    write(copy.root, project.edited(n1="mine", n20="task"))
    alone = without_carried(copy, commit_work(copy, "Task").commit, "Task")
    deliver(copy, alone, "nightshift/a", "Task")
    assert subjects(project.root, "main..nightshift/a") == ["Task"]
    assert (
        git(project.root, "show", "nightshift/a:notes.txt") + "\n" == project.edited(n20="task")["notes.txt"]
    )
    assert checkout_state(project.root) == before


@pytest.mark.slow
def test_edits_that_the_work_builds_on_stay_marked_and_land_once(project):
    write(project.root, project.edited(n1="mine"))
    copy = project.copy(with_changes=True)
    write(copy.root, project.edited(n1="mine, improved"))
    assert without_carried(copy, commit_work(copy, "Task a").commit, "Task a") is None
    work = project.finish(copy)
    assert subjects(project.root, f"main..{work.tip}")[0].startswith("WIP: uncommitted edits")
    git(project.root, "commit", "-qam", "Mine")
    carry_out(project.repository, plan(project.repository, "main", [work]))
    assert subjects(project.root, "main") == ["Start", "Mine", "Task a"]


@pytest.mark.parametrize(
    ("users_edit", "stays_checked_out", "branch"),
    [
        ({"n10": "user"}, False, "nightshift/a"),
        ({"n20": "user"}, False, "nightshift/a-2"),
        ({}, True, "nightshift/a-2"),
    ],
)
def test_a_reply_never_overwrites_the_users_commits(project, users_edit, stays_checked_out, branch):
    first = project.task("a", project.edited(n1="first"))
    copy = project.copy(floor=first.tip)
    git(project.root, "switch", "-q", "nightshift/a")
    users = commit(project.root, {**project.edited(n1="first", **users_edit), "user.txt": ""}, "By the user")
    if not stays_checked_out:
        git(project.root, "switch", "-q", "main")
    write(copy.root, project.edited(n1="first", n20="reply"))
    made = commit_work(copy, "Reply").commit
    delivered = deliver(copy, made, "nightshift/a", "Reply")
    assert delivered.branch == branch
    assert deliver(copy, made, "nightshift/a", "Reply") == delivered
    assert project.repository.git.is_ancestor(users, "nightshift/a")
    assert "reply" in git(project.root, "show", f"{branch}:notes.txt")
    assert git(project.root, "status", "--porcelain") == ""


def test_a_conflict_is_resolved_in_the_copy_and_lands_in_one_line(project):
    work = project.task("a", project.edited(n1="task"))
    base = commit(project.root, {**project.edited(n1="user"), "user.txt": ""}, "By the user")
    copy = project.copy(floor=work.tip)
    start, conflicts = start_update(copy, work.start, base)
    assert still_marked(copy.root, conflicts) == ["notes.txt"]
    write(copy.root, project.edited(n1="both"))
    assert still_marked(copy.root, conflicts) == []
    updated = Work("a", "Task a", start, project.finish(copy).tip)
    assert project.repository.git.is_ancestor(work.tip, updated.tip)
    assert files_changed(project.root, updated.start, updated.tip) == ["notes.txt"]
    carry_out(project.repository, plan(project.repository, "main", [updated]))
    assert subjects(project.root, "main") == ["Start", "By the user", "Task a"]
    assert (project.root / "notes.txt").read_text().startswith("both\n")


def test_a_file_that_is_left_out_is_in_no_commit(project):
    copy = project.copy()
    commit(copy.root, {"junk.txt": "junk"}, "Only junk")
    write(copy.root, {"good.py": "", "other.txt": None, "junk.txt": "more"})
    work = project.finish(copy)
    trimmed = without_paths(project.repository.as_user, work, {"junk.txt", "other.txt"})
    assert git(project.root, "log", "--format=%s", "--name-only", f"main..{trimmed.tip}").split() == [
        *("Task", "a", "good.py")
    ]


def test_a_diff_has_renames_and_counts(project):
    copy = project.copy()
    renamed = project.edited(n3="three")["notes.txt"]
    write(
        copy.root,
        {"notes.txt": None, "文档/a b.txt": renamed, "logo.png": b"\0\1", "other.txt": "\x1b[2J\nb\n"},
    )
    live = tree_now(copy)
    assert git(copy.root, "diff", "--cached") == ""
    work = project.finish(copy)
    assert live == git(project.root, "rev-parse", f"{work.tip}^{{tree}}")
    assert changed_files(project.repository.git, work.start, work.tip) == [
        FileChange("logo.png", "added", None, None, None),
        FileChange("other.txt", "modified", None, 2, 1),
        FileChange("文档/a b.txt", "renamed", "notes.txt", 1, 1),
    ]
    text = patch(project.repository.git, work.start, work.tip)
    assert "rename to 文档/a b.txt" in text
    assert "+␛[2J" in text
