"""The sections that are parts of the brief: the checks, what was refused, and the details."""

from collections.abc import Sequence

from nightshift_desktop.api_types import Brief, TaskDetails
from nightshift_desktop.review.brief_words import brief_sections
from nightshift_desktop.text.document import Block
from nightshift_desktop.text.language import tr
from nightshift_desktop.ui.window.hub import Hub
from nightshift_desktop.ui.window.parts.panels import column
from nightshift_desktop.ui.window.task.details import summary_blocks
from nightshift_desktop.ui.window.task.prose import fitted_blocks
from nightshift_desktop.ui.window.task.section import FoldedSection, Section


def by_heading(brief: Brief) -> dict[str, list[Block]]:
    """The brief in the terminal's words, each part with its heading first."""
    parts: dict[str, list[Block]] = {}
    part: list[Block] = []
    for block in brief_sections(brief):
        if block.kind == "heading":
            part = parts.setdefault(block.text, [])
        part.append(block)
    return parts


def _headings_in_sight() -> Sequence[str]:
    return (
        tr("Checks"),
        tr("Refused"),
        tr("Allowed with a warning"),
        tr("Steps that failed and were undone"),
    )


class Findings(Section):
    """The checks, before and after, and what the guard refused or warned of."""

    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self.text = fitted_blocks()
        self.setLayout(column(self.text))

    def show_brief(self, brief: Brief) -> None:
        parts = by_heading(brief)
        if self.task and self.task["endedAt"] is None and brief["acceptance"]:
            ahead = [Block("code", check["run"]) for check in brief["acceptance"]]
            parts[tr("Checks")] = [Block("heading", tr("Checks that must pass")), *ahead]
        self.text.show_blocks([block for heading in _headings_in_sight() for block in parts.get(heading, ())])
        self.show()


class Details(FoldedSection):
    """Tokens, attempts, coverage and snapshots."""

    def __init__(self, hub: Hub) -> None:
        self.summary = fitted_blocks()
        self.brief = fitted_blocks()
        super().__init__(hub, tr("Details"), self.summary, self.brief)

    def forget(self) -> None:
        super().forget()
        self.summary.show_blocks([])
        self.brief.show_blocks([])

    def show_task(self, task: TaskDetails) -> None:
        super().show_task(task)
        model = "" if task["agent"] == "shell" else task["model"]
        self.heading.say(tr("Details"), " · ".join(filter(None, (task["agent"], model, task["id"]))))
        unanswered = task.copy()
        unanswered["answer"] = None
        self.summary.show_blocks(summary_blocks(unanswered))
        if not task["startedAt"]:
            self.heading.setChecked(True)
        self.show()

    def show_brief(self, brief: Brief) -> None:
        parts = by_heading(brief)
        parts.pop(tr("Evidence"), None)  # It leads the page.
        rest = (part for heading, part in parts.items() if heading not in _headings_in_sight())
        self.brief.show_blocks([block for part in rest for block in part])
