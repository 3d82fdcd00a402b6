"""How a task's standing is drawn, alike in every list and view."""

from pathlib import Path

from nightshift_desktop._shapes import ReportLine, TaskView
from nightshift_desktop.text import headline
from nightshift_desktop.wording import cost_of

_TONES = {
    "running": "accent",
    "blocked": "bad",
    "failed": "bad",
    "verified": "good",
    "unverified": "warn",
}


def glyph_of(task: TaskView | ReportLine) -> str:
    if task["status"] == "done":
        return "verified" if task["verdict"] == "passed" else "unverified"
    return task["status"]


def tone_of(task: TaskView | ReportLine) -> str:
    return _TONES.get(glyph_of(task), "muted")


def folder_name(task: TaskView) -> str:
    return headline(Path(task["target"]["cwd"]).name, 28)


def spend_of(task: TaskView) -> str:
    """Empty for a task that has asked for nothing yet."""
    return cost_of(task) if task["requests"] or task["cost"] is None else ""
