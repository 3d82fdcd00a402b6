"""Which folders lie in one another."""

import os
from collections import defaultdict
from collections.abc import Iterator, Mapping


def overlap(one: str, other: str) -> bool:
    """Whether they are the same folder, or one is inside the other."""
    one = _comparable(one)
    other = _comparable(other)
    return one.startswith(other) or other.startswith(one)


class FolderIndex:
    """Finds a task whose folder overlaps a given one, however many tasks there are."""

    def __init__(self, folders: Mapping[str, str]) -> None:
        """`folders` gives each task's folder by its id."""
        self.folders = folders
        self._at: defaultdict[str, list[str]] = defaultdict(list)
        self._below: defaultdict[str, list[str]] = defaultdict(list)
        for task_id, folder in folders.items():
            self._at[_comparable(folder)].append(task_id)
            for outer in _with_parents(folder):
                self._below[outer].append(task_id)

    def in_the_way(self, folder: str, of_task: str) -> str | None:
        """The id of some other task at, above or below the folder."""
        if not self.folders:
            return None
        above = (self._at.get(outer, ()) for outer in _with_parents(folder))
        for task_ids in (self._below.get(_comparable(folder), ()), *above):
            for task_id in task_ids:
                if task_id != of_task:
                    return task_id
        return None


def _comparable(folder: str) -> str:
    return os.path.join(os.path.normcase(folder), "")


def _with_parents(folder: str) -> Iterator[str]:
    path = _comparable(folder)
    end = len(path)
    while (end := path.rfind(os.sep, 0, end)) >= 0:
        yield path[: end + 1]
