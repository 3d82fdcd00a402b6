"""The contract without the queue: runs that a script or another agent opens in a folder.

A run that preflight opened owns every change in the folder until it is closed. One that a step
opened owns only what its steps change.
"""

import secrets
import time
from dataclasses import dataclass
from pathlib import Path

from sqlmodel import col, func, select

from nightshift_desktop.api_types import OpenRun
from nightshift_desktop.api_types.times import ms
from nightshift_desktop.contract.journal import Journal, Kind
from nightshift_desktop.contract.terms import Contract
from nightshift_desktop.home import Home
from nightshift_desktop.store.database import Database
from nightshift_desktop.store.tables import Entry, FolderRun
from nightshift_desktop.tasks.budget import budget_of
from nightshift_desktop.tasks.folders import overlap
from nightshift_desktop.tasks.status import Status
from nightshift_desktop.workspaces.guarded_run import Run, run_of


def new_run(folder: Path, contract: Contract, owns_folder: bool) -> FolderRun:
    return FolderRun(
        id="f" + secrets.token_hex(4),
        folder=str(folder),
        contract=contract.model_dump(mode="json"),
        opened_at=time.time(),
        owns_folder=owns_folder,
    )


def minutes_open(record: FolderRun) -> float:
    return (time.time() - record.opened_at) / 60


def record_spend(run: "Run", record: FolderRun) -> None:
    run.journal.add(Kind.SPEND, {"minutes": minutes_open(record)})


def end_killed_step(run: "Run", record: FolderRun) -> None:
    """Records a killed step as ending when it began, since its real end is unknown.

    Needs the folder's lock.
    """
    began = [entry.at for entry in run.journal.entries() if entry.kind == Kind.BEGAN]
    if began and not record.owns_folder:
        run.end_if_left_open(began[-1])


@dataclass
class FolderRuns:
    """Owns the table of these runs. Every call blocks, and closing one needs its folder's lock."""

    _home: Home
    _database: Database

    def save(self, record: FolderRun) -> None:
        with self._database.writing() as session:
            session.merge(record)

    def open(self) -> list[FolderRun]:
        with self._database.reading() as session:
            return list(session.exec(select(FolderRun).where(col(FolderRun.closed_at).is_(None))))

    def open_at(self, folder: Path) -> FolderRun | None:
        """The innermost open run that holds the folder."""
        holding = [record for record in self.open() if folder.is_relative_to(record.folder)]
        return max(holding, key=lambda record: len(record.folder), default=None)

    def in_mid_step(self) -> list[FolderRun]:
        """The runs with a step that began and has not ended. It is running, or it was killed."""
        return [record for record in self.open() if not record.owns_folder and self._is_in_step(record)]

    def close(self, record: FolderRun, status: Status = Status.DONE) -> None:
        run = run_of(self._home, self._database, record)
        end_killed_step(run, record)
        if record.owns_folder:
            run.end()
        record_spend(run, record)
        run.journal.add(Kind.ENDED, {"status": status})
        record.closed_at = time.time()
        self.save(record)

    def close_around(self, folder: Path) -> None:
        """Closes the runs at, above and below a folder, or what happens next would count as their work."""
        for record in self.open():
            if overlap(record.folder, str(folder)):
                self.close(record)

    def _is_in_step(self, record: FolderRun) -> bool:
        query = select(Entry.kind, func.max(Entry.id)).where(Entry.run_id == record.id).group_by(Entry.kind)
        with self._database.reading() as session:
            latest = {kind: number or 0 for kind, number in session.exec(query)}
        return latest.get(Kind.BEGAN, 0) > latest.get(Kind.CHANGES, 0)


def open_run_view(database: Database, run: FolderRun, currency: str) -> OpenRun:
    """An open run, with what it has spent of its budget. Blocks."""
    spent = {"minutes": minutes_open(run), "steps": Journal(database, run.id).steps_taken()}
    budget = budget_of({"contract": run.contract, "currency": currency}, spent)
    return {"id": run.id, "folder": run.folder, "openedAt": ms(run.opened_at), "budget": budget}
