import os
import shutil

import pytest

from nightshift_desktop.contract.file import find_contract, with_flags
from nightshift_desktop.contract.saving import make_branches_the_default
from nightshift_desktop.errors import BadInput, NightshiftError
from nightshift_desktop.git.program import GitError, failure
from nightshift_desktop.git.repository import Repository
from nightshift_desktop.workspaces.branch import warnings as survey
from tests.support.repositories import commit, git, new_repository, write


def refusal(action):
    with pytest.raises(NightshiftError) as caught:
        action()
    assert caught.value.remedy
    return str(caught.value)


def test_git_is_missing_or_too_old(project, tmp_path):
    assert "not installed" in refusal(lambda: Repository.find(project.root, {"PATH": str(tmp_path)}))
    write(tmp_path, {"git": "#!/bin/sh\necho git version 2.34.1\n"})
    (tmp_path / "git").chmod(0o755)
    assert "2.34 is too old" in refusal(lambda: Repository.find(project.root, {"PATH": str(tmp_path)}))


def test_a_folder_that_cannot_have_a_branch(project, tmp_path):
    assert "git init" in refusal(lambda: Repository.find(tmp_path, os.environ))
    assert "git init" in refusal(lambda: Repository.find(project.root / ".git", os.environ))
    empty = new_repository(tmp_path / "empty", {})
    assert "no commit yet" in refusal(Repository.find(empty, os.environ).choose_base)
    write(project.root, {"new/file": ""})
    assert "Commit the folder" in refusal(lambda: survey.require_subfolder(project.repository, "main", "new"))


@pytest.mark.parametrize("base", ["nope", "--all", "main~1", "v1", "main^{tree}"])
def test_the_base_is_a_local_branch(project, base):
    git(project.root, "tag", "v1")
    with pytest.raises(BadInput, match="no local branch"):
        project.repository.choose_base(base)


def test_a_detached_head_or_a_rebase_needs_a_base(project):
    git(project.root, "switch", "-qc", "side")
    commit(project.root, project.edited(n1="side"))
    git(project.root, "switch", "-q", "--detach", "main")
    assert "detached" in refusal(project.repository.choose_base)
    commit(project.root, project.edited(n1="detached"))
    git(project.root, "rebase", "side", check=False)
    assert "git rebase --abort" in refusal(project.repository.choose_base)
    assert project.repository.choose_base("main") == "main"


def test_a_base_or_a_repository_that_has_gone(project, tmp_path):
    git(project.root, "branch", "-m", "trunk")
    assert '"main" is no longer' in refusal(lambda: project.repository.base_tip("main"))
    shutil.move(project.root, tmp_path / "elsewhere")
    new_repository(tmp_path, {"outer": ""})
    project.root.mkdir()
    assert "Move it back" in refusal(lambda: Repository.at(project.root, os.environ))


def test_the_users_variables_do_not_point_git_elsewhere(project, tmp_path, monkeypatch):
    other = new_repository(tmp_path / "other", {"file": ""})
    monkeypatch.setenv("GIT_DIR", str(other / ".git"))
    monkeypatch.setenv("GIT_INDEX_FILE", str(other / ".git/index"))
    project.task("a", {"new": ""})
    assert git(other, "for-each-ref", "--format=%(refname)") == "refs/heads/main"
    assert git(other, "status", "--porcelain") == ""
    assert "GIT_DIR" not in project.copy("b").variables(os.environ)


def test_git_is_ended_at_its_time_limit(project):
    slow = project.repository.git.with_settings("alias.slow=!sleep 60")
    with pytest.raises(GitError, match="did not finish"):
        slow.run("slow", limit_s=0.1)


def test_failures_name_a_full_disk_and_no_password():
    assert failure("git add", b"fatal: write error: No space left on device").cause == "The disk is full."
    assert "hunter2" not in str(failure("git push", b"fatal: 'https://me:hunter2@example.org/x' failed"))


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("Fix the parser's CRLF bug!", "fix-the-parsers-crlf-bug"),
        ("修复 登录页", "修复-登录页"),
        ("../..@{ ~ .lock", "lock"),
        ("हिंदी में लिखें", "हिंदी-में-लिखें"),
        ("🎉", "task"),
        ("✔️ Done", "done"),
        ("NUL", "nul-task"),
        (
            "Update every dependency that has a newer minor version",
            "update-every-dependency-that-has-a-newer",
        ),
        ("taken", "taken-3"),
    ],
)
def test_branch_names_are_readable_valid_and_new(project, title, name):
    git(project.root, "branch", "nightshift/taken")
    assert project.repository.branch_name(title, ["nightshift/Taken-2"]) == f"nightshift/{name}"
    git(project.root, "branch", f"nightshift/{name}")


def test_a_branch_called_nightshift_is_no_obstacle(project):
    git(project.root, "branch", "nightshift")
    assert project.repository.branch_name("Tidy") == "nightshift-tidy"


def test_the_user_is_told_what_a_copy_lacks_or_shares(project, tmp_path):
    assert survey.warnings(project.repository, "main") == []
    commit(project.root, {"pyproject.toml": ""})
    write(project.root, {"other.txt": "edited", ".env": "A=1", "node_modules/x/index.js": ""})
    (project.root / "node_modules/linked").symlink_to(tmp_path)
    said = survey.warnings(
        project.repository,
        "main",
        commands=[f"cd '{project.root}' && make"],
        variables={"VIRTUAL_ENV": str(tmp_path / "shared")},
    )
    expected = [
        "left out: other.txt.",
        "no .env",
        "node_modules/linked",
        "shares it",
        "contains the path of your checkout",
    ]
    assert [words in line for words, line in zip(expected, said, strict=True)] == [True] * 5


@pytest.mark.parametrize("mode", ["in-place", "In place", "in_place"])
def test_the_contracts_delivery_table(folder, mode):
    write(folder, {"nightshift.toml": f'[delivery]\nmode = "{mode}"\nsetup = "npm ci"\ncopy = ".env"\n'})
    terms = with_flags(find_contract(folder)).delivery
    assert (terms.mode, terms.setup, terms.brought) == ("in-place", "npm ci", (".env",))


def test_branches_become_the_default_of_a_contract_that_is_there(project):
    write(project.root, {"nightshift.toml": '# Ours\n[Delivery]\nMode = "in-place"\n[budget]\ncost = 5\n'})
    make_branches_the_default(project.root / "nightshift.toml")
    assert find_contract(project.root).delivery.mode == "branch"
    assert find_contract(project.root).budget.cost == 5
    assert (project.root / "nightshift.toml").read_text().startswith("# Ours\n")
