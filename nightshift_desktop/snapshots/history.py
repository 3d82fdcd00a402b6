"""The snapshots of one run: taking them, seeing what the task changed, and undoing it."""

import logging
import os
import secrets
import time
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import dropwhile
from pathlib import Path

from nightshift_desktop.errors import BadInput, NightshiftError, NotFound
from nightshift_desktop.snapshots import records, uncovered_notes
from nightshift_desktop.snapshots.authorship import edits_until, path_histories, progress
from nightshift_desktop.snapshots.capture import Capture
from nightshift_desktop.snapshots.coverage import Coverage
from nightshift_desktop.snapshots.folder_listing import list_folder
from nightshift_desktop.snapshots.other_runs import changed_by
from nightshift_desktop.snapshots.planning import Rollback
from nightshift_desktop.snapshots.records import Record
from nightshift_desktop.snapshots.restore import Restorer
from nightshift_desktop.snapshots.results import (
    IDLE,
    Change,
    Kind,
    LeftOut,
    Plan,
    Probe,
    Snapshot,
    Step,
    Work,
)
from nightshift_desktop.snapshots.store import SUFFIX, Store, opened, require_space, store_path
from nightshift_desktop.snapshots.summary import Summary
from nightshift_desktop.snapshots.trees import Trees, write_tree
from nightshift_desktop.snapshots.uncovered_changes import UncoveredChanges
from nightshift_desktop.text.language import tr

__all__ = ["Change", "History", "Kind", "LeftOut", "Plan", "Probe", "Snapshot", "Step", "forget", "probe"]


class History:
    """One run's snapshots. Every call blocks, and is safe from any thread or process.

    A run is one or more attempts, each "start", any number of "step", then "end". What changes
    outside an attempt, or between `pause` and `resume`, is the user's.
    """

    def __init__(self, root: Path, folder: Path, run_id: str, exclude: Sequence[str] = ()) -> None:
        self.coverage = Coverage(folder, exclude, root)
        self._run_id = run_id
        self._path = store_path(root, self.coverage.folder)

    def take(self, kind: Kind, label: str = "", last_alive: float | None = None) -> Snapshot:
        """Take a snapshot. With an "end" after a crash, changes after `last_alive` are of unknown author."""
        with opened(self._path) as store:
            earlier = records.load(store, self._run_id)
            record = self._capture(store, earlier, kind, label)
            if kind == "end" and last_alive is not None and earlier and earlier[-1].attempt_open:
                record.after_crash = True
                folder = self.coverage.folder
                record.edits = edits_until(Trees(store), folder, earlier[-1].tree, record.tree, last_alive)
            records.append(store, self._run_id, record)
            return record.snapshot(store)

    def pause(self) -> None:
        """Count what changes from now on as the user's."""
        self.take("end", IDLE)

    def resume(self) -> None:
        """Count what changes from now on as the task's again."""
        with opened(self._path) as store:
            earlier = records.load(store, self._run_id)
            record = self._capture(store, earlier, "start", IDLE)
            if _is_paused(earlier) and earlier[-1].tree == record.tree:
                # Most pauses see no change, and need no record.
                records.remove_last(store, self._run_id)
            else:
                records.append(store, self._run_id, record)

    def is_paused(self) -> bool:
        with opened(self._path) as store:
            return _is_paused(records.load(store, self._run_id))

    def cancel_pause(self) -> None:
        """Count what has changed since `pause` as the task's after all."""
        with opened(self._path) as store:
            if _is_paused(records.load(store, self._run_id)):
                records.remove_last(store, self._run_id)

    def snapshots(self) -> list[Snapshot]:
        with opened(self._path) as store:
            run = records.load(store, self._run_id)
            return [record.snapshot(store) for record in run if not record.marks_idle_time]

    def changes(self) -> list[Change]:
        """What the task has changed and no rollback has undone."""
        with opened(self._path) as store:
            return self._summary(store, records.load(store, self._run_id)).changes()

    def patch(self) -> str:
        with opened(self._path) as store:
            return self._summary(store, records.load(store, self._run_id)).patch()

    def work(self, with_patch: bool = False, before_rollback: bool = False, after: float = 0) -> Work:
        """The changes with their caveats.

        `before_rollback` looks past the latest rollbacks. `after` leaves out the attempts that began earlier.
        """
        with opened(self._path) as store:
            run = records.load(store, self._run_id)
            if after:
                run = list(dropwhile(lambda record: record.kind != "start" or record.at < after, run))
            run, undo = _before_rollbacks(run) if before_rollback else (run, None)
            summary = self._summary(store, run)
            return Work(summary.changes(), summary.caveats(), summary.patch() if with_patch else "", undo)

    def text_of(self, name: str, before_rollback: bool) -> bytes | None:
        """A text file as the task left it. None if it changed no such file."""
        with opened(self._path) as store:
            run = records.load(store, self._run_id)
            return self._summary(store, _before_rollbacks(run)[0] if before_rollback else run).text_of(name)

    def irreplaceable_paths(self) -> list[Path]:
        """The files and folders that no snapshot holds and no build makes again. Links are not among them."""
        # With an overflow given, a folder that the task has filled past the limit is no error.
        left_out = list_folder(self.coverage, overflow={}).left_out
        names = [one.path for one in left_out if one.reason in uncovered_notes.IRREPLACEABLE]
        paths = [self.coverage.folder / name for name in sorted(names)]
        return [path for path in paths if not path.is_symlink()]

    def interrupted_rollback(self) -> bool:
        with opened(self._path) as store:
            return _interrupted(records.load(store, self._run_id)) is not None

    def plan_rollback(self, to: str | None = None, overwrite_conflicts: bool = False) -> Plan:
        with opened(self._path) as store:
            earlier = records.load(store, self._run_id)
            record, rollback = self._prepare(Trees(store), earlier, to, overwrite_conflicts)
            plan = rollback.plan(record.rollback_to or "")
        return self._with_other_runs(plan, earlier)

    def rollback(self, to: str | None = None, overwrite_conflicts: bool = False) -> Plan:
        """Go back to a snapshot, by its id or a prefix. None is the start, or an interrupted rollback's."""
        with opened(self._path) as store:
            trees, earlier = Trees(store), records.load(store, self._run_id)
            record, rollback = self._prepare(trees, earlier, to, overwrite_conflicts)
            restorer = Restorer(trees, self.coverage.folder)
            if interrupted := _interrupted(earlier):
                restorer.clear_scratch(interrupted.edits)
            record.edits, record.unfinished = list(rollback.edits.values()), True
            position = records.append(store, self._run_id, record)
            for path in restorer.apply(record.edits, record.tree):
                rollback.give_up(path)
            record.edits, record.unfinished = [*rollback.edits.values(), *rollback.written_off], False
            records.replace(store, position, record)
            plan = rollback.plan(record.rollback_to or "", record.undo)
        return self._with_other_runs(plan, earlier)

    def _with_other_runs(self, plan: Plan, run: list[Record]) -> Plan:
        names = changed_by(self._path.parent, self.coverage.folder, self._run_id, run[0].at, plan.conflicts)
        return replace(plan, changed_by=names, to_start=plan.to == run[0].id)

    def _prepare(
        self, trees: Trees, earlier: list[Record], to: str | None, overwrite: bool
    ) -> tuple[Record, Rollback]:
        interrupted = _interrupted(earlier)
        first = _find(earlier, interrupted.rollback_to if interrupted and to is None else to)
        record = self._capture(trees.store, earlier, "rollback", "")
        record.rollback_to, record.undo = earlier[first].id, record.id
        changed = path_histories(trees, earlier[first:], lambda: record.tree)
        agreed: set[str] = set()
        if interrupted and interrupted.rollback_to == record.rollback_to:
            record.undo = interrupted.undo
            agreed = {edit.path for edit in progress(trees, interrupted, record.tree)}
        rollback = Rollback(
            trees,
            changed,
            goal=earlier[first].tree,
            now=record.tree,
            may_overwrite=lambda path: overwrite or path in agreed,
            folder=self.coverage.folder,
            uncovered=UncoveredChanges(trees, [*earlier[first:], record]),
            overwrite_in_repositories=overwrite,
        )
        return record, rollback

    def _capture(self, store: Store, earlier: list[Record], kind: Kind, label: str) -> Record:
        at = time.time()
        left_out: list[LeftOut] = []
        if earlier and kind in ("end", "rollback") and not os.path.lexists(self.coverage.folder):
            # Deleting the folder itself can be undone too.
            tree = write_tree(store, {})
        else:
            capture = Capture(store, self.coverage, _last_settled_tree(earlier))
            tree, left_out = capture.tree, capture.left_out
        was_open = bool(earlier) and earlier[-1].attempt_open
        is_open = was_open if kind == "rollback" else kind != "end"
        left_out_digest = records.put_left_out(store, left_out)
        record = Record(secrets.token_hex(4), kind, label, at, tree, left_out_digest, is_open)
        uncovered_notes.note(store, record.id, self.coverage, left_out)
        return record

    def _summary(self, store: Store, run: list[Record]) -> Summary:
        if run and (run[-1].attempt_open or run[-1].unfinished):
            # Never committed, so that watching a running task does not grow the store.
            run = [*run, self._capture(store, run, "end", "")]
        return Summary(Trees(store), self.coverage.folder, run)


def probe(root: Path, folder: Path, exclude: Sequence[str] = ()) -> Probe:
    """What a snapshot would hold. Raises what taking one would, but reads no file."""
    coverage = Coverage(folder, exclude, root)
    found = list_folder(coverage)
    with opened(store_path(root, coverage.folder)) as store:
        # With earlier snapshots, there is no telling how little is new.
        if not store.sql("SELECT 1 FROM snapshots").fetchone():
            require_space(root, found.bytes)
    return Probe(found.files, found.bytes, sorted(found.left_out))


def forget(root: Path, run_ids: Iterable[str]) -> None:
    """Drop these runs, and free the space that only they used."""
    unwanted = set(run_ids)
    for path in root.glob(f"*{SUFFIX}") if unwanted else ():
        try:
            with opened(path) as store:
                records.drop(store, unwanted)
        except NightshiftError as error:
            # One folder's damaged or newer store must not keep the others from being pruned.
            logging.getLogger(__name__).warning("%s", error)


def _is_paused(run: list[Record]) -> bool:
    return bool(run) and run[-1].marks_idle_time and not run[-1].attempt_open


def _last_settled_tree(run: list[Record]) -> str | None:
    """The folder when the task was last not in mid-work, and so not halfway through filling it."""
    settled = [record for record in run if record.kind != "step" and not record.marks_idle_time] or run[:1]
    return settled[-1].tree if settled else None


def _before_rollbacks(run: list[Record]) -> tuple[list[Record], str | None]:
    """The run up to the rollbacks that it ends with, and the snapshot that undoes them all."""
    count = len(run)
    while count and run[count - 1].rollback_to:
        count -= 1
    if count == len(run):
        return run, None
    first = run[count]
    as_ending = Record(first.id, "end", "", first.at, first.tree, first.left_out, attempt_open=False)
    return [*run[:count], as_ending], first.id


def _interrupted(run: list[Record]) -> Record | None:
    """The last rollback, if it did not finish and the task has not gone on since."""
    for record in reversed(run):
        if record.rollback_to or record.kind in ("start", "step"):
            return record if record.unfinished else None
    return None


def _find(run: list[Record], prefix: str | None) -> int:
    if not run:
        remedy = tr("It has not started, ran without snapshots, or is older than the history that is kept.")
        raise NotFound(tr("This run has no snapshots."), remedy)
    if prefix is None:
        return 0
    wanted = prefix.strip().lower()
    matches = [index for index, record in enumerate(run) if wanted and record.id.startswith(wanted)]
    if not matches:
        cause = tr("This run has no snapshot {id}.").format(id=prefix)
        raise NotFound(cause, tr("Its brief lists the snapshots."))
    if len(matches) > 1:
        cause = tr("More than one snapshot starts with {id}.").format(id=prefix)
        raise BadInput(cause, tr("Give more of the id."))
    return matches[0]
