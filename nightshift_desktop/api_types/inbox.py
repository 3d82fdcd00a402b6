"""The morning's inbox, and a task's conversation."""

from typing import TypedDict

from nightshift_desktop.api_types.money import Money
from nightshift_desktop.api_types.queue import TaskView
from nightshift_desktop.api_types.review import TogetherView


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
