"""`trust`: shows, gives and revokes consent to a project's file, and passes it on to the waiting tasks."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from sqlmodel import col, select

from nightshift_desktop.api_types import TrustView
from nightshift_desktop.contract.trust import Trust
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.queue.intake import Intake
from nightshift_desktop.queue.stored_order import order_of
from nightshift_desktop.runtime import threads
from nightshift_desktop.settings.config_file import ConfigFile
from nightshift_desktop.store.database import Database
from nightshift_desktop.store.tables import Task
from nightshift_desktop.system.path_spelling import existing_folder


@dataclass
class TrustService:
    """Each method takes a folder as it was typed, and raises BadInput for a broken nightshift.toml."""

    _config: ConfigFile
    _database: Database
    _intake: Intake

    async def of(self, folder: str) -> TrustView:
        return await threads.folders.run(self._trust.view, await _found(folder))

    async def grant(self, folder: str, seen: Sequence[str] | None = None) -> TrustView:
        """Trusts a project's file. `seen` has the terms that the user was shown, if that was a while ago."""
        view = await threads.writing.run(self._trust.grant, await _found(folder), seen)
        for task in await threads.reading.run(self._waiting_for, view["file"] or view["project"]):
            # One that has begun meanwhile keeps its terms.
            with suppress(NightshiftError):
                await self._intake.edit(task, await threads.folders.run(order_of, task))
        return view

    async def revoke(self, folder: str) -> TrustView:
        await threads.writing.run(self._trust.revoke, await _found(folder))
        return await self.of(folder)

    @property
    def _trust(self) -> Trust:
        return Trust(self._database, self._config.settings)

    def _waiting_for(self, file: str) -> list[Task]:
        """The tasks that have not begun, and were added while this file was not trusted."""
        names_it = col(Task.contract)["untrusted"]["file"].as_string() == file
        with self._database.reading() as session:
            return list(session.exec(select(Task).where(names_it, col(Task.started_at).is_(None))))


async def _found(folder: str) -> Path:
    return await threads.folders.run(existing_folder, folder)
