"""Where a task's work is, how several tasks fit together, and what the user decided."""

from typing import NotRequired, TypedDict


class DeliveryView(TypedDict):
    """Where a task works. Work in place has only `mode` and `workdir`.

    `branch` and `commit` are None until there is work on a branch. `workdir` may have been removed.
    """

    mode: str
    branch: str | None
    base: str | None
    commit: str | None
    workdir: str
    repository: NotRequired[str]
    start: NotRequired[str | None]
    # The remote branch that it starts from. `base` is the local one that tracks it.
    remoteBase: NotRequired[str | None]
    withChanges: NotRequired[bool]
    leftOut: NotRequired[list[str]]
    # Of what would be accepted: the files that changed, and the lines.
    files: NotRequired[int]
    added: NotRequired[int]
    removed: NotRequired[int]


class UpdateView(TypedDict):
    """How a task was last brought up to date. `by` is "user", "night" or "manager".

    `on` are the undecided tasks that it was put on top of, and `files` those that the update changed.
    """

    by: str
    on: list[str]
    files: list[str]
    earlierCommit: str
    commit: str | None
    summary: str


ConflictView = TypedDict("ConflictView", {"task": str, "with": list[str], "files": list[str]})
"""A task that does not merge after the tasks in `with`, or if there are none, with the base itself."""


class BreakageView(TypedDict):
    """A task that merges, but with which a check fails."""

    task: str
    check: str
    output: str


class HeldBackView(TypedDict):
    """A task that was not merged, because one that it builds on was not."""

    task: str
    parent: str
    parentTitle: str


class TogetherView(TypedDict):
    """How a repository's unreviewed branches fare when they are merged in order on their base.

    `verdict` is None until the checks have run, and "failed" if any task broke one. `tasks` are then those
    that merge, and pass together if they have checks. `breaks` is the first task in `broken`.
    """

    folder: str
    base: str
    tasks: list[str]
    conflicts: list[ConflictView]
    broken: list[BreakageView]
    breaks: str | None
    heldBack: list[HeldBackView]
    titles: dict[str, str]
    verdict: str | None
    problem: str | None
    # The app is running the checks now.
    checking: bool
    # Checks ran on `tasks`.
    hasChecks: bool
    # The tasks that were made with uncommitted edits, and did not stand without them.
    needsEdits: list[str]


class DecisionView(TypedDict):
    """What came of accepting, undoing, discarding or restoring one task. `reason` says why not, unless `ok`.

    `files` are those that it lands or takes out. `warning` is for work that lands though it did not end
    well, or that cannot be taken out whole.
    """

    id: str
    title: str
    ok: bool
    review: str | None
    reason: str | None
    base: str | None
    commit: str | None
    files: list[str]
    undo: str | None
    warning: str | None


class CommitMessageView(TypedDict):
    """The message for a task's work as one commit. Once it is `edited`, the work lands as that."""

    id: str
    message: str
    edited: bool


class TryView(TypedDict):
    """A ready copy of these tasks' work. `problem` says what could not be installed or set up."""

    folder: str
    tasks: list[str]
    # The branch that commits made there join. None for a copy of several tasks.
    branch: str | None
    # Those that were sent, as a command in the copy should have them.
    variables: dict[str, str]
    problem: str | None


class PullRequestView(TypedDict):
    """What `pr` would publish or, if `pushed`, did. Unless `opened`, `url` is the page to open it on."""

    id: str
    tasks: list[str]
    remote: str
    address: str
    branch: str
    base: str
    title: str
    body: str
    commits: list[str]
    files: list[str]
    # Send this back with `yes`, to publish only if all this is still the same.
    fingerprint: str
    pushed: bool
    opened: bool
    url: str | None
    problem: str | None


class CommitView(TypedDict):
    """One commit on a task's branch. `subject` is the first line of `message`."""

    id: str
    subject: str
    message: str
    author: str
    at: int
