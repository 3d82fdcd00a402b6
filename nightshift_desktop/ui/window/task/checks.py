"""The sections for a task's checks, and for what the guard refused, warned of or undid."""

from collections.abc import Sequence

from nightshift_desktop.api_types import Brief
from nightshift_desktop.review.brief_words import brief_sections
from nightshift_desktop.text.document import Block
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import headline
from nightshift_desktop.ui.window.hub import Hub
from nightshift_desktop.ui.window.task.prose import fitted_blocks
from nightshift_desktop.ui.window.task.section import FoldedSection


def by_heading(brief: Brief) -> dict[str, list[Block]]:
    """The brief in the terminal's words, each part with its heading first."""
    parts: dict[str, list[Block]] = {}
    part: list[Block] = []
    for block in brief_sections(brief):
        if block.kind == "heading":
            part = parts.setdefault(block.text, [])
        part.append(block)
    return parts


def own_sections() -> Sequence[str]:
    """The headings of the brief that have a section each. The rest of it is under Details."""
    return (
        tr("Checks"),
        tr("Refused"),
        tr("Allowed with a warning"),
        tr("Steps that failed and were undone"),
    )


class BriefSection(FoldedSection):
    """One part of the brief, folded to a line. It is open from the start if a check has failed."""

    def __init__(self, hub: Hub, title: str) -> None:
        self._title = title
        self._blocks: Sequence[Block] = ()
        self.text = fitted_blocks()
        super().__init__(hub, title, self.text)

    def forget(self) -> None:
        super().forget()
        self._blocks = ()

    def show_brief(self, brief: Brief) -> None:
        is_checks = self._title == tr("Checks")
        title = self._title
        blocks = by_heading(brief).get(title, [])[1:]
        if is_checks and self.task and self.task["endedAt"] is None and brief["acceptance"]:
            title = tr("Checks that must pass")
            blocks = [Block("code", check["run"]) for check in brief["acceptance"]]
        if blocks and blocks != self._blocks:
            tones = {block.tone for block in blocks}
            worst = next((tone for tone in ("bad", "warn", "good") if tone in tones), "muted")
            self.heading.say(title, _in_one_line(blocks, is_checks), worst)
            self.heading.setChecked(is_checks and worst == "bad")
            self.text.show_blocks(blocks)
        self._blocks = blocks
        self.setVisible(bool(blocks))


def _in_one_line(blocks: Sequence[Block], is_checks: bool) -> str:
    """The checks' results, or the commands that the guard met."""
    kind = "line" if is_checks else "code"
    texts = [block.text for block in blocks if block.kind == kind] or [block.text for block in blocks]
    return headline("  ·  ".join(headline(text, 100) for text in texts[:20]), 400)
