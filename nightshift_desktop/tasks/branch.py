"""A task's review, its title, and the way to its branch."""

import re
from enum import StrEnum
from typing import Protocol

from nightshift_desktop.store.branch import Branch
from nightshift_desktop.text.plain import headline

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


def title_of(prompt: str) -> str:
    """The prompt's first line that says anything, without the marks of a heading or a list."""
    for line in prompt[:4000].splitlines():
        words = re.sub(r"^\s*(#{1,6}|[-*+>]|\d+[.)])\s+(\[[ xX]\]\s+)?", "", line)
        if re.search(r"\w", words):
            return headline(words, MAX_TITLE_LENGTH)
    return headline(prompt, MAX_TITLE_LENGTH)
