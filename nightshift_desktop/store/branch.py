"""The value in a task's `branch` column."""

from dataclasses import dataclass, field
from typing import Any, Self


@dataclass(frozen=True)
class Open:
    """The branch awaits work, or the user's decision."""


@dataclass(frozen=True)
class Accepting:
    """An accept is under way. After a crash, its plan says what to finish or take back."""

    plan: dict[str, Any]


@dataclass(frozen=True)
class Landed:
    """The work is on the base, up to this commit."""

    commit: str


@dataclass(frozen=True)
class Dropped:
    """The branch was closed without landing. Its commits are kept under a ref of Nightshift's."""


BranchState = Open | Accepting | Landed | Dropped


@dataclass(frozen=True, kw_only=True)
class Branch:
    """Where a task's branch starts, what is on it, and what has become of it. A new field needs a default."""

    checkout: str
    repository: str
    """The main worktree, if `checkout` is a linked one."""
    subfolder: str
    base: str
    with_changes: bool = False
    is_partial_clone: bool = False
    parents: list[str] = field(default_factory=list)
    """The tasks whose work this one builds on. Accepting it accepts them first."""
    from_commit: str | None = None
    """Where to start, in place of the base's tip."""

    name: str | None = None
    start: str | None = None
    tip: str | None = None
    """The work is the commits after `start`, up to `tip`. None until some has been delivered."""
    own_tip: str | None = None
    """The last commit up to which all of them are the task's own, and none is the user's."""
    earlier_name: str | None = None
    """The branch of an earlier run, which stays because the user had committed on it."""
    next_message: str | None = None
    """The agent's commit message for what is not committed yet."""
    message: str | None = None
    """The agent's commit message for its first delivery, which stands for the work as a whole."""
    edited_message: str | None = None
    """The user's own. With one, the work lands as one commit."""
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

    kept_files: list[str] = field(default_factory=list)
    """The ignored files that the task made. Of very many, only the first."""
    kept_in_copy: bool = False
    """They are past the size limit, so they are still in the copy."""

    needs_edits: bool = False
    """The work does not stand without the user's uncommitted edits, so their commit stays in it."""
    update_wanted: bool = False
    conflicted: list[str] = field(default_factory=list)
    """The files in which an update left conflicts for the agent."""
    stranded: list[str] = field(default_factory=list)
    """What is in the copy and cannot be on the branch."""
    failed_with: list[str] = field(default_factory=list)
    """The tasks with which it was merged when the joint check failed. The one at fault lists itself too."""
    published: str | None = None
    """The commit that `pr` last pushed with this work in it."""
    landed_on: str | None = None
    """The base's tip just before `accept` put this work on it."""
    state: BranchState = field(default_factory=Open)

    @property
    def is_open(self) -> bool:
        return isinstance(self.state, Open | Accepting)

    @property
    def has_work(self) -> bool:
        return self.tip is not None and self.is_open

    @property
    def has_other_work(self) -> bool:
        """Whether the task made something that is not on its branch."""
        return bool(self.stranded or self.kept_files)

    @property
    def needs_its_copy(self) -> bool:
        """Whether some of the delivered work is nowhere but in the copy."""
        return bool(self.stranded) or self.kept_in_copy

    @property
    def landed_commit(self) -> str | None:
        return self.state.commit if isinstance(self.state, Landed) else None

    @property
    def foundation(self) -> tuple[str, str, list[str]]:
        """What the work builds on. Tasks that agree in this may start from the same commit."""
        return self.repository, self.base, self.parents

    def to_json(self) -> dict[str, Any]:
        """The stored form, in which the state takes three keys."""
        stored = vars(self).copy()
        del stored["state"]
        stored["landing"] = self.state.plan if isinstance(self.state, Accepting) else None
        stored["landed"] = self.landed_commit
        stored["is_gone"] = not self.is_open
        return stored

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        values = stored.copy()
        plan = values.pop("landing", None)
        commit = values.pop("landed", None)
        is_gone = values.pop("is_gone", False)
        state: BranchState = Open()
        if commit:
            state = Landed(commit)
        elif is_gone:
            state = Dropped()
        elif plan:
            state = Accepting(plan)
        return cls(**values, state=state)
