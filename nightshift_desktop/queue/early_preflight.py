"""Preflight for a task that was just added, so that its warnings show long before the night."""

import asyncio
import importlib
from contextlib import suppress
from dataclasses import dataclass, field

from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.home import Home
from nightshift_desktop.preflight.task import Preflight
from nightshift_desktop.runtime import threads
from nightshift_desktop.runtime.address import Address
from nightshift_desktop.runtime.background_jobs import BackgroundJobs
from nightshift_desktop.runtime.events import Events, Topic
from nightshift_desktop.settings.config_file import ConfigFile
from nightshift_desktop.store.database import Database
from nightshift_desktop.tasks.lifecycle import progress
from nightshift_desktop.tasks.state import TaskState
from nightshift_desktop.tasks.status import Status
from nightshift_desktop.tasks.store import TaskStore
from nightshift_desktop.text.language import in_english
from nightshift_desktop.workspaces.catalog import Workspaces

# A task that starts at once has its preflight anyway.
_AFTER_S = 0.2


@dataclass
class EarlyPreflight:
    """Looks at one task at a time. What goes wrong here is found again, and told, when the task starts."""

    _home: Home
    _config: ConfigFile
    _database: Database
    _store: TaskStore
    _workspaces: Workspaces
    _jobs: BackgroundJobs
    _address: Address
    _events: Events
    _turn: asyncio.Lock = field(default_factory=asyncio.Lock, init=False)

    def start(self, task_id: str) -> None:
        """Begins it in the background, if this process is the running app."""
        if self._address.url:
            self._jobs.start("early preflight", self._in_turn(task_id))

    async def _in_turn(self, task_id: str) -> None:
        await asyncio.sleep(_AFTER_S)
        async with self._turn:
            with suppress(NightshiftError, OSError), in_english():
                await self._look(task_id)

    async def _look(self, task_id: str) -> None:
        task = await threads.reading.run(self._store.get, task_id)
        if task.status != Status.QUEUED:
            return
        await asyncio.to_thread(importlib.import_module, "nightshift_desktop.preflight.task")

        run = await threads.folders.run(lambda: self._workspaces.in_place(task).run)
        result = await Preflight(self._home, self._config, self._database).check(run, task)

        def noted(state: TaskState) -> TaskState:
            return progress.preflight_done(state, dict(result)) if state.status == Status.QUEUED else state

        await threads.writing.run(self._store.change, task_id, noted)
        self._events.emit(Topic.STATUS, task_id)
