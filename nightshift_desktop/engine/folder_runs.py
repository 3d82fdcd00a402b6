"""The contract without the queue: runs that a script or another agent opens in a folder.

A run that preflight opened owns every change in the folder until it is closed. One that a step
opened owns only what its steps change.
"""

import secrets
import time
from pathlib import Path
from typing import TYPE_CHECKING

from sqlmodel import col, select

from nightshift_desktop.contract.journal import Kind
from nightshift_desktop.contract.terms import Contract
from nightshift_desktop.engine.core import Core
from nightshift_desktop.engine.folders import overlap
from nightshift_desktop.store.tables import FolderRun
from nightshift_desktop.tasks.states import Status

if TYPE_CHECKING:
    from nightshift_desktop.contract.run import Run


def new_run(folder: Path, contract: Contract, owns_folder: bool) -> FolderRun:
    terms = contract.model_dump(mode="json")
    return FolderRun(
        id="f" + secrets.token_hex(4),
        folder=str(folder),
        contract=terms,
        opened_at=time.time(),
        owns_folder=owns_folder,
    )


def save_run(core: Core, record: FolderRun) -> None:
    with core.database.writing() as session:
        session.merge(record)


def open_runs(core: Core) -> list[FolderRun]:
    with core.database.reading() as session:
        return list(session.exec(select(FolderRun).where(col(FolderRun.closed_at).is_(None))))


def open_run_at(core: Core, folder: Path) -> FolderRun | None:
    """The innermost open run that holds the folder."""
    holding = [record for record in open_runs(core) if folder.is_relative_to(record.folder)]
    return max(holding, key=lambda record: len(record.folder), default=None)


def record_spend(run: "Run", record: FolderRun) -> None:
    run.journal.add(Kind.SPEND, {"minutes": (time.time() - record.opened_at) / 60})


def end_killed_step(run: "Run", record: FolderRun) -> None:
    """Call with the folder locked. Nothing says when a killed step ended, so it owns as little as it can."""
    began = [entry.at for entry in run.journal.entries() if entry.kind == Kind.BEGAN]
    if began and not record.owns_folder:
        run.end_if_left_open(began[-1])


def close_run(core: Core, record: FolderRun, status: Status = Status.DONE) -> None:
    run = core.run_of(record)
    end_killed_step(run, record)
    if record.owns_folder:
        run.end()
    record_spend(run, record)
    run.journal.add(Kind.ENDED, {"status": status})
    record.closed_at = time.time()
    save_run(core, record)


def close_runs_around(core: Core, folder: Path) -> None:
    """Or what happens next would count as their work, and be undone with it."""
    for record in open_runs(core):
        if overlap(record.folder, str(folder)):
            close_run(core, record)
