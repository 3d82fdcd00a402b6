"""Decide what a rollback does to one repository: which parts go back, and which must stay."""

from collections.abc import Sequence
from pathlib import Path

from nightshift_desktop.snapshots.coverage import folders_above, join, parent_of
from nightshift_desktop.snapshots.entries import Edit, Entry, is_directory
from nightshift_desktop.snapshots.git import layout
from nightshift_desktop.snapshots.git.authorship import event_in, worktree_link
from nightshift_desktop.snapshots.git.directory import GitDirectory, branch_of, is_ref
from nightshift_desktop.snapshots.git.draft import Draft
from nightshift_desktop.snapshots.git.losses import has_reflog, lost_objects
from nightshift_desktop.snapshots.git.parts import SECTION, STAGED, Parts, file_of
from nightshift_desktop.snapshots.git.record import RepositoryRecord
from nightshift_desktop.snapshots.path_history import PathHistory
from nightshift_desktop.snapshots.trees import Trees

# Commits stay reachable from here if they may be someone else's, or hold an only copy.
KEPT = "refs/nightshift/kept/"


class RepositoryUndo:
    """Plans the rollback of one repository.

    `result` is the git directory as it should become. The sets hold paths from the task's folder.
    """

    def __init__(
        self,
        trees: Trees,
        folder: Path,
        path: str,
        edits: Sequence[Edit],
        now: Entry | None,
        overwrite: bool,
        vanished: Sequence[str],
    ) -> None:
        """`vanished` are paths that no snapshot holds, and that the task's commits or index now may."""
        self.conflicts: set[str] = set()
        # Each path of uncertain author, and whether it replaced something that was there before.
        self.uncertain: dict[str, bool] = {}
        # The `.git` files of worktrees that stay.
        self.links: set[Path] = set()
        # Whether overwriting would undo more.
        self.is_overwritable = False
        self.result = now
        if not is_directory(now):
            # It is gone. Start from the last that was seen of it.
            while edits and not is_directory(self.result):
                self.result = edits[-1].before
                edits = edits[:-1]
        if not edits:
            return
        self._overwrite = overwrite
        self._vanished = vanished
        self._record = RepositoryRecord(trees, folder, path, edits, self.result)
        self._now = self._record.now
        self._current = self._record.parts.of(self._now)
        self._wanted: dict[str, Entry | None] = {}
        self._staying: set[str] = set()
        self._displaced: dict[str, str] = {}
        self._judge_parts()
        self._spare_only_copies()
        self._spare_worktrees()
        self._spare_refs_in_the_way()
        self._keep_checkout_whole()
        self.result = self._build()

    def _judge_parts(self) -> None:
        for part, history in self._record.path_histories.items():
            state = self._current.get(part)
            if state == history.before:
                continue
            is_disputed = history.holds_users_work(state) and not self._is_unused_worktree(part, history)
            is_shared = part == layout.REFTABLE or part.startswith(layout.WORKTREES + "/")
            is_locked = self._is_locked(file_of(part))
            may_overwrite = self._overwrite and not is_shared and not history.is_unknown_addition
            if not is_locked and (not is_disputed or may_overwrite):
                self._wanted[part] = history.before
                if (is_disputed or self._vanished) and is_ref(part) and state and not branch_of(state.digest):
                    self._displaced[part] = state.digest
                continue
            self._staying.add(part)
            if not (is_locked or is_shared or history.is_unknown_addition):
                self.is_overwritable = True
            if history.in_doubt:
                self.uncertain[self._shown(part)] = not history.is_unknown_addition
            if history.by_task or not history.in_doubt:
                self.conflicts.add(self._shown(part))

    def _is_unused_worktree(self, part: str, history: PathHistory) -> bool:
        """Whether nobody has worked in a worktree, though `git status` may have rewritten its files."""
        now = self._now.worktrees.get(part)
        left = GitDirectory(self._record.trees, history.after)
        if now is None or left.entry is None or history.holds_users_work(history.after):
            return False
        parts = Parts(self._record.trees.store, [left, now])
        has_moved = set(map(event_in, now.log(layout.HEAD))) - set(map(event_in, left.log(layout.HEAD)))
        return not has_moved and parts.of(left) == parts.of(now)

    def _is_locked(self, path: str) -> bool:
        """Whether a git command is at work on it. A lock that the task left behind is removed instead."""
        lock = path + ".lock"
        return lock in self._current and lock not in self._record.path_histories

    def _spare_only_copies(self) -> None:
        """What has vanished stays staged."""
        top = parent_of(self._record.path)
        gone = tuple(path + "/" for path in self._vanished)
        for part in [part for part in self._wanted if part.startswith(STAGED) and part in self._current]:
            if f"{join(top, part.removeprefix(STAGED))}/".startswith(gone):
                self._hold(part)

    def _spare_worktrees(self) -> None:
        """A branch that another worktree has checked out is not moved under it."""
        for part, worktree in self._now.worktrees.items():
            if part in self._wanted:
                continue
            self.links.add(worktree_link(worktree, self._record.folder / self._record.path / part))
            rebased = worktree.text("rebase-merge/head-name").strip()
            for branch in (worktree.branch, rebased):
                if branch and branch in self._now.refs:
                    self._hold(branch)

    def _spare_refs_in_the_way(self) -> None:
        """Leave out the refs that would clash, as a branch `a` does with a branch `a/b`."""
        staying = {name for name in self._now.refs if name not in self._wanted}
        folders = folders_above(staying)
        for part in [part for part, state in self._wanted.items() if state and is_ref(part)]:
            if part in folders or folders_above([part]) & staying:
                self._hold(part)

    def _keep_checkout_whole(self) -> None:
        """Undo HEAD, its branch and the index together or not at all."""
        branch = self._now.branch
        is_stuck = bool(self._staying & {layout.HEAD, layout.REFTABLE, branch})
        is_wanted_elsewhere = not self._can_return_to_branch()
        if is_stuck or is_wanted_elsewhere or not (self._overwrite or self._is_as_the_run_left_it()):
            for part in list(self._wanted):
                if part == branch or layout.belongs_to_checkout(part):
                    self._hold(part)
        for part in self._staying:
            if part.startswith(layout.BRANCHES) and part in self._now.refs:
                # A branch that stays keeps its upstream.
                self._wanted.pop(f'{SECTION}[branch "{part.removeprefix(layout.BRANCHES)}"]', None)

    def _is_as_the_run_left_it(self) -> bool:
        return any(
            after.checkout == self._now.checkout
            for before, after, edit in self._record.stretches
            if edit.by != "rollback" or _checkout_files(before) != _checkout_files(after)
        )

    def _can_return_to_branch(self) -> bool:
        """Whether HEAD can go back to its old branch: not if that has moved or is checked out elsewhere."""
        head = self._wanted.get(layout.HEAD)
        branch = branch_of(head.digest) if head else None
        if branch is None:
            return True
        if any(one.branch == branch for part, one in self._now.worktrees.items() if part not in self._wanted):
            return False
        state = self._wanted.get(branch, self._current.get(branch))
        checkout = (branch, state.digest if state else None)
        return any(stretch.before.checkout == checkout for stretch in self._record.stretches)

    def _hold(self, part: str) -> None:
        if part in self._wanted:
            del self._wanted[part]
            self._staying.add(part)
            self.conflicts.add(self._shown(part))

    def _shown(self, part: str) -> str:
        return join(self._record.path, file_of(part))

    def _build(self) -> Entry | None:
        record = self._record
        draft = Draft(self._now, record.stretches[0].before)
        refs = {part: state for part, state in self._wanted.items() if is_ref(part)}
        staged = {part: state for part, state in self._wanted.items() if part.startswith(STAGED)}
        sections = {part: state for part, state in self._wanted.items() if part.startswith(SECTION)}
        taken = refs.keys() | staged.keys() | sections.keys()
        draft.put({part: state for part, state in self._wanted.items() if part not in taken})
        if sections:
            draft.set_sections({part.removeprefix(SECTION): _value(one) for part, one in sections.items()})
        if staged:
            self._restage(draft, staged)
        kept = {KEPT + commit: commit for part, commit in self._displaced.items() if part in refs}
        draft.move_refs({name: _value(state) for name, state in refs.items()} | kept)
        self._restore_losses(draft, [name for name in refs if name not in self._now.refs])
        for path, edits in record.submodules().items():
            self._undo_submodule(draft, path, edits)
        return draft.directory.entry

    def _restage(self, draft: Draft, changes: dict[str, Entry | None]) -> None:
        planned = self._current | changes
        staged = {part: state for part, state in planned.items() if state and part.startswith(STAGED)}
        fitting = self._record.parts.index_that_stages(staged)
        for stretch in self._record.stretches:
            # The very file is best: it also has the flags and the merge conflicts.
            if (index := stretch.before.files.get(layout.INDEX)) in fitting:
                draft.put({layout.INDEX: index})
                return
        if not draft.stage(changes):
            self.conflicts.add(self._shown(layout.INDEX))

    def _restore_losses(self, draft: Draft, revived: list[str]) -> None:
        for source, lost in self._record.losses:
            for ref, events in lost.items():
                if has_reflog(draft.directory, ref):
                    draft.restore_events(ref, source, events)
        sources = [stretch.before for stretch in self._record.stretches]
        for ref in revived:
            if logged := next((one for one in sources if one.log(ref)), None):
                draft.restore_events(ref, logged, set(map(event_in, logged.log(ref))))
        # Anyone's `git gc` may have dropped what the restored refs and index lead to.
        needs_objects = draft.directory.entry != self._now.entry or self._record.described()
        for source in sources if needs_objects else ():
            shared = {path: one for path, one in source.files.items() if path.startswith("sharedindex.")}
            missing = {path: one for path, one in shared.items() if not draft.directory.at(path)}
            draft.put({**lost_objects(source, draft.directory), **missing})
        if not self._now.is_real or not self._now.at("refs"):
            model = sources[0]
            draft.put({path: model.at(path) for path in ("objects", "refs") if not draft.directory.at(path)})

    def _undo_submodule(self, draft: Draft, path: str, edits: list[Edit]) -> None:
        record = self._record
        now = self._now.at(path)
        if not is_directory(now) and is_directory(edits[-1].after):
            # Someone removed it after the task.
            return
        undo = RepositoryUndo(
            record.trees, record.folder, join(record.path, path), edits, now, self._overwrite, self._vanished
        )
        self.conflicts |= undo.conflicts
        self.uncertain |= undo.uncertain
        self.links |= undo.links
        self.is_overwritable |= undo.is_overwritable
        if undo.result != now:
            draft.put({path: undo.result})


def may_be_deleted(trees: Trees, folder: Path, path: str, now: Entry | None) -> bool:
    """Whether no worktree outside the task's folder depends on this repository."""
    worktrees = GitDirectory(trees, now).worktrees
    links = (worktree_link(worktree, folder / path / part) for part, worktree in worktrees.items())
    return all(link.is_relative_to(folder) for link in links)


def _checkout_files(directory: GitDirectory) -> tuple[object, ...]:
    own = {path: entry for path, entry in directory.files.items() if layout.belongs_to_checkout(path)}
    return directory.checkout, own


def _value(state: Entry | None) -> str | None:
    return state.digest if state else None
