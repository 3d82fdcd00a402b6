"""The files that the user has marked as viewed. The marks outlive the window, in a file."""

import json
from collections.abc import Collection
from pathlib import Path

from nightshift_desktop.system.atomic_write import write_atomically

_MOST_TASKS_KEPT = 200


class ViewedFiles:
    """For each task, the fingerprints of the changes that were viewed. A file that changes gets a new one."""

    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            self._marks = {task: sorted(marks) for task, marks in json.loads(path.read_bytes()).items()}
        except (OSError, ValueError, TypeError, AttributeError):
            # The window must open, though the file is missing or damaged.
            self._marks = {}

    def of(self, task_id: str) -> frozenset[str]:
        return frozenset(self._marks.get(task_id, ()))

    def keep(self, task_id: str, fingerprints: Collection[str]) -> None:
        """Replaces the task's marks. Raises NightshiftError if they cannot be saved."""
        self._marks.pop(task_id, None)
        self._marks[task_id] = sorted(fingerprints)
        latest = dict(list(self._marks.items())[-_MOST_TASKS_KEPT:])
        write_atomically(self._path, json.dumps(latest))
