"""Who changed a part of a repository while a task ran.

A repository is shared: linked worktrees, an editor's fetches and pushes from elsewhere all write to it.
Git's reflogs say which checkout moved a branch. Where they say nothing, and someone else could have
done it, the author is unknown.
"""

import os
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from nightshift_desktop.snapshots.git import layout
from nightshift_desktop.snapshots.git.directory import GitDirectory, is_ref
from nightshift_desktop.snapshots.git.parts import SECTION

# None is someone else.
Author = Literal["task", "unknown"] | None

# Reflog messages of a branch that is checked out somewhere, or that is fetched or pushed to.
_WORK = re.compile(r"(commit|merge|pull|fetch|push|cherry-pick|revert|rebase|reset|am)\b")
_CHECKOUT = re.compile(r"\tcheckout: moving from (\S+) to (\S+)")
_BRANCH_SECTION = re.compile(r'\[branch "(.*)"\]')
_LOCAL_REFS = ("refs/notes/", "refs/replace/", "refs/original/", layout.TAGS)


class Authors:
    """Compares a repository before and after a stretch of the task's work."""

    def __init__(self, before: GitDirectory, after: GitDirectory, location: Path, folder: Path) -> None:
        """`location` is where the git directory is, and `folder` is the task's."""
        self._before = before
        self._after = after
        self._location = location
        self._folder = folder
        nothing = GitDirectory(before.trees, None)
        ours = [(before, after)]
        theirs: list[tuple[GitDirectory, GitDirectory]] = []
        for path in before.worktrees.keys() | after.worktrees.keys():
            pair = (before.worktrees.get(path, nothing), after.worktrees.get(path, nothing))
            (ours if self._made_worktree(path) else theirs).append(pair)
        self._our_branches = _branches_visited(ours)
        self._their_branches = _branches_visited(theirs)
        self._our_commits = _commits_visited(ours)
        self._their_commits = _commits_visited(theirs) - self._our_commits - {before.checkout[1]}
        moved = [name for name, value in after.refs.items() if before.refs.get(name) != value]
        self._moved_elsewhere = {name for name in moved if self._was_moved_elsewhere(name)}
        self._has_other_users = bool(theirs or self._moved_elsewhere)
        self._saw_fetch = before.at("FETCH_HEAD") != after.at("FETCH_HEAD") or any(
            name.startswith(layout.REMOTES) for name in moved
        )

    def author_of(self, part: str, is_deleted: bool) -> Author:
        if part == layout.STASH:
            # Any checkout may have made a new stash. One that was dropped comes back with its reflog.
            return "unknown" if _new_lines(self._before, self._after, part) else None
        if not self._after.is_real or not self._after.at("refs"):
            return "task"
        if part.startswith(layout.WORKTREES + "/"):
            return self._author_of_worktree(part, is_deleted)
        if part.startswith(SECTION):
            return self._author_of_section(part.removeprefix(SECTION), is_deleted)
        if part.startswith(layout.BRANCHES) and is_ref(part):
            return self._author_of_branch(part, is_deleted)
        if part.startswith(layout.REMOTES):
            remote = part.removeprefix(layout.REMOTES).partition("/")[0]
            is_orphaned = f'[remote "{remote}"]' not in self._after.sections
            may_be_pruned = self._has_other_users or self._before.at("FETCH_HEAD") != self._after.at(
                "FETCH_HEAD"
            )
            return "task" if is_deleted and (is_orphaned or not may_be_pruned) else None
        if part.startswith(_LOCAL_REFS):
            return "task" if is_deleted else self._author_of_label(part)
        if part.startswith("refs/") and not part.startswith(("refs/bisect/", layout.BRANCHES)):
            # Tools keep refs of their own, and Nightshift is one of them.
            return "task" if is_deleted and not part.startswith("refs/nightshift/") else None
        return "unknown" if part == layout.REFTABLE else "task"

    def _author_of_branch(self, name: str, is_deleted: bool) -> Author:
        is_theirs = name in self._their_branches or name in self._moved_elsewhere
        if name in self._our_branches:
            return "unknown" if is_theirs and not is_deleted else "task"
        if is_deleted:
            # Bringing a branch back destroys nothing, so doubt is no reason to leave it.
            return None if is_theirs else "task"
        delivered = name.startswith(layout.BRANCHES + "nightshift/")
        if is_theirs or delivered or self._after.refs.get(name) in self._their_commits:
            return None
        return "unknown" if self._has_other_users else "task"

    def _author_of_label(self, name: str) -> Author:
        """A tag, a note or the like. These have no reflog."""
        value = self._after.refs.get(name)
        fetched = f"tag '{name.removeprefix(layout.TAGS)}' of " in self._after.text("FETCH_HEAD")
        if value in self._their_commits or (fetched and self._saw_fetch):
            return None
        may_be_fetched = self._saw_fetch and value not in self._our_commits
        return "unknown" if self._has_other_users or may_be_fetched else "task"

    def _author_of_section(self, heading: str, is_deleted: bool) -> Author:
        if branch := _BRANCH_SECTION.match(heading):
            return self._author_of_branch(layout.BRANCHES + branch[1], is_deleted)
        return "unknown" if self._has_other_users and not is_deleted else "task"

    def _author_of_worktree(self, part: str, is_deleted: bool) -> Author:
        if not is_deleted:
            return "task" if self._made_worktree(part) else None
        link = worktree_link(self._before.worktrees[part], self._location / part)
        # Whoever removes a worktree properly removes its folder too.
        return "task" if link.is_relative_to(self._folder) or os.path.lexists(link) else None

    def _made_worktree(self, path: str) -> bool:
        """Whether the task made this worktree.

        A new worktree inside the task's folder is the task's, like any new folder there.
        """
        if path in self._before.worktrees:
            return False
        return worktree_link(self._after.worktrees[path], self._location / path).is_relative_to(self._folder)

    def _was_moved_elsewhere(self, name: str) -> bool:
        if not name.startswith(layout.BRANCHES):
            return False
        branch, tip = self._after.checkout
        ours = self._our_commits | ({tip} if name == branch else set())
        return any(
            _WORK.match(line.partition("\t")[2]) and _commit_in(line) not in ours
            for line in _new_lines(self._before, self._after, name)
        )


def worktree_link(worktree: GitDirectory, location: Path) -> Path:
    """The `.git` file in a linked worktree's own folder."""
    return Path(os.path.normpath(location / worktree.text("gitdir").strip()))


def _branches_visited(checkouts: Iterable[tuple[GitDirectory, GitDirectory]]) -> set[str | None]:
    found = set()
    for before, after in checkouts:
        found |= {before.branch, after.branch, after.text("rebase-merge/head-name").strip()}
        for line in _new_lines(before, after, layout.HEAD):
            if moved := _CHECKOUT.search(line):
                found |= {layout.BRANCHES + name for name in moved.groups()}
    return found


def _commits_visited(checkouts: Iterable[tuple[GitDirectory, GitDirectory]]) -> set[str]:
    return {
        _commit_in(line) for before, after in checkouts for line in _new_lines(before, after, layout.HEAD)
    }


def _new_lines(before: GitDirectory, after: GitDirectory, ref: str) -> list[str]:
    # The same command, given twice in one second, writes the same line twice.
    known = Counter(map(event_in, before.log(ref)))
    new = []
    for line in after.log(ref):
        known[event_in(line)] -= 1
        if known[event_in(line)] < 0:
            new.append(line)
    return new


def event_in(line: str) -> str:
    """A reflog line without what git may rewrite: the old value, and the tab before an empty message."""
    return line.partition(" ")[2].rstrip("\t")


def _commit_in(line: str) -> str:
    return event_in(line).partition(" ")[0]
