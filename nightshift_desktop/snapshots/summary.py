"""Sum up a run from its snapshots: what the task changed, and what cannot be said for sure."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from nightshift_desktop.snapshots.authorship import path_histories
from nightshift_desktop.snapshots.coverage import Reason, folders_above, join, parent_of
from nightshift_desktop.snapshots.entries import UNSEEN, Edit, is_directory, is_left_out
from nightshift_desktop.snapshots.git.parts import file_of
from nightshift_desktop.snapshots.git.record import RepositoryRecord, is_followed_in_parts
from nightshift_desktop.snapshots.patch import compared_text, render
from nightshift_desktop.snapshots.path_history import PathHistory
from nightshift_desktop.snapshots.records import Record
from nightshift_desktop.snapshots.results import Caveats, Change, LeftOut, shown
from nightshift_desktop.snapshots.trees import Trees
from nightshift_desktop.snapshots.uncovered_changes import UncoveredChanges

_WORTH_TELLING = (Reason.TOO_LARGE, Reason.TOO_MANY)


class Summary:
    """A run's changes, patch and caveats. The last of `records` must not leave an attempt open."""

    def __init__(self, trees: Trees, folder: Path, records: Sequence[Record]) -> None:
        self._trees = trees
        self._records = records
        self._path_histories = path_histories(trees, records, lambda: records[-1].tree)
        self._repositories = {
            path: list(RepositoryRecord(trees, folder, path, history.edits).with_submodules())
            for path, history in self._path_histories.items()
            if is_followed_in_parts(trees, path, history)
        }
        self._details = {
            path: [line for record in records for line in record.described()]
            for path, records in self._repositories.items()
        }

    def changes(self) -> list[Change]:
        return [
            Change(path, "modified" if before and after else "added" if after else "deleted")
            for path, before, after, _ in self._edits()
        ]

    def patch(self) -> str:
        return render(self._trees.store, [self._own_lines(edit) for edit in self._edits()], self._details)

    def text_of(self, name: str) -> bytes | None:
        """The new version of a text file in the patch, by the name that it is shown under."""
        after = next((edit.after for edit in self._edits() if shown(edit.path) == name), None)
        return compared_text(self._trees.store, after)

    def caveats(self) -> Caveats:
        files = [
            path
            for path, history in self._path_histories.items()
            if history.in_doubt and not history.concerns_left_out and path not in self._repositories
        ]
        parts = [
            join(record.path, file_of(part))
            for records in self._repositories.values()
            for record in records
            for part, history in record.path_histories.items()
            if history.in_doubt
        ]
        # After a crash, a repository is in doubt as a whole.
        is_repository_in_doubt = any(
            self._path_histories[path].in_doubt for path in self._repositories
        ) and bool(parts)
        uncovered = UncoveredChanges(self._trees, self._records)
        return caveats_of(
            self._path_histories, [*files, *parts], uncovered, in_doubt=bool(files) or is_repository_in_doubt
        )

    def _edits(self) -> list[Edit]:
        edits = [
            Edit(path, history.before, history.after)
            for path, history in self._path_histories.items()
            if history.by_task and not history.concerns_left_out and self._details.get(path) != []
        ]
        implied = folders_above(edit.path for edit in edits)
        return [edit for edit in edits if not (edit.path in implied and _adds_or_deletes_folder(edit))]

    def _own_lines(self, edit: Edit) -> Edit:
        """The edit without the lines that someone else wrote between the task's edits."""
        history = self._path_histories[edit.path]
        if len(history.edits) == 1:
            return edit
        return edit._replace(before=history.undone(self._trees.store, history.after) or edit.before)


def caveats_of(
    changed: dict[str, PathHistory], uncertain: Iterable[str], uncovered: UncoveredChanges, in_doubt: bool
) -> Caveats:
    paths = {*uncertain, *uncovered.while_held}
    paths -= folders_above(paths)
    if uncovered.repository:
        paths.add(uncovered.repository)
    return Caveats(sorted(paths), list(uncovered.vanished), _uncaptured(changed), in_doubt)


def _uncaptured(changed: dict[str, PathHistory]) -> list[LeftOut]:
    """What the task added that was too much for a snapshot. Many files are named by their folder."""
    added = [
        LeftOut(path, Reason(history.after.digest))
        for path, history in changed.items()
        if history.by_task and history.before is None and history.after and is_left_out(history.after)
        if history.after != UNSEEN and history.after.digest in _WORTH_TELLING
    ]
    overflow = Counter(parent_of(path) for path, reason in added if reason is Reason.TOO_MANY)
    found = set()
    for path, reason in added:
        is_one_of_many = reason is Reason.TOO_MANY and overflow[parent_of(path)] > 1
        found.add(LeftOut(join(parent_of(path), "*") if is_one_of_many else path, reason))
    return sorted(found)


def _adds_or_deletes_folder(edit: Edit) -> bool:
    return not (edit.before and edit.after) and is_directory(edit.before or edit.after)
