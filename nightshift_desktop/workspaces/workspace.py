"""What the engine asks of the place where a task works."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from nightshift_desktop.api_types import DiffView, RollbackPlan
from nightshift_desktop.contract.acceptance import Acceptance, Follow, run_acceptance, unfollowed
from nightshift_desktop.errors import BadInput
from nightshift_desktop.runtime.threads import Threads
from nightshift_desktop.store.tables import Task
from nightshift_desktop.tasks.lifecycle.attempts import Leftover
from nightshift_desktop.text.language import tr

if TYPE_CHECKING:
    from nightshift_desktop.contract.commands import Runner
    from nightshift_desktop.evidence.findings import Finding
    from nightshift_desktop.guard import Action, Verdict
    from nightshift_desktop.workspaces.guarded_run import Run


class Workspace(ABC):
    """The place of one task, or of one run outside the queue. Every call blocks.

    An attempt calls `try_lock`, `prepare`, `set_up`, `begin`, `judge` for each action, `check`, `findings`,
    `finish`, `hand_over` and `unlock`, in that order. The coroutines block only the given thread.
    `diff` and `plan_rollback` write nothing, and may be called at any time.
    """

    folder: Path
    """Where the agent and the checks run."""

    @property
    @abstractmethod
    def run(self) -> "Run":
        """The contract, the guard and the journal. Its snapshots are for the workspace alone to write."""

    @abstractmethod
    def try_lock(self) -> bool:
        """Locks the folder without waiting, and returns whether that worked."""

    @abstractmethod
    def unlock(self) -> None: ...

    @abstractmethod
    def alone(self) -> AbstractContextManager[None]:
        """Holds the lock outside an attempt. Raises WrongState if the folder is in use."""

    @abstractmethod
    def prepare(self) -> None:
        """Makes the folder ready for work. Raises NightshiftError if no work can be done there."""

    def read_only_paths(self) -> list[Path]:
        """Lists the files that the sandbox makes read-only, since no snapshot could restore them."""
        return []

    def variables(self, environment: Mapping[str, str]) -> dict[str, str]:
        """The environment of the processes that run there."""
        return dict(environment)

    async def set_up(self, runner: "Runner", thread: Threads, note: Callable[[str, str], None]) -> "Runner":
        """Runs what must run before the agent, and gives the runner for all that follows."""
        return runner

    async def check(self, runner: "Runner", thread: Threads, follow: Follow = unfollowed) -> Acceptance:
        """Runs the contract's checks on the work as it is now."""
        return await run_acceptance(await thread.run(lambda: self.run.contract), runner, follow)

    @abstractmethod
    async def findings(self, acceptance: "Acceptance", thread: Threads) -> "list[Finding] | None":
        """The evidence for work whose checks have just passed. None if it changed nothing."""

    def hand_over(self, leftover: Leftover, has_failed: bool) -> Leftover:
        """Delivers the work, after `finish`, if the task has stopped and is not merely waiting to go on."""
        return leftover

    def has_changes(self) -> bool:
        """Whether the task has changed anything so far, or may have."""
        return bool(self.diff()["changes"])

    @abstractmethod
    def diff_after(self, look: Mapping[str, Any]) -> DiffView:
        """What has changed since the user sent the task back. `look` is its `last_look`."""

    def diff_since(self, commit: str) -> DiffView:
        raise BadInput(tr("Only a task on a branch has commits to compare with."))

    @abstractmethod
    def begin(self) -> None:
        """Begins the work. Whatever changes from now on is the task's."""

    def judge(self, action: "Action", minutes: float) -> "Verdict":
        """Asks the guard, and takes the snapshot that the action needs."""
        return self.run.judge(action, minutes)

    def step_aside(self) -> None:  # noqa: B027
        """Gives up the folder while the task is held, where someone else can work in it meanwhile."""

    def step_back_in(self) -> None:  # noqa: B027
        """Takes the folder back when the hold is over."""

    def begin_idle_time(self) -> None:  # noqa: B027
        """Notes that no tool or job is running. The next call that `judge` lets write ends this."""

    @abstractmethod
    def finish(self, task: Task, has_failed: bool, last_alive: float | None = None) -> Leftover:
        """Closes an attempt's work. After a crash, `last_alive` is its last sign of life."""

    @abstractmethod
    def finish_if_left_open(self) -> None:
        """Finishes work that was left open, as after a full disk. Call it with the lock held."""

    @abstractmethod
    def diff(self) -> DiffView: ...

    @abstractmethod
    def plan_rollback(self, to: str | None, overwrite: bool) -> RollbackPlan: ...

    @abstractmethod
    def roll_back(self, to: str | None, overwrite: bool) -> tuple[RollbackPlan, bool]:
        """Rolls the work back. Returns the plan, and whether changes remain. Call it with the lock held."""

    @abstractmethod
    def deciding(self) -> AbstractContextManager[object]:
        """Holds the lock under which a decision is read, made and stored. It is not re-entrant."""

    @abstractmethod
    def discard(self, dry_run: bool) -> RollbackPlan | None:
        """Takes the task's work away, stores the decision, and gives what went. Call it inside `deciding`."""

    @abstractmethod
    def restore(self) -> Task:
        """Brings discarded work back, and makes the task pending. Call it inside `deciding`."""

    def tidy(self) -> None:  # noqa: B027
        """Removes what was kept only until the decision. Call it after `deciding`."""
