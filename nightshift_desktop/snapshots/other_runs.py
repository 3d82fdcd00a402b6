"""Which other runs changed a path. They may have worked in the same folder, above it or below it."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.snapshots import records
from nightshift_desktop.snapshots.authorship import path_histories
from nightshift_desktop.snapshots.coverage import GIT, folders_above
from nightshift_desktop.snapshots.git.directory import GitDirectory
from nightshift_desktop.snapshots.store import Store, opened, store_path
from nightshift_desktop.snapshots.trees import Trees


def changed_by(
    root: Path, folder: Path, run_id: str, since: float, paths: Sequence[str]
) -> dict[str, list[str]]:
    """For each path that has any, the other runs that changed it after `since` and are not undone.

    Call it with no store open, since it locks them one by one.
    """
    found: dict[str, list[str]] = {}
    below = [folder / path for path in sorted(folders_above(paths))]
    for place in [*reversed(folder.parents), folder, *below] if paths else ():
        location = store_path(root, place)
        if not location.exists():
            continue
        inside = {
            (folder / path).relative_to(place).as_posix(): path
            for path in paths
            if (folder / path).is_relative_to(place)
        }
        # The names are a courtesy: another folder's damaged store must not stop this rollback.
        with suppress(NightshiftError), opened(location) as store:
            for other in _runs_since(store, since):
                if other != run_id:
                    for path in _changed(store, other, inside):
                        found.setdefault(inside[path], []).append(other)
    return found


def _runs_since(store: Store, since: float) -> list[str]:
    query = """SELECT run FROM snapshots
        WHERE json_extract(record, '$.at') > ? AND json_extract(record, '$.kind') != 'rollback'
        GROUP BY run ORDER BY min(position)"""
    return [run for (run,) in store.sql(query, (since,))]


def _changed(store: Store, run_id: str, paths: Iterable[str]) -> list[str]:
    trees = Trees(store)
    run = records.load(store, run_id)
    changed = {
        path: one for path, one in path_histories(trees, run, lambda: run[-1].tree).items() if one.by_task
    }
    found = []
    for path in paths:
        above, inside_git, part = f"/{path}".partition(f"/{GIT}/")
        if path in changed:
            found.append(path)
        elif inside_git and (history := changed.get(f"{above}/{GIT}"[1:])):
            before, after = (GitDirectory(trees, state) for state in (history.before, history.after))
            if (before.refs.get(part) or before.at(part)) != (after.refs.get(part) or after.at(part)):
                found.append(path)
    return found
