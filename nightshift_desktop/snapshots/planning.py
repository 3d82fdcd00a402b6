"""Decide what a rollback does to each path. Nothing here touches the folder."""

import stat
from collections.abc import Callable, Iterable

from nightshift_desktop.snapshots.authorship import Trail
from nightshift_desktop.snapshots.coverage import join, parent_of
from nightshift_desktop.snapshots.entries import Edit, Entry, is_directory, is_left_out
from nightshift_desktop.snapshots.results import Plan, Step
from nightshift_desktop.snapshots.trees import Trees, is_repository

_NEW_FOLDER = Entry(stat.S_IFDIR | 0o755, 0, "")


def folders_above(paths: Iterable[str]) -> set[str]:
    folders: set[str] = set()
    for path in paths:
        while (path := parent_of(path)) and path not in folders:
            folders.add(path)
    return folders


class Rollback:
    def __init__(
        self,
        trees: Trees,
        trails: dict[str, Trail],
        goal: str,
        now: str,
        may_overwrite: Callable[[str], bool],
    ) -> None:
        self._trees = trees
        self._goal = goal
        self._now = now
        self._may_overwrite = may_overwrite
        self.edits: dict[str, Edit] = {}
        self.conflicts: set[str] = set()
        # Edits that change nothing, and record that a path no longer counts as the task's change.
        self.written_off: list[Edit] = []
        for path, trail in trails.items():
            self._judge(path, trail)
        self._keep_folders_in_use()
        self._provide_parents()

    def plan(self, to: str, undo: str | None = None) -> Plan:
        steps = [Step(path, "restore" if self.edits[path].after else "delete") for path in sorted(self.edits)]
        return Plan(to, steps, sorted(self.conflicts), undo)

    def give_up(self, path: str) -> None:
        self.edits.pop(path, None)
        self.conflicts.add(path)

    def _judge(self, path: str, trail: Trail) -> None:
        state = self._trees.state_at(self._now, path)
        if state == trail.before:
            self.written_off.append(Edit(path, state, state, "rollback"))
        elif is_left_out(trail.before) or is_left_out(state):
            # There is nothing to restore it from, or there would be nothing to undo that with.
            if not trail.concerns_left_out:
                self.conflicts.add(path)
        elif trail.holds_users_work(state) and not self._may_overwrite(path):
            self.conflicts.add(path)
        else:
            self.edits[path] = Edit(path, state, trail.before, "rollback")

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
        """The user may have deleted the folder around a path, or put a link or a file in its place."""
        for path in [path for path, edit in self.edits.items() if edit.after]:
            missing = [one for one in folders_above([path]) if not is_directory(self._planned_state(one))]
            if not all(map(self._may_overwrite, missing)):
                self.give_up(path)
                continue
            for folder in missing:
                state, former = (self._trees.state_at(tree, folder) for tree in (self._now, self._goal))
                wanted = former if is_directory(former) else _NEW_FOLDER
                self.edits[folder] = Edit(folder, state, wanted, "rollback")

    def _planned_state(self, path: str) -> Entry | None:
        return self.edits[path].after if path in self.edits else self._trees.state_at(self._now, path)
