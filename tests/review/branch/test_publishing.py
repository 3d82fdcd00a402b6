import os
import shutil

import pytest

from nightshift_desktop.errors import WrongState
from nightshift_desktop.git.repository import Repository
from nightshift_desktop.review.code_hosts import page_to_open
from nightshift_desktop.review.publishing import _head, open_pull_request, prepare, push
from tests.support.repositories import commit, git, write


def test_without_a_remote(project):
    with pytest.raises(WrongState, match="git remote add"):
        prepare(project.repository, "nightshift/a", "main", "main")


def test_the_users_unpushed_commits_are_shown_and_nothing_is_forced(project, remote):
    commit(project.root, {"private.txt": ""}, "Not pushed yet")
    work = project.task("a", {"new.txt": ""})
    publication = prepare(project.repository, "nightshift/a", "main", work.tip)
    assert [one.subject for one in publication.commits] == ["Not pushed yet", "Task a"]
    push(project.repository, publication)
    other = project.task("b", {"else.txt": ""})
    with pytest.raises(WrongState, match="never pushes by force"):
        push(project.repository, prepare(project.repository, "nightshift/a", "main", other.tip))
    assert git(remote, "rev-parse", "nightshift/a") == work.tip


def test_gh_opens_a_draft(project, remote, tmp_path):
    programs = tmp_path / "bin"
    programs.mkdir()
    (programs / "git").symlink_to(shutil.which("git"))
    repository = Repository.find(project.root, {**os.environ, "PATH": str(programs)})
    publication = prepare(repository, "nightshift/a", "main", project.task("a", {"new.txt": ""}).tip)
    assert not open_pull_request(repository, publication, "Title", "Body").opened

    record = f'{{ printf "%s\\n" "$@"; /bin/cat; }} > "{tmp_path}/asked"'
    write(programs, {"gh": f"#!/bin/sh\n{record}\necho https://example.org/o/r/pull/7\n"})
    (programs / "gh").chmod(0o755)
    opened = open_pull_request(repository, publication, "--web $(x)", "Body")
    assert opened.url == "https://example.org/o/r/pull/7"
    assert (tmp_path / "asked").read_text().splitlines() == [
        *("pr", "create", "--draft", "--title=--web $(x)", "--body-file=-"),
        *("--base=main", "--head=nightshift/a", "Body"),
    ]


@pytest.mark.parametrize(
    ("address", "page"),
    [
        ("git@github.com:o/r.git", "https://github.com/o/r/compare/main...n/%E4%BF%AE?expand=1"),
        ("https://me:token@github.com/o/r/", "https://github.com/o/r/compare/main...n/%E4%BF%AE?expand=1"),
        ("ssh://git@stash.example.org:7999/p/r.git", "None"),
        ("o@vs-ssh.visualstudio.com:v3/o/p/r", "https://dev.azure.com/o/p/_git/r/pullrequestcreate?"),
        (
            "ssh://git@gitlab.example.org:2222/g/s/r.git",
            "https://gitlab.example.org/g/s/r/-/merge_requests/new",
        ),
        ("ssh://git@ssh.github.com:443/o/r.git", "https://github.com/o/r/compare/"),
        ("git@github.com-work:/o/r.git", "https://github.com/o/r/compare/"),
        ("http://github.example.org:3000/o/r.git?token=x", "http://github.example.org:3000/o/r/compare/"),
        ("git@ssh.dev.azure.com:v3/o/p/r", "https://dev.azure.com/o/p/_git/r/pullrequestcreate?sourceRef=n/"),
        ("https://o@dev.azure.com/o/p/_git/r", "https://dev.azure.com/o/p/_git/r/pullrequestcreate?"),
        ("work:o/r.git", "None"),
        ("codecommit::us-east-1://r", "None"),
        ("/srv/git/r.git", "None"),
        ("C:/git/r.git", "None"),
        ("file:///srv/r.git", "None"),
    ],
)
def test_the_page_for_a_pull_request(address, page):
    assert str(page_to_open(address, "main", "n/修")).startswith(page)


@pytest.mark.parametrize(
    ("other", "head"),
    [("https://example.org/them/r", "me:n/a"), ("https://deploy.example.org/r.git", "n/a")],
)
def test_only_a_branch_in_a_fork_goes_by_its_owners_name(project, other, head):
    git(project.root, "remote", "add", "origin", "git@example.org:me/r.git")
    git(project.root, "remote", "add", "upstream", other)
    assert _head(project.repository, prepare(project.repository, "n/a", "main", "main")) == head
