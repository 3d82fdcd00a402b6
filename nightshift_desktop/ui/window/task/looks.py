"""How a task's standing is drawn, alike in every list and view."""

from pathlib import Path

from nightshift_desktop._shapes import ReportLine, TaskView
from nightshift_desktop.language import tr
from nightshift_desktop.tasks.states import STOPPED
from nightshift_desktop.text import headline, local_time
from nightshift_desktop.ui.window.parts.labels import capitalised
from nightshift_desktop.wording import cost_of, standing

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


def title_of(task: TaskView) -> str:
    """What the task is called in every list."""
    return task["title"]


def label_of(task: TaskView) -> str:
    """How the task stands, in the same words everywhere."""
    return capitalised(standing(task))


def can_reply(task: TaskView) -> bool:
    """Whether the task has stopped, and has an agent to talk to."""
    return task["status"] in STOPPED and task["agent"] != "shell"


def changes_in_words(files: int, added: int, removed: int) -> str:
    """Such as "3 files +12 −4"."""
    counted = tr("1 file") if files == 1 else tr("{count} files").format(count=f"{files:,}")
    return f"{counted}  +{added:,} −{removed:,}"


def detail_of(task: TaskView) -> str:
    """What a row of the queue says after the label."""
    if words := " ".join(filter(None, (task["reason"], *task["warnings"]))):
        return headline(words, 300)
    if task["currentStep"]:
        return headline(task["currentStep"], 200)
    if task["status"] == "running" and task["startedAt"]:
        return tr("Since {time}").format(time=local_time(task["startedAt"] / 1000))
    return headline(task["answer"] or "", 200)


def facts_of(task: TaskView) -> str:
    """What a row of the inbox says under the label."""
    return spend_of(task)


def is_on_branch(task: TaskView) -> bool:
    """Whether it works in a private copy, and not in the user's folder."""
    return task["delivery"]["mode"] == "branch"


def has_branch(task: TaskView) -> bool:
    """Whether it has left work on a branch that is still there."""
    return bool(task["delivery"]["commit"]) and task["review"] == "pending"


def awaits_review(task: TaskView) -> bool:
    """Whether it has worked and stopped, and the user has not yet decided about it."""
    return task["review"] == "pending" and task["status"] in STOPPED and bool(task["startedAt"])
