"""What is remembered of a task that works on a branch, and what the user decided about any task."""

import re
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Protocol

from nightshift_desktop.text.plain import headline

MAX_TITLE_LENGTH = 72


class Review(StrEnum):
    """What the user has decided about a task's work."""

    PENDING = "pending"
    ACCEPTED = "accepted"
    DISCARDED = "discarded"


@dataclass(frozen=True, kw_only=True)
class Branch:
    """A task's `branch` column. It is stored as JSON, so a new field needs a default."""

    checkout: str
    repository: str
    """The main worktree, if `checkout` is a linked one."""
    subfolder: str
    base: str
    with_changes: bool = False
    parents: list[str] = field(default_factory=list)
    """The tasks whose work this one builds on. Accepting it accepts them first."""
    from_commit: str | None = None
    """Where to start, in place of the base's tip."""

    name: str | None = None
    start: str | None = None
    tip: str | None = None
    """The work is the commits after `start`, up to `tip`. None until some has been delivered."""
    left_out: list[str] = field(default_factory=list)
    tree: str | None = None
    """The files of what would be accepted."""
    checked_tree: str | None = None
    """The files that the task's verdict is about."""
    before: dict[str, str] = field(default_factory=dict)
    """Each check's result before the agent began."""
    files: int = 0
    added: int = 0
    removed: int = 0

    needs_edits: bool = False
    """The work does not stand without the user's uncommitted edits, so their commit stays in it."""
    update_wanted: bool = False
    conflicted: list[str] = field(default_factory=list)
    """The files in which an update left conflicts for the agent."""
    stranded: list[str] = field(default_factory=list)
    """What is in the copy and cannot be on the branch."""
    landing: dict[str, Any] | None = None
    """The plan of an accept that is under way."""
    landed: str | None = None
    is_gone: bool = False
    """The branch was accepted or discarded. Its commits are still kept, under a ref of Nightshift's."""

    @property
    def has_work(self) -> bool:
        return self.tip is not None and not self.is_gone

    @property
    def foundation(self) -> tuple[str, str, list[str]]:
        """Tasks that agree in this may start from the same commit."""
        return self.repository, self.base, self.parents


class HasBranch(Protocol):
    """A task, or its state."""

    @property
    def branch(self) -> dict[str, Any] | None: ...


def branch_of(task: HasBranch) -> Branch:
    """For a task that works on a branch."""
    assert task.branch is not None
    return Branch(**task.branch)


class HasFolder(HasBranch, Protocol):
    """A task."""

    @property
    def folder(self) -> str: ...


def repository_of(task: HasFolder) -> str:
    """What tasks are grouped by: the repository of a branch, or else the folder."""
    return task.folder if task.branch is None else branch_of(task).repository


def title_of(prompt: str) -> str:
    """The prompt's first line that says anything, without the marks of a heading or a list."""
    for line in prompt[:4000].splitlines():
        words = re.sub(r"^\s*(#{1,6}|[-*+>]|\d+[.)])\s+(\[[ xX]\]\s+)?", "", line)
        if re.search(r"\w", words):
            return headline(words, MAX_TITLE_LENGTH)
    return headline(prompt, MAX_TITLE_LENGTH)
