"""The first section: what needs the user."""

from nightshift_desktop._shapes import TaskDetails
from nightshift_desktop.ui.window._review.section import Section
from nightshift_desktop.ui.window.hub import Hub
from nightshift_desktop.ui.window.parts.panels import Notice, column


class Attention(Section):
    """Why the task stopped or waits, and its warnings."""

    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self.reason = Notice()
        self.setLayout(column(self.reason))

    def show_task(self, task: TaskDetails) -> None:
        super().show_task(task)
        words = "\n".join(filter(None, (task["reason"], *task["warnings"])))
        tone = "warn" if task["warnings"] else "accent"
        self.reason.say(words, "bad" if task["status"] in ("blocked", "failed") else tone)
        self.setVisible(bool(words))

    def complain(self, error: Exception) -> None:
        self.reason.complain(error)
        self.show()
