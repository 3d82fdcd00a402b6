"""A task's review, its title, and the way to its branch."""

import re
from enum import StrEnum
from typing import TYPE_CHECKING, Protocol

from nightshift_desktop.store.branch import Branch
from nightshift_desktop.tasks.status import Status
from nightshift_desktop.text.plain import headline

if TYPE_CHECKING:
    from nightshift_desktop.store.tables import Task

MAX_TITLE_LENGTH = 72


class Review(StrEnum):
    """What the user has decided about a task's work."""

    PENDING = "pending"
    ACCEPTED = "accepted"
    DISCARDED = "discarded"


class HasBranch(Protocol):
    """A task, or its state."""

    @property
    def branch(self) -> Branch | None: ...


def branch_of(task: HasBranch) -> Branch:
    """The branch of a task that is known to work on one."""
    assert task.branch is not None
    return task.branch


class HasFolder(HasBranch, Protocol):
    """A task."""

    @property
    def folder(self) -> str: ...


def repository_of(task: HasFolder) -> str:
    """What tasks are grouped by: the repository of a branch, or else the folder."""
    return task.folder if task.branch is None else branch_of(task).repository


def awaits_checks(task: "Task") -> bool:
    """Whether its files are no longer the ones that its checks ran on."""
    branch = task.branch
    is_outdated = branch is not None and branch.has_work and branch.tree != branch.checked_tree
    return task.status == Status.DONE and is_outdated and bool(task.contract["acceptance"])


def title_of(prompt: str) -> str:
    """The prompt's first line that says anything, without the marks of a heading or a list."""
    for line in prompt[:4000].splitlines():
        words = re.sub(r"^\s*(#{1,6}|[-*+>]|\d+[.)])\s+(\[[ xX]\]\s+)?", "", line)
        if re.search(r"\w", words):
            return headline(words, MAX_TITLE_LENGTH)
    return headline(prompt, MAX_TITLE_LENGTH)
