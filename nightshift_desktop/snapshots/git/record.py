"""What a run did to one repository, part by part."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from nightshift_desktop.snapshots.coverage import join
from nightshift_desktop.snapshots.entries import Edit, Entry
from nightshift_desktop.snapshots.git import layout
from nightshift_desktop.snapshots.git.authorship import Authors, event_in
from nightshift_desktop.snapshots.git.directory import GitDirectory, is_ref
from nightshift_desktop.snapshots.git.losses import has_reflog, lost_events, lost_objects
from nightshift_desktop.snapshots.git.parts import Parts, file_of
from nightshift_desktop.snapshots.path_history import PathHistory, follow_edit
from nightshift_desktop.snapshots.trees import Trees, is_repository
from nightshift_desktop.text.language import tr


class Stretch(NamedTuple):
    """One edit of the whole git directory, by the task or by a rollback."""

    before: GitDirectory
    after: GitDirectory
    edit: Edit


class RepositoryRecord:
    """A run's changes to one repository. `path_histories` has the parts that it has not put back."""

    def __init__(
        self, trees: Trees, folder: Path, path: str, edits: Sequence[Edit], now: Entry | None = None
    ) -> None:
        """`edits` are those of the git directory at `path`. `now` is a later state, to compare with."""
        self.trees = trees
        self.folder = folder
        self.path = path
        self.stretches = [
            Stretch(GitDirectory(trees, edit.before), GitDirectory(trees, edit.after), edit) for edit in edits
        ]
        self.now = GitDirectory(trees, now)
        states = [one for stretch in self.stretches for one in (stretch.before, stretch.after)]
        self.parts = Parts(trees.store, [*states, self.now] if now else states)
        self.path_histories: dict[str, PathHistory] = {}
        # Each earlier state from which the run removed something, with the reflog lines among that.
        self.losses: list[tuple[GitDirectory, dict[str, set[str]]]] = []
        self._has_lost_objects: list[GitDirectory] = []
        for stretch in self.stretches:
            self._follow_parts(stretch)
            self._follow_losses(stretch)
        self.path_histories = {
            part: one for part, one in sorted(self.path_histories.items()) if one.before != one.after
        }

    def submodules(self) -> dict[str, list[Edit]]:
        """The edits of each submodule's git directory. Making one is not among them, so it stays."""
        found: dict[str, list[Edit]] = {}
        for before, after, edit in self.stretches:
            for path in {*before.submodules(), *found}:
                inner = Edit(path, before.at(path), after.at(path), edit.by)
                if inner.before != inner.after or (path in found and edit.by == "rollback"):
                    found.setdefault(path, []).append(inner)
        return found

    def with_submodules(self) -> Iterator["RepositoryRecord"]:
        yield self
        for path, edits in self.submodules().items():
            yield from RepositoryRecord(
                self.trees, self.folder, join(self.path, path), edits
            ).with_submodules()

    def described(self) -> list[str]:
        """A line for each thing that the task changed. Empty if it only fetched or repacked, say."""
        lines: dict[str, None] = {}
        for part, history in self.path_histories.items():
            if history.by_task or not history.in_doubt:
                move = f": {_short(history.before)} → {_short(history.after)}" if is_ref(part) else ""
                lines[join(self.path, file_of(part)) + move] = None
        for _, events in self.losses:
            for ref in events:
                lines[tr("{path}: entries were removed").format(path=f"{self.path}/logs/{ref}")] = None
        if self._has_lost_objects:
            lines[tr("{path}: entries were removed").format(path=f"{self.path}/objects")] = None
        return list(lines)

    def _follow_parts(self, stretch: Stretch) -> None:
        before = self.parts.of(stretch.before)
        after = self.parts.of(stretch.after)
        by = stretch.edit.by
        authors = Authors(stretch.before, stretch.after, self.folder / self.path, self.folder)
        for part in before.keys() | after.keys():
            edit = Edit(part, before.get(part), after.get(part), by)
            if edit.before == edit.after:
                continue
            if by != "rollback":
                author = authors.author_of(part, is_deleted=edit.after is None)
                if author is None:
                    continue
                edit = edit._replace(by="unknown") if author == "unknown" else edit
            if part == layout.STASH:
                # A stash adds to a list, and so replaces nothing.
                if by != "rollback":
                    self.path_histories.pop(part, None)
                    follow_edit(self.path_histories, edit._replace(before=None))
            elif by != "rollback" or not part.startswith("refs/nightshift/"):
                follow_edit(self.path_histories, edit)
        for part, history in self.path_histories.items():
            # Whoever put it back, it is no longer the task's change.
            if history.after != history.before == after.get(part):
                history.follow(Edit(part, history.before, history.before, "rollback"))

    def _follow_losses(self, stretch: Stretch) -> None:
        """Note the objects and reflog lines that an edit removed. Stored rollbacks may have removed some."""
        before, after, _ = stretch
        self.losses.append((before, lost_events(before, after)))
        self._has_lost_objects.append(before)
        self._has_lost_objects = [old for old in self._has_lost_objects if lost_objects(old, after)]
        for _, events in self.losses:
            for ref in list(events):
                events[ref] -= set(map(event_in, after.log(ref)))
                if not events[ref] or not has_reflog(after, ref):
                    del events[ref]


def is_followed_in_parts(trees: Trees, path: str, history: PathHistory) -> bool:
    """Whether this is a repository that was there before the run. Any other `.git` is one block."""
    return is_repository(path, history.before) and GitDirectory(trees, history.before).is_real


def _short(state: Entry | None) -> str:
    if state is None:
        return tr("none")
    return state.digest.removeprefix("ref: ") if " " in state.digest else state.digest[:10]
