"""An attempt's view of its task, and its way to change it."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass

from nightshift_desktop.attempts.stop import Stop
from nightshift_desktop.runtime import threads
from nightshift_desktop.store.database import StoreError
from nightshift_desktop.store.tables import Task
from nightshift_desktop.tasks.lifecycle import Event
from nightshift_desktop.tasks.outcomes import Ending, Outcome
from nightshift_desktop.tasks.store import StaleAttempt, TaskStore, apply_event


@dataclass(eq=False)
class Record:
    """Shows the attempt's events at once, and writes them in order.

    When the attempt turns out to have lost its task, the rest are dropped and the attempt is stopped.
    """

    _store: TaskStore
    task: Task
    _attempt_id: str
    _stop: Stop

    def __post_init__(self) -> None:
        self._unsaved: list[Event] = []
        self._turn = asyncio.Lock()
        self._saving: set[asyncio.Task[None]] = set()

    def note(self, event: Event) -> None:
        """Applies an event and saves it in the background, or else with the next change."""
        apply_event(self.task, event)
        self._unsaved.append(event)
        saving = asyncio.create_task(self.try_to_save())
        self._saving.add(saving)
        saving.add_done_callback(self._saving.discard)

    async def save(self, *events: Event) -> None:
        """Applies events and waits until they are on disk. Raises StoreError."""
        # Shielded, since a write cannot be taken back, and must not be made twice.
        await asyncio.shield(self._write(list(events)))

    async def try_to_save(self) -> None:
        with suppress(StoreError):
            await self.save()

    async def refresh(self) -> None:
        """Reads the task again, to take up what the user has changed."""
        async with self._turn:
            self._adopt(await threads.reading.run(self._store.get, self.task.id))

    async def _write(self, events: list[Event]) -> None:
        async with self._turn:
            noted = list(self._unsaved)
            if not noted and not events:
                return
            change = self._store.change_for
            try:
                stored = await threads.writing.run(change, self._attempt_id, self.task.id, noted + events)
            except StaleAttempt:
                self._unsaved.clear()
                self._stop.set(Ending(Outcome.CANCELLED))
                return
            del self._unsaved[: len(noted)]
            self._adopt(stored)

    def _adopt(self, stored: Task) -> None:
        if stored.attempt_id != self._attempt_id:
            self._stop.set(Ending(Outcome.CANCELLED))
            return
        for event in self._unsaved:
            apply_event(stored, event)
        self.task = stored
