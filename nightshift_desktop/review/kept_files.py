"""`service.kept_files`: what the user does with the ignored files that a task made."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from nightshift_desktop.api_types import TaskDetails
from nightshift_desktop.errors import WrongState
from nightshift_desktop.queue.views.overview import Overview
from nightshift_desktop.runtime import threads
from nightshift_desktop.runtime.events import Events, Topic
from nightshift_desktop.store.tables import Task
from nightshift_desktop.system.path_spelling import existing_folder
from nightshift_desktop.text.language import tr
from nightshift_desktop.workspaces.branch.workspace import OnBranch
from nightshift_desktop.workspaces.catalog import Workspaces


@dataclass
class KeptFilesService:
    """Adds a task's `keptFiles` to its branch, or saves them. With no `paths`, it takes them all."""

    _workspaces: Workspaces
    _overview: Overview
    _events: Events

    async def add(self, task_id: str, paths: Sequence[str] = ()) -> TaskDetails:
        """Commits them on the task's branch. Those that came from the checkout go only by name."""
        return await self._act(task_id, lambda workspace: workspace.add_kept_files(paths))

    async def save(self, task_id: str, folder: str, paths: Sequence[str] = ()) -> TaskDetails:
        """Copies them to the same paths under the folder. It overwrites nothing."""
        destination = await threads.folders.run(existing_folder, folder)
        return await self._act(task_id, lambda workspace: workspace.save_kept_files(destination, paths))

    async def _act(self, task_id: str, act: Callable[[OnBranch], Task]) -> TaskDetails:
        task = await threads.reading.run(self._workspaces.branch_records.store.get, task_id)
        if task.branch is None:
            raise WrongState(tr("Task {id} has no kept files.").format(id=task.id))
        await threads.folders.run(act, self._workspaces.on_branch(task))
        self._events.emit(Topic.TASK, task.id)
        return await threads.reading.run(self._overview.task, task.id)
