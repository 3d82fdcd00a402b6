"""Pushes a branch, never by force, and opens a draft pull request for it."""

import re
from dataclasses import dataclass

from nightshift_desktop.errors import WrongState
from nightshift_desktop.git.commits import Commit, commits_of
from nightshift_desktop.git.program import (
    LONG_TIME_LIMIT_S,
    GitError,
    failure,
    run_program,
    without_passwords,
)
from nightshift_desktop.git.repository import HEADS, Repository
from nightshift_desktop.review.code_hosts import hosted_at, page_to_open
from nightshift_desktop.system.find_program import find_program
from nightshift_desktop.text.language import tr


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


def _head(repository: Repository, publication: Publication) -> str:
    """A branch in a fork goes by its owner's name too. gh would miss an open request for any other."""
    own = hosted_at(publication.address)
    remotes = repository.git.text("remote").split()
    others = (hosted_at(repository.git.text("remote", "get-url", "--", remote)) for remote in remotes)
    if own and any(other and own.may_be_a_fork_of(other) for other in others):
        return f"{own.owner}:{publication.branch}"
    return publication.branch


def _remote(repository: Repository, base: str) -> str:
    remotes = repository.git.text("remote").split()
    settings = (f"branch.{base}.pushremote", "remote.pushdefault", f"branch.{base}.remote")
    for name in (*map(repository.config.get, settings), "origin", *remotes[: len(remotes) == 1]):
        if name and name in remotes:
            return name
    cause = tr("{folder} has no remote to push to.").format(folder=repository.root)
    raise WrongState(cause, tr("Add one with `git remote add origin ADDRESS`."))
