"""Choosing which tasks `list` shows."""

from dataclasses import dataclass
from pathlib import Path

from nightshift_desktop.api_types import TaskView


@dataclass(frozen=True)
class TaskFilter:
    """A task must meet every condition that is given."""

    statuses: tuple[str, ...] = ()
    folder: Path | None = None
    """It works in this folder, or below it."""
    search: str = ""
    """Each of these words is in its prompt or its answer, in any letter case."""
    attention: bool = False

    def admits(self, task: TaskView) -> bool:
        if self.statuses and task["status"] not in self.statuses:
            return False
        if self.folder and not Path(task["target"]["cwd"]).is_relative_to(self.folder):
            return False
        if self.attention and not task["needsAttention"]:
            return False
        text = f"{task['prompt']}\n{task['answer'] or ''}".casefold()
        return all(word in text for word in self.search.casefold().split())
