"""The morning's inbox, and a task's conversation."""

from typing import TypedDict

from nightshift_desktop._shapes.branches import TogetherView
from nightshift_desktop._shapes.money import Money
from nightshift_desktop._shapes.queue import TaskView


class Morning(Money):
    """Everything not yet reviewed, with what needs the user first. The amounts are those of `tasks`."""

    tasks: list[TaskView]
    notRun: list[TaskView]
    together: list[TogetherView]


class MessageView(TypedDict):
    """One message of a task's thread. `role` is prompt, reply, answer, or review for a second opinion."""

    role: str
    text: str
    at: int | None
