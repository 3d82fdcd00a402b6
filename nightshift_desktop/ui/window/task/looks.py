"""How a task's standing is drawn, alike in every list and view."""

from pathlib import Path

from nightshift_desktop.text import headline
from nightshift_desktop.ui.window.hub import Json
from nightshift_desktop.wording import cost_of

_TONES = {
    "running": "accent",
    "blocked": "bad",
    "failed": "bad",
    "verified": "good",
    "unverified": "warn",
}


def glyph_of(task: Json) -> str:
    if task["status"] == "done":
        return "verified" if task["verdict"] == "passed" else "unverified"
    return str(task["status"])


def tone_of(task: Json) -> str:
    return _TONES.get(glyph_of(task), "muted")


def folder_name(task: Json) -> str:
    return headline(Path(task["target"]["cwd"]).name, 28)


def spend_of(task: Json) -> str:
    """Empty for a task that has asked for nothing yet."""
    return cost_of(task) if task["requests"] or task["cost"] is None else ""
