"""Commits what is in a private copy, and hands it to the user's repository as a branch.

No hook runs and nothing is signed, so nothing can refuse the commit or ask for a passphrase. Every step can
be repeated after a crash.
"""

import re
import secrets
from collections.abc import Collection
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

from nightshift_desktop.copies import clone
from nightshift_desktop.copies.private_copy import PrivateCopy
from nightshift_desktop.git.commits import (
    SUBMODULE_MODE,
    Conflict,
    Work,
    content_at,
    new_commit,
    put_on,
    resolve_safely,
    scratch_index,
    stage_entries,
    without_paths,
)
from nightshift_desktop.git.program import LONG_TIME_LIMIT_S, Git, nul_separated
from nightshift_desktop.git.repository import Repository, unused_name
from nightshift_desktop.workspaces.branch.private_files import copies_of_private_files
from nightshift_desktop.workspaces.branch.stranded import NESTED_PREFIX, stranded_in

_MARKER = re.compile(rb"^(<{7}|>{7}) ", re.MULTILINE)


@dataclass(frozen=True)
class Committed:
    """The copy's last commit. `stranded` names what a branch cannot hold, such as a stash."""

    commit: str
    stranded: list[str]


@dataclass(frozen=True)
class Delivered:
    branch: str
    commit: str


def commit_work(copy: PrivateCopy, message: str) -> Committed:
    """Commits what the agent left, after the agent's own commits. Nothing may be running in the copy."""
    return Committed(_commit(copy, message, is_trial=False), stranded_in(copy))


def trial_commit(copy: PrivateCopy, message: str) -> str:
    """What `commit_work` would give now, sent to the user's repository for the checks.

    The copy's branch and index stay as the agent left them.
    """
    commit = _commit(copy, message, is_trial=True)
    clone.send(copy.repository, copy.root, commit)
    return commit


def _commit(copy: PrivateCopy, message: str, is_trial: bool) -> str:
    copy.repair_git()
    start = copy.state.carried or copy.state.floor
    commit = _commit_all(copy, copy.repository, copy.root, start, message, is_trial)
    work = Work(copy.owner, message, start, commit)
    if leaked := copies_of_private_files(copy, work):
        # As ignored files they are kept and listed, like any other that the task made.
        clone.exclude(copy.root, leaked)
        copy.git.run("update-index", "--force-remove", "-z", "--stdin", feed=nul_separated(leaked))
    # An agent can force a file past the excludes.
    return without_paths(copy.git, work, {*copy.state.brought, *leaked}).tip


def without_carried(copy: PrivateCopy, commit: str, title: str) -> str | None:
    """Rebases the work off the user's uncommitted edits. Returns None if both change the same lines."""
    try:
        work = Work(copy.owner, title, copy.state.carried or copy.state.floor, commit)
        return put_on(copy.git, work, copy.state.floor)
    except Conflict:
        return None


def deliver(copy: PrivateCopy, commit: str, branch: str, title: str) -> Delivered:
    """Adds the commit to the branch, after any that the user has made there meanwhile.

    If theirs conflict with it, or they have the branch checked out, it gets a branch of its own.
    """
    repository = copy.repository
    clone.send(repository, copy.root, commit)
    repository.pin(copy.owner, "tip", commit)
    current = repository.tip(branch)
    if current is None:
        repository.move_branch(branch, commit, None)
        return Delivered(branch, commit)
    joined = _joined(repository, Work(copy.owner, title, copy.state.floor, commit), current)
    if joined == current:
        return Delivered(branch, current)
    if joined and repository.checkout_of(branch) is None:
        repository.pin(copy.owner, "tip", joined)
        repository.move_branch(branch, joined, current)
        return Delivered(branch, joined)
    tips = repository.branches()
    other = unused_name(branch, [name for name, tip in tips.items() if tip != commit])
    repository.move_branch(other, commit, tips.get(other))
    return Delivered(other, commit)


def start_update(copy: PrivateCopy, start: str, target: str) -> tuple[str, list[str]]:
    """Merges `target` into work that began at `start`, and leaves any conflict marked in its files.

    Gives the work's new start and those files. The next commit ends the merge, so the branch only grows.
    """
    target = update_target(copy.repository.as_user, start, target)
    copy.repository.pin(copy.owner, "target", target)
    options = ("--no-commit", "--no-ff", "--no-autostash", "--no-verify-signatures", "--no-rerere-autoupdate")
    copy.git.run("merge", "--quiet", *options, target, allow=[1], limit_s=LONG_TIME_LIMIT_S)
    resolved, conflicted = resolve_safely(copy.git, copy.git.fields("ls-files", "--unmerged", "-z"))
    if resolved:
        stage_entries(copy.git, resolved)
        copy.git.run("checkout-index", "--force", "-z", "--stdin", feed=nul_separated(list(resolved)))
    _follow_merged_submodules(copy)
    return target, conflicted


def _follow_merged_submodules(copy: PrivateCopy) -> None:
    """Checks out the submodules that a merge has moved, or the next commit would move them back."""
    fields = copy.git.fields("diff-index", "--cached", "--no-renames", "-z", "HEAD", "--")
    moved = {}
    for facts, path in zip(fields[::2], fields[1::2], strict=True):
        _, new_mode, _, commit, _ = facts.split()
        if new_mode == SUBMODULE_MODE:
            moved[path] = commit
    clone.check_out_submodules(copy.repository, copy.root, moved, copy.state.branch, copy.owner)


def update_target(git: Git, start: str, target: str) -> str:
    """A commit with the files of `target` that can be merged into work which began at `start`."""
    if git.is_ancestor(start, target):
        return target
    # `start` is a parent so that the changes which the work builds on do not count as its own.
    return new_commit(git, git.tree_of(target), [target, start], "Catch up with the base")


def still_marked(root: Path, files: list[str]) -> list[str]:
    """Those of the files that still have a conflict's markers."""
    return [path for path in files if (root / path).is_file() and _MARKER.search((root / path).read_bytes())]


def has_conflicts(copy: PrivateCopy, files: list[str]) -> bool:
    """Whether a file is unmerged in the index, or still has markers."""
    return bool(copy.git.fields("ls-files", "--unmerged", "-z") or still_marked(copy.root, files))


def has_markers(git: Git, commit: str, path: str) -> bool:
    return bool(_MARKER.search(content_at(git, commit, path)))


def tree_now(copy: PrivateCopy) -> str:
    """The files as they are, while the agent may be at work. Its index and refs are not touched."""
    with scratch_index(copy.git, like_own=True) as scratch:
        scratch.run("add", "--all", "--sparse", "--ignore-errors", allow=[1], limit_s=LONG_TIME_LIMIT_S)
        return scratch.text("write-tree")


def _joined(repository: Repository, work: Work, current: str) -> str | None:
    if repository.git.is_ancestor(current, work.tip):
        return work.tip
    try:
        return put_on(repository.as_user, work, current)
    except Conflict:
        return None


def _commit_all(
    copy: PrivateCopy, source: Repository, root: Path, start: str, message: str, is_trial: bool = False
) -> str:
    name, email = copy.repository.identity
    git = clone.git_in(root, source).with_settings(f"user.name={name}", f"user.email={email}")
    submodules = clone.submodules(git, start)
    _unstage_new_repositories(git, submodules)
    _flatten_new_repositories(git, root)
    _commit_submodules(copy, source, root, submodules, message)
    with scratch_index(git, like_own=True) if is_trial else nullcontext(git) as staging:
        staging.with_settings("core.safecrlf=false").run(
            "add", "--all", "--sparse", limit_s=LONG_TIME_LIMIT_S
        )
        tree = staging.text("write-tree")
    head, head_tree, merging = git.objects_at("HEAD^{commit}", "HEAD^{tree}", "MERGE_HEAD^{commit}")
    # If the agent rewrote or left the branch's history, its files are committed on `start` instead.
    commit = head if head and git.is_ancestor(start, head) else start
    new_start = copy.state.new_start if root == copy.root else None
    if head and new_start and git.is_ancestor(new_start, head):
        # The agent may have rebased, in place of ending the merge.
        merging = merging or new_start
    if merging and not git.is_ancestor(merging, commit):
        commit = new_commit(git, tree, [commit, merging], message)
    elif tree != (head_tree if commit == head else git.tree_of(commit)):
        commit = new_commit(git, tree, [commit], message)
    if is_trial:
        return commit
    if commit != head:
        git.run("update-ref", "HEAD", commit)
    if merging:
        git.run("merge", "--quit")
    return commit


def _commit_submodules(
    copy: PrivateCopy, source: Repository, root: Path, starts: dict[str, str], message: str
) -> None:
    """Commits the work in each submodule, as a branch of the same name in the user's checkout of it."""
    for path, inner_start in starts.items():
        inner = clone.submodule_of(source, path)
        if inner is None or not (root / path / ".git").exists():
            continue
        commit = _commit_all(copy, inner, root / path, inner_start, message)
        if commit == inner_start:
            continue
        clone.send(inner, root / path, commit)
        tips = inner.branches()
        branch = copy.state.branch
        if branch in tips and (inner.checkout_of(branch) or not inner.git.is_ancestor(tips[branch], commit)):
            branch = unused_name(branch, tips)
        inner.move_branch(branch, commit, tips.get(branch))


def _unstage_new_repositories(git: Git, submodules: Collection[str]) -> None:
    """Undoes a `git add` of a nested repository, which stages a link to its commit and none of its files."""
    entries = git.fields("ls-files", "--stage", "-z")
    links = [entry.split("\t", 1)[1] for entry in entries if entry.startswith(SUBMODULE_MODE)]
    new = [path for path in links if path not in submodules and (git.folder / path / ".git").is_dir()]
    if not new:
        return
    settings = git.answer("config", "--file", ".gitmodules", "-z", "--get-regexp", r"\.path$") or ""
    declared = {setting.partition("\n")[2] for setting in settings.split("\0")}
    undeclared = [path for path in new if path not in declared]
    git.run("update-index", "--force-remove", "-z", "--stdin", feed=nul_separated(undeclared))


def _flatten_new_repositories(git: Git, root: Path) -> None:
    """Moves away each new .git, as project generators make, so that the files beside it are committed."""
    while True:
        untracked = git.fields("ls-files", "--others", "--exclude-standard", "-z")
        nested = [path for path in untracked if path.endswith("/")]
        if not nested:
            return
        for path in nested:
            (root / path / ".git").rename(git.own_folder() / (NESTED_PREFIX + secrets.token_hex(4)))
