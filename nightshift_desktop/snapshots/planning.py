"""Decide what a rollback does to each path. Nothing here touches the folder."""

import stat
from collections.abc import Callable
from pathlib import Path

from nightshift_desktop.snapshots.coverage import folders_above, join, parent_of
from nightshift_desktop.snapshots.entries import Edit, Entry, is_directory, is_left_out
from nightshift_desktop.snapshots.git.directory import GitDirectory
from nightshift_desktop.snapshots.git.record import is_followed_in_parts
from nightshift_desktop.snapshots.git.undo import RepositoryUndo, may_be_deleted
from nightshift_desktop.snapshots.path_history import PathHistory
from nightshift_desktop.snapshots.results import Plan, Step
from nightshift_desktop.snapshots.summary import caveats_of
from nightshift_desktop.snapshots.trees import Trees, is_repository
from nightshift_desktop.snapshots.uncovered_changes import UncoveredChanges

_NEW_FOLDER = Entry(stat.S_IFDIR | 0o755, 0, "")


class Rollback:
    """The edits that undo a run's path_histories, and the paths that must be left alone."""

    def __init__(
        self,
        trees: Trees,
        path_histories: dict[str, PathHistory],
        goal: str,
        now: str,
        may_overwrite: Callable[[str], bool],
        folder: Path = Path(),
        uncovered: UncoveredChanges | None = None,
        overwrite_in_repositories: bool = False,
    ) -> None:
        self._trees = trees
        self._path_histories = path_histories
        self._goal = goal
        self._now = now
        self._may_overwrite = may_overwrite
        self._folder = folder
        self._uncovered = uncovered or UncoveredChanges(trees, [])
        self._overwrite_in_repositories = overwrite_in_repositories
        self.edits: dict[str, Edit] = {}
        self.conflicts: set[str] = set()
        # Edits that change nothing, and record that a path no longer counts as the task's change.
        self.written_off: list[Edit] = []
        self._merged: set[str] = set()
        # Each path of uncertain author that stays, and whether it replaced something.
        self._uncertain: dict[str, bool] = {}
        self._worktree_links: set[Path] = set()
        self._is_overwritable = False
        for path, history in path_histories.items():
            self._judge(path, history)
        self._holders = self._uncovered.holders(self.edits.values())
        for path in self._holders:
            self.give_up(path)
        self._keep_worktrees_in_use()
        self._keep_folders_in_use()
        self._provide_parents()

    def plan(self, to: str, undo: str | None = None) -> Plan:
        steps = [
            Step(path, "restore" if self.edits[path].after else "delete", path in self._merged)
            for path in sorted(self.edits)
        ]
        replaced = any(self._uncertain.values())
        caveats = caveats_of(self._path_histories, self._uncertain, self._uncovered, in_doubt=replaced)
        caveats.uncaptured[:] = [one for one in caveats.uncaptured if self._is_still_there(one.path)]
        beyond_reach = caveats.vanished or caveats.uncaptured or self._uncovered.repository
        return Plan(
            to,
            steps,
            sorted(self.conflicts),
            undo,
            caveats,
            holders=sorted(self._holders),
            partial=bool(self.conflicts or replaced or beyond_reach),
            overwritable=self._is_overwritable,
        )

    def give_up(self, path: str) -> None:
        self.edits.pop(path, None)
        self.conflicts.add(path)

    def _is_still_there(self, path: str) -> bool:
        return path not in self._path_histories or self._trees.entry_at(self._now, path) is not None

    def _judge(self, path: str, history: PathHistory) -> None:
        state = self._trees.state_at(self._now, path)
        if state == history.before:
            self.written_off.append(Edit(path, state, state, "rollback"))
        elif is_left_out(history.before) or is_left_out(state):
            # There is nothing to restore it from, or there would be nothing to undo that with.
            if not history.concerns_left_out:
                self._leave(path, history)
        elif history.is_unknown_addition:
            self._leave(path, history)
        elif is_followed_in_parts(self._trees, path, history) and (is_directory(state) or not history.after):
            self._judge_repository(path, history, state)
        elif is_repository(path, state) and GitDirectory(self._trees, state).is_real:
            self._judge_new_repository(path, history, state)
        elif not history.holds_users_work(state):
            self.edits[path] = Edit(path, state, history.before, "rollback")
        elif merged := history.undone(self._trees.store, state):
            self._merged.add(path)
            self._aim_for(path, state, merged)
        elif self._may_overwrite(path):
            self.edits[path] = Edit(path, state, history.before, "rollback")
        else:
            self._is_overwritable = True
            self._leave(path, history)

    def _judge_repository(self, path: str, history: PathHistory, state: Entry | None) -> None:
        overwrite = self._overwrite_in_repositories
        if state and not is_directory(state) and not overwrite:
            self._leave(path, history)
            return
        now = self._trees.entry_at(self._now, path)
        undo = RepositoryUndo(
            self._trees, self._folder, path, history.edits, now, overwrite, list(self._uncovered.vanished)
        )
        self.conflicts |= undo.conflicts
        self._uncertain |= undo.uncertain
        self._worktree_links |= undo.links
        self._is_overwritable |= undo.is_overwritable
        self._aim_for(path, now, undo.result)

    def _judge_new_repository(self, path: str, history: PathHistory, state: Entry | None) -> None:
        """One that the task made goes with its other files, but never once anyone else has used it."""
        if history.holds_users_work(state) or not may_be_deleted(self._trees, self._folder, path, state):
            self._leave(path, history)
        else:
            self.edits[path] = Edit(path, state, history.before, "rollback")

    def _aim_for(self, path: str, state: Entry | None, wanted: Entry | None) -> None:
        edit = Edit(path, state, wanted, "rollback")
        if state == wanted:
            self.written_off.append(edit)
        else:
            self.edits[path] = edit

    def _leave(self, path: str, history: PathHistory) -> None:
        if history.in_doubt:
            self._uncertain[path] = not history.is_unknown_addition
        if history.by_task or not history.in_doubt:
            self.conflicts.add(path)

    def _keep_worktrees_in_use(self) -> None:
        """A worktree that the task made stays whole once someone has worked in it."""
        for link in self._worktree_links:
            path = link.relative_to(self._folder).as_posix() if link.is_relative_to(self._folder) else ""
            if path in self.edits and self.edits[path].after is None:
                inside = join(parent_of(path), "")
                self.edits = {
                    other: edit for other, edit in self.edits.items() if not other.startswith(inside)
                }
                self.conflicts.add(parent_of(path) or path)

    def _keep_folders_in_use(self) -> None:
        """A folder that the task made stays for as long as it holds anything else."""
        needed = folders_above(path for path, edit in self.edits.items() if edit.after)
        disputed = folders_above(self.conflicts)
        for path, before, after, _ in reversed(list(self.edits.values())):
            if not is_directory(before) or is_directory(after) or is_repository(path, before):
                continue
            names = self._trees.children(self._trees.entry_at(self._now, path))
            if path not in needed and all(join(path, name) in self.edits for name in names):
                continue
            del self.edits[path]
            if after:
                self.conflicts.add(path)
            elif path not in disputed:
                self.written_off.append(Edit(path, None, None, "rollback"))

    def _provide_parents(self) -> None:
        """Plans the parent folders that restored paths need.

        The user may have deleted the folder around a path, or put a link or a file in its place.
        """
        restored = [path for path, edit in self.edits.items() if edit.after]
        blocked = set()
        missing = set()
        for folder in sorted(folders_above(restored)):
            if not is_directory(self._planned_state(folder)):
                missing.add(folder)
            if parent_of(folder) in blocked or (folder in missing and not self._may_overwrite(folder)):
                blocked.add(folder)
        for path in restored:
            if parent_of(path) in blocked:
                self._is_overwritable = True
                self.give_up(path)
        for folder in missing & folders_above(path for path in restored if path in self.edits):
            state = self._trees.state_at(self._now, folder)
            former = self._trees.state_at(self._goal, folder)
            self.edits[folder] = Edit(
                folder, state, former if is_directory(former) else _NEW_FOLDER, "rollback"
            )

    def _planned_state(self, path: str) -> Entry | None:
        return self.edits[path].after if path in self.edits else self._trees.state_at(self._now, path)
