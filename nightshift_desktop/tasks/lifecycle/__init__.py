"""What each event does to a task.

An event is a pure function from a task's state to its next state. The time and everything else that it
needs are arguments. `orders` are the user's, `attempts` begin and end a try at the task, and `progress`
is what happens in between. Only `store._tasks.TaskStore` applies them.
"""

from collections.abc import Callable

from nightshift_desktop.tasks.state import TaskState

Event = Callable[[TaskState], TaskState]
