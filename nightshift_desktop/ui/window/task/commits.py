"""The section that lists the commits on a task's branch."""

from collections.abc import Iterator, Sequence

from nightshift_desktop.api_types import CommitView, TaskDetails
from nightshift_desktop.text.document import Block
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import headline, local_time
from nightshift_desktop.ui.window.hub import Hub
from nightshift_desktop.ui.window.parts.labels import shortened
from nightshift_desktop.ui.window.task.prose import fitted_blocks
from nightshift_desktop.ui.window.task.section import FoldedSection

_MOST_SHOWN = 100


class Commits(FoldedSection):
    """Each commit's message, author and time, oldest first."""

    def __init__(self, hub: Hub) -> None:
        self.text = fitted_blocks()
        super().__init__(hub, tr("Commits"), self.text)

    def load(self, task: TaskDetails) -> None:
        self.ask(lambda service: service.branches.commits(task["id"]), self._show, lambda _: self.hide())

    def _show(self, commits: Sequence[CommitView]) -> None:
        subjects = [headline(commit["subject"], 100) for commit in commits[:_MOST_SHOWN]]
        self.heading.say(tr("Commits"), headline("  ·  ".join(subjects), 400))
        blocks = [block for commit in commits[:_MOST_SHOWN] for block in _blocks_of(commit)]
        if (more := len(commits) - _MOST_SHOWN) > 0:
            blocks.append(Block("line", tr("…and {count} more").format(count=more)))
        self.text.show_blocks(blocks)
        self.setVisible(bool(commits))


def _blocks_of(commit: CommitView) -> Iterator[Block]:
    facts = (commit["id"][:8], headline(commit["author"]), local_time(commit["at"] / 1000))
    yield Block("line", "  ·  ".join(facts))
    yield Block("code", shortened(commit["message"]))
