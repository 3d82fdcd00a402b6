"""Pushes a task's work, never by force, and opens a draft pull request for it. Every call blocks."""

import hashlib
import json
import re
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from nightshift_desktop.api_types import CheckView, PullRequestView
from nightshift_desktop.errors import BadInput, WrongState
from nightshift_desktop.evidence.words import evidence_in_markdown
from nightshift_desktop.git.commits import Commit, Conflict, commits_of, new_commit
from nightshift_desktop.git.program import (
    LONG_TIME_LIMIT_S,
    Git,
    GitError,
    failure,
    run_program,
    without_passwords,
)
from nightshift_desktop.git.repository import HEADS, Repository
from nightshift_desktop.queue.journal_entries import thread_of
from nightshift_desktop.review import inspection, landing
from nightshift_desktop.review.code_hosts import hosted_at, may_be_on_github, page_to_open, printed_page
from nightshift_desktop.review.commit_messages import message_of
from nightshift_desktop.review.decisions import require_branch
from nightshift_desktop.review.try_copies import require_all_taken
from nightshift_desktop.review.work import needs_edits_error, require_deliverable, work_to_accept
from nightshift_desktop.snapshots.results import shown
from nightshift_desktop.store.tables import Task
from nightshift_desktop.system.find_program import find_program
from nightshift_desktop.tasks.branch import awaits_checks, branch_of
from nightshift_desktop.tasks.results import is_doubtful, summaries_in
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import headline, printable
from nightshift_desktop.workspaces.branch.records import BranchRecords, tip_to_land_on
from nightshift_desktop.workspaces.catalog import Workspaces

# GitHub's limits.
MAX_TITLE_CHARACTERS = 256
MAX_BODY_CHARACTERS = 65_536
MAX_ANSWER_CHARACTERS = 30_000
_JOINT_PIN = "published-together"
_RAN_WITH_EDITS = "They ran with uncommitted edits that are not in this pull request."
_RAN_ON_OTHER_FILES = "They ran on an earlier version of the files in this pull request."

_RESULTS = {
    ("failed", "passed"): "was failing, now passes",
    ("failed", "failed"): "fails, and was already failing",
}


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
    """A task's pull request.

    If it was not `opened`, `url` is the page on which to open it, and `problem` is what `gh` said.
    """

    url: str | None
    opened: bool
    problem: str | None = None


@dataclass(frozen=True)
class Request:
    """What the user asked for. Unless it is `confirmed`, nothing is pushed."""

    confirmed: bool = False
    fingerprint: str | None = None
    title: str | None = None
    body: str | None = None

    def __post_init__(self) -> None:
        if self.title is not None and not 0 < len(self.title.strip()) <= MAX_TITLE_CHARACTERS:
            cause = tr("A pull request needs a title of at most {limit} characters.")
            raise BadInput(cause.format(limit=MAX_TITLE_CHARACTERS))
        if self.body is not None and len(self.body) > MAX_BODY_CHARACTERS:
            cause = tr("A pull request's description has at most {limit} characters.")
            raise BadInput(cause.format(limit=MAX_BODY_CHARACTERS), tr("Shorten it."))


def pull_request(workspaces: Workspaces, task: Task, request: Request) -> PullRequestView:
    """Says what would be published and, if that is confirmed, publishes it. Call it with the lock held."""
    require_branch(task)
    records = workspaces.branch_records
    branch = branch_of(task)
    repository = records.repository(task)
    chain = records.with_ancestors([task])
    require_all_taken(records, chain)
    commits = _commits_to_publish(repository, chain)
    title = _subject(task, repository)
    name = branch.name or ""
    commits[task.id] = _after_last_push(repository, chain, name, branch.published, commits[task.id], title)
    publication = prepare(repository, name, branch.base, commits[task.id])
    caveat = ""
    if repository.git.tree_of(publication.tip) != branch.checked_tree:
        used_edits = any(branch_of(one).needs_edits for one in chain)
        caveat = _RAN_WITH_EDITS if used_edits else _RAN_ON_OTHER_FILES
    view = _view(repository, publication, chain, title, _description(workspaces, task, caveat), request)
    if not request.confirmed:
        return view
    printed = push(repository, publication)
    _note_published(
        records,
        repository,
        [one for one in chain if one is chain[-1] or not branch_of(one).published],
        commits,
    )
    return _opened(repository, publication, view, printed)


def joint_pull_request(workspaces: Workspaces, checked: Sequence[Task], request: Request) -> PullRequestView:
    """As `pull_request`, for tasks that have passed together, on a branch of their own."""
    records = workspaces.branch_records
    tasks = [records.store.get(task.id) for task in checked]
    if [branch_of(task).tree for task in tasks] != [branch_of(task).tree for task in checked]:
        raise _has_changed()
    repository = records.repository(tasks[0])
    require_all_taken(records, tasks)
    for task in tasks:
        require_deliverable(task, repository)
    works = [work_to_accept(task, repository) for task in tasks]
    commits = landing.stack(repository, works, tip_to_land_on(repository, tasks))
    subjects = [_subject(task, repository) for task in tasks]
    title = subjects[0] if len(tasks) == 1 else headline(f"{len(tasks)} changes: {'; '.join(subjects)}", 120)
    # The name stays as long as the oldest task does, so that a second run adds to the same pull request.
    oldest = min(tasks, key=lambda task: task.created_at)
    name = f"nightshift/night-{time.strftime('%Y-%m-%d', time.localtime(oldest.created_at))}-{oldest.id}"
    pushed = repository.pinned(oldest.id, _JOINT_PIN)
    tip = _after_last_push(repository, tasks, name, pushed, commits[tasks[-1].id], title)
    publication = prepare(repository, name, branch_of(oldest).base, tip)
    share = MAX_BODY_CHARACTERS // len(tasks) - 2
    sections = [
        f"# {subject}\n\n{_description(workspaces, task)}"
        for task, subject in zip(tasks, subjects, strict=True)
    ]
    view = _view(repository, publication, tasks, title, "\n\n".join(one[:share] for one in sections), request)
    if not request.confirmed:
        return view
    printed = push(repository, publication)
    repository.pin(oldest.id, _JOINT_PIN, tip)
    _note_published(records, repository, [task for task in tasks if not branch_of(task).published], commits)
    return _opened(repository, publication, view, printed)


def _view(
    repository: Repository,
    publication: Publication,
    tasks: Sequence[Task],
    title: str,
    body: str,
    request: Request,
) -> PullRequestView:
    """Describes what would be published. Raises if it differs from the preview that the user confirmed."""
    view: PullRequestView = {
        "id": tasks[-1].id,
        "tasks": [task.id for task in tasks],
        "remote": publication.remote,
        "address": publication.address,
        "branch": publication.branch,
        "base": publication.base,
        "title": title,
        "body": body,
        "commits": [headline(commit.subject, 200) for commit in publication.commits],
        "files": [shown(path) for path in _files_in(repository.git, publication.commits)],
        "fingerprint": "",
        "pushed": False,
        "opened": False,
        "url": None,
        "problem": None,
    }
    tree = repository.git.tree_of(publication.tip)
    view["fingerprint"] = hashlib.sha256(json.dumps([view, tree]).encode()).hexdigest()
    if request.confirmed and request.fingerprint not in (None, view["fingerprint"]):
        raise _has_changed()
    if request.title is not None:
        view["title"] = headline(request.title, MAX_TITLE_CHARACTERS)
    if request.body is not None:
        view["body"] = printable(request.body)
    return view


def _has_changed() -> WrongState:
    cause = tr("What would be published has changed since it was shown, so nothing was pushed.")
    return WrongState(cause, tr("Try again."))


def _note_published(
    records: BranchRecords, repository: Repository, tasks: Sequence[Task], commits: Mapping[str, str]
) -> None:
    for task in tasks:
        repository.pin(task.id, "published", commits[task.id])
        records.note(task, published=commits[task.id])


def _opened(
    repository: Repository, publication: Publication, view: PullRequestView, printed: str | None
) -> PullRequestView:
    opened = open_pull_request(repository, publication, view["title"], view["body"], printed)
    return {**view, "pushed": True, "opened": opened.opened, "url": opened.url, "problem": opened.problem}


def _subject(task: Task, repository: Repository) -> str:
    return headline(message_of(task, repository).partition("\n")[0], MAX_TITLE_CHARACTERS)


def _description(workspaces: Workspaces, task: Task, caveat: str = "") -> str:
    return _body(task, _summary(workspaces, task), inspection.brief(workspaces, task)["acceptance"], caveat)


def prepare(repository: Repository, branch: str, base: str, tip: str) -> Publication:
    """Works out where the commit would go, and what goes with it. This asks no server."""
    remote = _remote(repository, base)
    address = without_passwords(repository.git.text("remote", "get-url", "--push", "--", remote))
    commits = commits_of(repository.git, tip, f"--remotes={remote}")
    upstream = repository.config.get(f"branch.{base}.merge", base).removeprefix(HEADS)
    is_own_upstream = repository.config.get(f"branch.{base}.remote") != "."
    has_own_name = repository.git.commit_at(f"refs/remotes/{remote}/{base}") is not None
    target = upstream if is_own_upstream and not has_own_name else base
    return Publication(remote, address, branch, target, tip, commits)


def push(repository: Repository, publication: Publication) -> str | None:
    """Pushes, and gives the address for a pull request if the server printed one.

    The user's hooks run: Git LFS uploads its files from one, and others look for secrets.
    """
    refspec = f"{publication.tip}:{HEADS}{publication.branch}"
    options = ("--quiet", "--no-follow-tags", "--recurse-submodules=check")
    try:
        git = repository.git.with_hooks()
        done = git.run("push", *options, "--", publication.remote, refspec, limit_s=LONG_TIME_LIMIT_S)
    except GitError as error:
        if "[rejected]" not in error.said:
            raise
        cause = tr('{remote} has other commits on "{branch}", and Nightshift never pushes by force.')
        cause = cause.format(remote=publication.remote, branch=publication.branch)
        raise WrongState(cause, tr("Pull them into the branch, and try again.")) from None
    return printed_page(done.stderr.decode(errors="replace"))


def open_pull_request(
    repository: Repository, publication: Publication, title: str, body: str, printed: str | None = None
) -> PullRequest:
    """Opens a draft with `gh`, or else gives the page on which to do so."""
    page = printed or page_to_open(publication.address, publication.base, publication.branch)
    variables = {**repository.git.environment, "GH_PROMPT_DISABLED": "1", "GH_NO_UPDATE_NOTIFIER": "1"}
    program = find_program("gh", variables.get("PATH"))
    if program is None or not may_be_on_github(page):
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


def _commits_to_publish(repository: Repository, chain: Sequence[Task]) -> dict[str, str]:
    """For each task of the chain, a commit with what accepting it would land, and nothing else.

    A task's own history may hold more: files since left out of a parent, or the user's uncommitted edits.
    """
    git = repository.git
    for task in chain:
        require_deliverable(task, repository)
    works = [work_to_accept(task, repository) for task in chain]
    # Work from a remote branch takes none of the local branch's commits along.
    onto = branch_of(chain[0]).remote_tip or tip_to_land_on(repository, chain)
    if git.is_ancestor(works[0].start, onto):
        onto = git.text("merge-base", works[-1].start, onto)
    try:
        commits = landing.stack(repository, works, onto)
    except Conflict as conflict:
        if any(task.id == conflict.work.id and branch_of(task).needs_edits for task in chain):
            raise needs_edits_error(conflict.work.title) from None
        raise
    # Push the branch's own commits, which keeps their ids, if they expose no other file.
    last = works[-1]
    own_files, files = (
        set(_files_in(git, commits_of(git, tip, onto))) for tip in (last.tip, commits[last.id])
    )
    is_private = any(branch_of(one).needs_edits or branch_of(one).has_secret_in_history for one in chain)
    if not is_private and own_files <= files and git.tree_of(last.tip) == git.tree_of(commits[last.id]):
        commits[last.id] = last.tip
    return commits


def _after_last_push(
    repository: Repository, tasks: Sequence[Task], name: str, pushed: str | None, commit: str, title: str
) -> str:
    """A commit with the same files that follows what was pushed before, since a push never forces."""
    git = repository.as_user
    if pushed is None or git.is_ancestor(pushed, commit):
        return commit
    on_remote = git.commit_at(f"refs/remotes/{_remote(repository, branch_of(tasks[-1]).base)}/{name}")
    if on_remote != pushed:
        # The remote branch is gone, or someone else has pushed and a commit on top would revert their work.
        return commit
    if git.tree_of(commit) == git.tree_of(pushed):
        return pushed
    fork = git.text("merge-base", commit, tip_to_land_on(repository, tasks))
    parents = [pushed] if git.is_ancestor(fork, pushed) else [pushed, fork]
    return new_commit(git, git.tree_of(commit), parents, f"Update: {title}")


def _files_in(git: Git, commits: Sequence[Commit]) -> list[str]:
    """Every file that one of the commits changes, even if a later one takes that back."""
    names = "".join(f"{commit.id}\n" for commit in commits).encode()
    options = ("--stdin", "--root", "-r", "-c", "--no-renames", "--no-commit-id", "--name-only", "-z")
    listed = git.text("diff-tree", *options, feed=names, limit_s=LONG_TIME_LIMIT_S)
    return sorted(set(filter(None, listed.split("\0"))))


def _head(repository: Repository, publication: Publication) -> str:
    """The branch as gh names it: with its owner in a fork, and only there."""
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


def _summary(workspaces: Workspaces, task: Task) -> str:
    """The agent's first summary, and under it what it said of each later change."""
    if task.agent == "shell":
        return ""
    with workspaces.branch_records.database.reading() as session:
        first, *later = summaries_in(thread_of(session, task), task.answer) or [""]
    parts = [first, "## Later changes", *later] if later else [first]
    return printable("\n\n".join(parts)[:MAX_ANSWER_CHARACTERS]).strip()


def _body(task: Task, summary: str, checks: Sequence[CheckView], caveat: str) -> str:
    """The agent's summary, the evidence and the checks' results, in English. Output may hold secrets."""
    lines = [f"- {_as_code(check['run'])}: {_result(task, check)}" for check in checks]
    if lines and caveat:
        lines.append(f"\n{caveat}")
    results = "\n".join(lines) or "No check was run."
    # Proof holds only for the files that were checked, but a doubt must be seen before anything is pushed.
    evidence = evidence_in_markdown(task.evidence) if is_doubtful(task.evidence) or not caveat else ""
    return "\n\n".join(filter(None, (summary, evidence, f"## Checks\n\n{results}")))


def _result(task: Task, check: CheckView) -> str:
    if check["result"] == "unverified" and awaits_checks(task):
        return "not run on this version"
    plain = "could not be run" if check["result"] == "unverified" else check["result"]
    return _RESULTS.get((check.get("before") or "", check["result"]), plain)


def _as_code(text: str) -> str:
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {headline(text, 300)} {fence}" if "`" in text else f"`{headline(text, 300)}`"
