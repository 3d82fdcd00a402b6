"""Pushes a branch, never by force, and opens a draft pull request for it."""

import re
from dataclasses import dataclass
from urllib.parse import quote

from nightshift_desktop._branches.commits import Commit, commits_of
from nightshift_desktop._branches.git import (
    LONG_TIME_LIMIT_S,
    GitError,
    failure,
    run_program,
    without_passwords,
)
from nightshift_desktop._branches.repository import HEADS, Repository
from nightshift_desktop.errors import WrongState
from nightshift_desktop.language import tr
from nightshift_desktop.system._finding import find_program

_HOSTED = re.compile(
    r"(?:https?://(?P<site>[^/]+)/|ssh://(?:[^@/]+@)?(?P<host>[^/:]+)(?::\d+)?/|(?:[^@/]+@)?(?P<short>[^/:]{2,}):)"
    r"(?P<project>[^/].*?)(?:\.git)?/?"
)


@dataclass(frozen=True)
class Publication:
    """What a push would make public. `commits` includes any of the user's own that the remote lacks."""

    remote: str
    address: str
    branch: str
    base: str
    tip: str
    commits: list[Commit]


@dataclass(frozen=True)
class PullRequest:
    """If it was not `opened`, `url` is the page on which to open it, and `problem` is what `gh` said."""

    url: str | None
    opened: bool
    problem: str = ""


def prepare(repository: Repository, branch: str, base: str, tip: str) -> Publication:
    """Asks no server."""
    remote = _remote(repository, base)
    address = without_passwords(repository.git.text("remote", "get-url", "--push", "--", remote))
    commits = commits_of(repository.git, tip, f"--remotes={remote}")
    upstream = repository.config.get(f"branch.{base}.merge", base).removeprefix(HEADS)
    is_own_upstream = repository.config.get(f"branch.{base}.remote") != "."
    has_own_name = repository.git.commit_at(f"refs/remotes/{remote}/{base}") is not None
    target = upstream if is_own_upstream and not has_own_name else base
    return Publication(remote, address, branch, target, tip, commits)


def push(repository: Repository, publication: Publication) -> None:
    """With the user's hooks: Git LFS uploads its files from one, and others look for secrets."""
    refspec = f"{publication.tip}:{HEADS}{publication.branch}"
    options = ("--quiet", "--no-follow-tags", "--recurse-submodules=check")
    try:
        git = repository.git.with_hooks()
        git.run("push", *options, "--", publication.remote, refspec, limit_s=LONG_TIME_LIMIT_S)
    except GitError as error:
        if "[rejected]" not in error.said:
            raise
        cause = tr('{remote} has other commits on "{branch}", and Nightshift never pushes by force.')
        cause = cause.format(remote=publication.remote, branch=publication.branch)
        raise WrongState(cause, tr("Pull them into the branch, and try again.")) from None


def open_pull_request(repository: Repository, publication: Publication, title: str, body: str) -> PullRequest:
    page = page_to_open(publication.address, publication.base, publication.branch)
    variables = {**repository.git.environment, "GH_PROMPT_DISABLED": "1", "GH_NO_UPDATE_NOTIFIER": "1"}
    program = find_program("gh", variables.get("PATH"))
    if program is None:
        return PullRequest(page, opened=False)
    command = [program, "pr", "create", "--draft", f"--title={title}", "--body-file=-"]
    command += [f"--base={publication.base}", f"--head={_head(repository, publication)}"]
    try:
        done = run_program("gh pr create", command, repository.root, variables, body.encode())
    except GitError as error:
        return PullRequest(page, opened=False, problem=error.cause)
    # Where there is one already, gh fails and gives its address; the push has brought it up to date.
    if found := re.search(rb"https?://\S+/pull/\d+", done.stdout + done.stderr):
        return PullRequest(found[0].decode(errors="replace"), opened=True)
    return PullRequest(page, opened=False, problem=failure("gh pr create", done.stderr).cause)


def page_to_open(address: str, base: str, branch: str) -> str | None:
    """The web page for a new pull request, or None for a remote that is a folder."""
    found = _HOSTED.fullmatch(without_passwords(address))
    if found is None:
        return None
    site = found["site"] or found["host"] or found["short"]
    project = f"https://{site}/{found['project']}"
    source = quote(branch)
    target = quote(base)
    if "gitlab" in site:
        query = f"merge_request%5Bsource_branch%5D={source}&merge_request%5Btarget_branch%5D={target}"
        return f"{project}/-/merge_requests/new?{query}"
    if site == "bitbucket.org":
        return f"{project}/pull-requests/new?source={source}&dest={target}"
    return f"{project}/compare/{target}...{source}?expand=1"


def _head(repository: Repository, publication: Publication) -> str:
    """A branch in a fork goes by its owner's name too."""
    found = _HOSTED.fullmatch(publication.address)
    if found and len(repository.git.text("remote").split()) > 1:
        return f"{found['project'].partition('/')[0]}:{publication.branch}"
    return publication.branch


def _remote(repository: Repository, base: str) -> str:
    remotes = repository.git.text("remote").split()
    settings = (f"branch.{base}.pushremote", "remote.pushdefault", f"branch.{base}.remote")
    for name in (*map(repository.config.get, settings), "origin", *remotes[: len(remotes) == 1]):
        if name and name in remotes:
            return name
    cause = tr("{folder} has no remote to push to.").format(folder=repository.root)
    raise WrongState(cause, tr("Add one with `git remote add origin ADDRESS`."))
