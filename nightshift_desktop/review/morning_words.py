"""The morning and its tasks in a few words, for the window, the terminal and notices."""

from __future__ import annotations

import re
from collections import Counter
from typing import TYPE_CHECKING

from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import money

if TYPE_CHECKING:
    from nightshift_desktop.api_types import Morning, TallyView, TaskView

_DECLARATION = re.compile(
    r"^[^\w\n]*(needs answer|could not finish)[*_]*[:：][*_]* *", re.IGNORECASE | re.MULTILINE
)


def without_declaration(answer: str) -> str:
    """Drops the English marker of a question or of giving up, which the task's label already says."""
    return _DECLARATION.sub("", answer)


def morning_headline(morning: Morning) -> str:
    """The morning in one line: "7 to review, 1 question, 2 failed; saved ¥1.22"."""
    counts = Counter(_kind(task) for task in morning["tasks"])
    counts["not run"] = len(morning["notRun"])
    words = {
        "to review": tr("{count} to review"),
        "question": tr("1 question") if counts["question"] == 1 else tr("{count} questions"),
        "gave up": tr("{count} gave up"),
        "blocked": tr("{count} blocked"),
        "failed": tr("{count} failed"),
        "sent back": tr("{count} sent back"),
        "not run": tr("{count} not run yet"),
    }
    parts = [text.format(count=counts[kind]) for kind, text in words.items() if counts[kind]]
    work = tr(", ").join(parts) or tr("Nothing to review")
    if not morning["savedVsPeak"]:
        return work
    saved = money(morning["savedVsPeak"], morning["currency"])
    return tr("{work}; saved {amount}").format(work=work, amount=saved)


def tally_in_words(tally: TallyView) -> str:
    """Words the size of a change, such as "3 files  +12 −4"."""
    files = tr("1 file") if tally["files"] == 1 else tr("{count} files").format(count=f"{tally['files']:,}")
    return f"{files}  +{tally['added']:,} −{tally['removed']:,}"


def rank_in_words(task: TaskView) -> str:
    """The task's place among its tries. Empty if it has none."""
    if task["rank"] is None:
        return ""
    return tr("ranks {rank} of {count} tries").format(rank=task["rank"], count=task["tries"])


def _kind(task: TaskView) -> str:
    if task["status"] in ("failed", "blocked"):
        return task["status"]
    if task["status"] not in ("done", "cancelled"):
        return "sent back"
    return {"question": "question", "gave_up": "gave up"}.get(task["result"] or "", "to review")
