"""How a task's standing is drawn, alike in every list and view."""

import re
from pathlib import Path

from nightshift_desktop.api_types import ReportLine, TaskView
from nightshift_desktop.evidence.words import reasons_in_words
from nightshift_desktop.pricing.words import cost_of
from nightshift_desktop.review.morning_words import tally_in_words, without_declaration
from nightshift_desktop.tasks.labels import is_verified, standing
from nightshift_desktop.tasks.results import is_doubtful
from nightshift_desktop.tasks.status import STOPPED, WAITING
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import headline, local_time
from nightshift_desktop.ui.window.parts.labels import capitalised

_MARKS = re.compile(r"^#+ |\*\*|`", re.MULTILINE)
_TONES = {
    "running": "accent",
    "blocked": "bad",
    "failed": "bad",
    "question": "accent",
    "gave_up": "warn",
    "verified": "good",
    "unverified": "warn",
}


def glyph_of(task: TaskView | ReportLine) -> str:
    if task["status"] != "done":
        return task["status"]
    if task.get("review") == "discarded" or task.get("rolledBack"):
        return "cancelled"
    result = task.get("result")
    if result in ("question", "gave_up", "no_change"):
        return result
    return "verified" if is_verified(task) else "unverified"


def tone_of(task: TaskView | ReportLine) -> str:
    return _TONES.get(glyph_of(task), "warn" if task.get("needsAttention") else "muted")


def folder_name(task: TaskView) -> str:
    return headline(Path(task["target"]["cwd"]).name, 28)


def spend_of(task: TaskView) -> str:
    """What a task has spent, in words. Empty if it has made no request yet."""
    return cost_of(task) if task["requests"] or task["cost"] is None else ""


def title_of(task: TaskView) -> str:
    """What the task is called in every list."""
    return task["title"]


def label_of(task: TaskView) -> str:
    """How the task stands, in the same words everywhere."""
    return capitalised(standing(task))


def can_reply(task: TaskView) -> bool:
    """Whether the task has an agent to talk to, and has stopped or waits after it was sent back."""
    waits_again = task["status"] in WAITING and task["sentBack"]
    return (task["status"] in STOPPED or waits_again) and task["agent"] != "shell"


def detail_of(task: TaskView) -> str:
    """What a row of the queue says after the label."""
    if words := " ".join(filter(None, (task["reason"], *task["warnings"]))):
        return headline(words, 300)
    if task["currentStep"]:
        return headline(task["currentStep"], 200)
    if task["runningSince"]:
        return tr("Since {time}").format(time=local_time(task["runningSince"] / 1000))
    return gist_of(task)


def gist_of(task: TaskView) -> str:
    """The start of the answer, or its end, where a question or a reason for giving up is."""
    answer = (task["answer"] or "").strip()
    if task["result"] in ("question", "gave_up"):
        answer = without_declaration(answer[-2000:].rpartition("\n")[2])
    return headline(_MARKS.sub("", answer[:2000]), 200)


def caution_of(task: TaskView) -> str:
    """What a row of the inbox warns of, for a task that is done."""
    if task["status"] != "done":
        return ""
    doubts = reasons_in_words(task["evidence"]) if is_doubtful(task["evidence"]) else []
    return headline(task["reason"] or " ".join(doubts), 80)


def facts_of(task: TaskView) -> str:
    """What a row of the inbox says under the label: its size and cost, or why it has not run."""
    if task["status"] not in STOPPED:
        return headline(task["currentStep"] or task["reason"] or "", 120)
    changes = task["changes"]
    size = tally_in_words(changes) if changes and changes["files"] else ""
    # It is listed apart from its repository.
    place = headline(Path(task["repository"]).name, 28) if task["needsAttention"] else ""
    return " · ".join(filter(None, (size, spend_of(task), place)))


def is_on_branch(task: TaskView) -> bool:
    """Whether it works in a private copy, and not in the user's folder."""
    return task["delivery"]["mode"] == "branch"


def has_branch(task: TaskView) -> bool:
    """Whether it has left work on a branch that is still there."""
    return bool(task["delivery"]["commit"]) and task["review"] == "pending"


def awaits_review(task: TaskView) -> bool:
    """Whether it has worked and stopped, and the user has not yet decided about it."""
    return task["review"] == "pending" and task["status"] in STOPPED and bool(task["startedAt"])
