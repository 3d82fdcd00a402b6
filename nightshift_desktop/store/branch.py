"""The value in a task's `branch` column."""

from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal, Self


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
UpdatedBy = Literal["user", "night", "manager"]
"""Its agent, because the user asked or unasked, or a package manager that made a lock file again."""


@dataclass(frozen=True, kw_only=True)
class Version:
    """A task's work before an update, with all that is needed to go back to it."""

    start: str
    tip: str
    own_tip: str | None
    parents: list[str]
    conflicted: list[str]
    checked_tree: str | None
    acceptance_entry: int | None
    """The number of the journal's entry that has its checks' results."""
    answer: str
    verdict: str | None
    evidence: dict[str, Any] | None
    standing: dict[str, Any]
    """The other columns of the task that an attempt changes."""


@dataclass(frozen=True, kw_only=True)
class Update:
    """One merge of the base, and of other tasks, into a task's work."""

    earlier: Version
    by: UpdatedBy
    made_on: list[str]
    """The undecided tasks that it put under the work."""
    landed: list[str]
    """The accepted tasks that came with the base, and clashed with the work."""
    inputs: str = ""
    """Stands for the work that it met."""
    tip: str | None = None
    """The commit that it delivered."""
    is_settled: bool = False
    files: list[str] = field(default_factory=list)
    """The files that it resolved or changed."""


@dataclass(frozen=True)
class FailedUpdate:
    """Why an update was taken back. The night does not try it again on the same `inputs`."""

    kind: Literal["markers", "checks", "dropped_others", "dropped_own", "unresolved", "stopped"]
    inputs: str
    files: list[str] = field(default_factory=list)
    outcome: str | None = None
    detail: str = ""
    commit: str | None = None
    """The rejected update, if the user may choose to keep it after all."""


@dataclass(frozen=True, kw_only=True)
class Branch:
    """Where a task's branch starts, what is on it, and what has become of it. A new field needs a default."""

    checkout: str
    repository: str
    """The main worktree, if `checkout` is a linked one."""
    subfolder: str
    base: str
    remote_base: str | None = None
    """The remote branch to start from, such as "origin/main". `base` is the local one that tracks it."""
    remote_tip: str | None = None
    """Where that was when the task began."""
    fetch_problem: str | None = None
    """Why it could not be fetched then, so that `remote_tip` is only the last one known."""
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
    has_secret_in_history: bool = False
    """An earlier commit adds a secret, so the work is accepted and published as one commit."""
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
    updates: list[Update] = field(default_factory=list)
    """Oldest first. Only the last can be unsettled."""
    night_updates: list[float] = field(default_factory=list)
    """When its agent was last asked for an update that the user had not asked for."""
    failed_update: FailedUpdate | None = None
    stranded: list[str] = field(default_factory=list)
    """What is in the copy and cannot be on the branch."""
    earlier_copies: str | None = None
    """The folder to which copies with such things were moved, once they were no longer needed."""
    failed_with: list[str] = field(default_factory=list)
    """The tasks with which it was merged when the joint check failed. The one at fault lists itself too."""
    fails_together: bool = False
    """It broke a check in the last joint check."""
    published: str | None = None
    """The commit that `pr` last pushed with this work in it."""
    landed_on: str | None = None
    """The base's tip just before `accept` put this work on it."""
    was_undone: bool = False
    """The user took it out of the base again, so the night does not update it and `accept --all` skips it."""
    accepted_cost: dict[str, int] | None = None
    """What the task had cost when its earlier work was accepted, if it has been sent back since."""
    state: BranchState = field(default_factory=Open)

    @property
    def named_base(self) -> str:
        """The base as an order names it."""
        return self.remote_base or self.base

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
    def foundation(self) -> tuple[str, str, list[str], str | None]:
        """What the work builds on. Tasks that agree in this may start from the same commit."""
        return self.repository, self.base, self.parents, self.remote_base

    @property
    def own_parents(self) -> list[str]:
        """The parents that no update added."""
        return self.updates[0].earlier.parents if self.updates else self.parents

    @property
    def update_under_way(self) -> Update | None:
        return self.updates[-1] if self.updates and not self.updates[-1].is_settled else None

    @property
    def is_updated_unasked(self) -> bool:
        """Whether the night's update has begun, and is not yet settled."""
        return self.update_under_way is not None and self.update_under_way.by == "night"

    def with_last_update(self, **facts: Any) -> list[Update]:
        return [*self.updates[:-1], replace(self.updates[-1], **facts)]

    def to_json(self) -> dict[str, Any]:
        """The stored form, in which the state takes three keys."""
        stored = asdict(self)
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
        values["updates"] = [
            Update(**(one | {"earlier": Version(**one["earlier"])})) for one in values.get("updates", ())
        ]
        if failed := values.get("failed_update"):
            values["failed_update"] = FailedUpdate(**failed)
        state: BranchState = Open()
        if commit:
            state = Landed(commit)
        elif is_gone:
            state = Dropped()
        elif plan:
            state = Accepting(plan)
        return cls(**values, state=state)
