"""Work in one folder under one contract: guarded, snapshotted and journalled. Every call blocks."""

import threading
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from sqlmodel import select

from nightshift_desktop.api_types import DiffView
from nightshift_desktop.contract.acceptance import tests_among
from nightshift_desktop.contract.journal import Journal, Kind, written
from nightshift_desktop.contract.journal_entries import ActionEntry, BeganEntry, ChangesEntry, RollbackEntry
from nightshift_desktop.contract.terms import Contract, Decision
from nightshift_desktop.errors import NightshiftError, WrongState
from nightshift_desktop.guard import Action, Guard, Verdict
from nightshift_desktop.home import Home
from nightshift_desktop.snapshots.history import History, Plan, Snapshot
from nightshift_desktop.snapshots.history import Kind as SnapshotKind
from nightshift_desktop.snapshots.results import HELD
from nightshift_desktop.store.database import Database
from nightshift_desktop.store.tables import Attempt, FolderRun, Task
from nightshift_desktop.text.language import tr

MAX_LISTED_CHANGES = 2000
MAX_ACTION_CHARACTERS = 4000


class Run:
    """The work of one task, or of one script, in a folder."""

    def __init__(
        self, database: Database, store: Path | None, run_id: str, folder: Path, contract: Contract
    ) -> None:
        """`store` is where snapshots are kept, or None to take none."""
        self.id = run_id
        self.folder = folder
        self.contract = contract
        self.journal = Journal(database, run_id)
        self._history = History(store, folder, run_id, contract.snapshot.exclude) if store else None
        self._database = database
        self.guard = Guard(contract, self._history.coverage if self._history else None, folder, self._marks)
        # Subagents ask at the same time.
        self._judging = threading.RLock()
        self._is_aside = False
        self._is_idle = False

    @property
    def history(self) -> History:
        if self._history is None:
            raise WrongState(tr("This task runs without snapshots, so there is nothing to compare or undo."))
        return self._history

    def irreplaceable_paths(self) -> list[Path]:
        """Lists the files that no snapshot covers.

        Empty if snapshots are off, since the user then wants no undo.
        """
        return self._history.irreplaceable_paths() if self._history else []

    def _marks(self) -> list[str]:
        """Lists the marks that identify the run's processes: its own id, and those of its attempts."""
        with self._database.reading() as session:
            return [self.id, *session.exec(select(Attempt.id).where(Attempt.task_id == self.id))]

    def begin(self, label: str = "") -> Snapshot | None:
        snapshot = self.snapshot("start", label)
        self.journal.add(Kind.BEGAN, {})
        return snapshot

    def end(self, last_alive: float | None = None) -> bool:
        """Ends the run, and returns whether it has changed files or may have."""
        if self._history is None:
            return True
        self.snapshot("end", last_alive=last_alive)
        return self.record_changes()

    def step_aside(self) -> None:
        """Stops counting changes in the folder as the task's, while the task is held."""
        with self._judging:
            if not self._is_aside:
                self._is_aside = True
                self.snapshot("end", HELD)

    def step_back_in(self) -> None:
        """Takes the folder back after `step_aside`, before the task goes on."""
        with self._judging:
            if self._is_aside:
                self.snapshot("start", HELD)
                self._is_aside = False
                if self._is_idle:
                    self.history.pause()

    def begin_idle_time(self) -> None:
        """Count changes as the user's until the next tool that may write."""
        with self._judging:
            if self._history is not None and not self._is_idle:
                if not self._is_aside:
                    self._history.pause()
                self._is_idle = True

    def end_idle_time(self, was_idle: bool = True) -> None:
        """Count changes as the task's again. Unless it `was_idle`, that includes those made meanwhile."""
        with self._judging:
            if not self._is_idle:
                return
            if was_idle:
                # A full disk must not stop the work, though nothing then tells the user's changes apart.
                with suppress(NightshiftError):
                    self.history.resume()
                    self._is_idle = False
                    return
            self.history.cancel_pause()
            self._is_idle = False

    def end_if_left_open(self, ended_at: float) -> None:
        """Ends a run whose last snapshot failed, as on a full disk. Later changes are still the user's."""
        taken = self._history.snapshots() if self._history else []
        if taken and taken[-1].kind in ("start", "step"):
            self.end(last_alive=ended_at)

    def snapshot(
        self, kind: SnapshotKind, label: str = "", last_alive: float | None = None
    ) -> Snapshot | None:
        if self._history is None:
            return None
        snapshot = self._history.take(kind, label[:200], last_alive)
        self.journal.add(Kind.SNAPSHOT, snapshot.to_json())
        return snapshot

    def list_changes(self) -> ChangesEntry:
        work = self.history.work()
        changes = work.changes
        caveats = work.caveats.to_json()
        return {
            "uncertain": caveats["uncertain"],
            "vanished": caveats["vanished"],
            "uncaptured": caveats["uncaptured"],
            "changes": [change.to_json() for change in changes[:MAX_LISTED_CHANGES]],
            "total": len(changes),
            "tests": tests_among((change.path for change in changes), self.contract)[:MAX_LISTED_CHANGES],
        }

    def record_changes(self) -> bool:
        listed = self.list_changes()
        self.journal.add(Kind.CHANGES, listed)
        return listed["total"] > 0

    def diff(self) -> DiffView:
        """What the run changed. After a rollback it is still the work, with the way to bring it back."""
        rollback = self._standing_rollback()
        work = self.history.work(with_patch=True, before_rollback=rollback is not None)
        caveats = work.caveats.to_json()
        return {
            "id": self.id,
            "changes": [change.to_json() for change in work.changes],
            "patch": work.patch,
            "uncertain": caveats["uncertain"],
            "vanished": caveats["vanished"],
            "uncaptured": caveats["uncaptured"],
            "rolledBack": {**rollback, "undo": work.undo} if rollback and work.undo else None,
        }

    def text_in_diff(self, name: str) -> bytes | None:
        """The new version of a text file in `diff`, or None if it has no such file."""
        return self.history.text_of(name, before_rollback=self._standing_rollback() is not None)

    def _standing_rollback(self) -> RollbackEntry | None:
        """The last rollback, unless the run is still open and has gone on since."""
        rollback = self.last_rollback()
        has_gone_on = rollback and not rollback.get("partial") and self.history.changes()
        return None if has_gone_on else rollback

    def withholds_rollback(self) -> bool:
        """Whether to refuse a rollback that no person asked for: it is unknown who changed some files."""
        if not self.history.work().caveats.in_doubt:
            return False
        self.journal.add(Kind.CHANGES, {**self.list_changes(), "rollbackWithheld": True})
        return True

    def judge(self, action: Action, minutes: float, snapshot_follows: bool = False) -> Verdict:
        """An action that is called recoverable has its snapshot by the time this returns."""
        curfew = self.contract.curfew.after_minutes
        with self._judging:
            # A subagent may act while another's request is held.
            self.step_back_in()
            verdict = self.guard.judge(action, past_curfew=curfew is not None and minutes >= curfew)
            if verdict.decision is not Decision.REFUSE and action.may_write:
                self.end_idle_time()
            if verdict.decision is not Decision.REFUSE and verdict.needs_snapshot and not snapshot_follows:
                try:
                    self.snapshot("step", action.describe())
                except NightshiftError as error:
                    reason = tr("It could not be undone, because no snapshot can be taken. {error}")
                    verdict = replace(verdict, decision=Decision.REFUSE, reason=reason.format(error=error))
            entry: ActionEntry = {
                "action": _described(action),
                "decision": verdict.decision,
                "level": verdict.level,
                "reason": verdict.reason,
                "paths": list(verdict.paths),
            }
            self.journal.add(Kind.ACTION, entry)
        return verdict

    def note_refusal(self, action: Action, reason: str) -> None:
        self.journal.add(Kind.ACTION, {"action": _described(action), "decision": "refuse", "reason": reason})

    def roll_back(
        self, to: str | None = None, overwrite_conflicts: bool = False, journalled: bool = True
    ) -> tuple[Plan, bool]:
        """The plan that was carried out, and whether changes of the run remain."""
        plan = self.history.rollback(to, overwrite_conflicts)
        for snapshot in self.history.snapshots():
            if snapshot.id == plan.undo:
                self.journal.add(Kind.SNAPSHOT, snapshot.to_json())
        remains = self.record_changes()
        if journalled:
            to_start = to is None or plan.to_start or not remains
            # After a repeated rollback, the work is still in the snapshot from before the first one.
            earlier = self.last_rollback() if to_start else None
            summary: RollbackEntry = {
                "undo": earlier["undo"] if earlier else plan.undo,
                "paths": len(plan.steps) + (earlier["paths"] if earlier else 0),
                "conflicts": len(plan.conflicts),
                "toStart": to_start,
                "partial": plan.partial or (to_start and remains),
            }
            self.journal.add(Kind.ROLLBACK, summary)
        return plan, remains

    def last_rollback(self) -> RollbackEntry | None:
        """The rollback to the start, if that is the last thing that happened to the work."""
        entries = self.journal.entries()
        began = max((one.number for one in written(entries, BeganEntry)), default=0)
        rollbacks = [one.data for one in written(entries, RollbackEntry) if one.number > began]
        return rollbacks[-1] if rollbacks and rollbacks[-1]["toStart"] else None


def _described(action: Action) -> str:
    return action.describe()[:MAX_ACTION_CHARACTERS]


def run_of(home: Home, database: Database, work: Task | FolderRun, folder: Path | None = None) -> "Run":
    """Opens the run of a piece of work.

    `folder` is where it works, if that is not the folder that it was given. Blocks.
    """
    takes_snapshots = isinstance(work, FolderRun) or work.takes_snapshots
    store = home.snapshots if takes_snapshots else None
    contract = Contract.model_validate(work.contract)
    return Run(database, store, work.id, folder or Path(work.folder), contract)
