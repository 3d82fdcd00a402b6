"""The append-only record of a run."""

import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Generic, Literal, TypeVar, cast, overload

from sqlmodel import Session, col, func, select

from nightshift_desktop.contract.journal_entries import (
    AcceptanceEntry,
    ActionEntry,
    BeganEntry,
    ChangesEntry,
    EndedEntry,
    MessageEntry,
    PreflightEntry,
    RollbackEntry,
    SnapshotEntry,
    SpendEntry,
    StepEntry,
    TermsEntry,
)
from nightshift_desktop.store.database import Database
from nightshift_desktop.store.tables import Entry, Json


class Kind(StrEnum):
    """What an entry records. journal_entries.py has the shape of each."""

    TERMS = "terms"
    PREFLIGHT = "preflight"
    BEGAN = "began"
    SNAPSHOT = "snapshot"
    ACTION = "action"
    STEP = "step"
    ACCEPTANCE = "acceptance"
    CHANGES = "changes"
    SPEND = "spend"
    ENDED = "ended"
    ROLLBACK = "rollback"
    MESSAGE = "message"


_Data = TypeVar("_Data")
_KIND_OF: dict[type, Kind] = {
    TermsEntry: Kind.TERMS,
    PreflightEntry: Kind.PREFLIGHT,
    BeganEntry: Kind.BEGAN,
    SnapshotEntry: Kind.SNAPSHOT,
    ActionEntry: Kind.ACTION,
    StepEntry: Kind.STEP,
    AcceptanceEntry: Kind.ACCEPTANCE,
    ChangesEntry: Kind.CHANGES,
    SpendEntry: Kind.SPEND,
    EndedEntry: Kind.ENDED,
    RollbackEntry: Kind.ROLLBACK,
    MessageEntry: Kind.MESSAGE,
}


@dataclass(frozen=True)
class Written(Generic[_Data]):
    """An entry whose data has a known shape. A later entry has a higher `number`."""

    number: int
    at: float
    data: _Data


def written(entries: Iterable[Entry], shape: type[_Data]) -> list[Written[_Data]]:
    """The entries of one kind, oldest first. `shape` names the kind, such as ActionEntry."""
    kind = _KIND_OF[shape]
    return [Written(one.id or 0, one.at, cast(_Data, one.data)) for one in entries if one.kind == kind]


def terms_of(
    contract: Json, prompt: str, folder: str, currency: str, takes_snapshots: bool = True
) -> TermsEntry:
    return {
        "objective": contract["intent"]["objective"] or prompt,
        "folder": folder,
        "contract": contract,
        "currency": currency,
        "takesSnapshots": takes_snapshots,
    }


@dataclass(frozen=True)
class Journal:
    """The entries of one run. Every call blocks."""

    _database: Database
    run_id: str

    @overload
    def add(self, kind: Literal[Kind.TERMS], data: TermsEntry) -> None: ...
    @overload
    def add(self, kind: Literal[Kind.PREFLIGHT], data: PreflightEntry) -> None: ...
    @overload
    def add(self, kind: Literal[Kind.BEGAN], data: BeganEntry) -> None: ...
    @overload
    def add(self, kind: Literal[Kind.SNAPSHOT], data: SnapshotEntry) -> None: ...
    @overload
    def add(self, kind: Literal[Kind.ACTION], data: ActionEntry) -> None: ...
    @overload
    def add(self, kind: Literal[Kind.STEP], data: StepEntry) -> None: ...
    @overload
    def add(self, kind: Literal[Kind.ACCEPTANCE], data: AcceptanceEntry) -> None: ...
    @overload
    def add(self, kind: Literal[Kind.CHANGES], data: ChangesEntry) -> None: ...
    @overload
    def add(self, kind: Literal[Kind.SPEND], data: SpendEntry) -> None: ...
    @overload
    def add(self, kind: Literal[Kind.ENDED], data: EndedEntry) -> None: ...
    @overload
    def add(self, kind: Literal[Kind.ROLLBACK], data: RollbackEntry) -> None: ...
    def add(self, kind: Kind, data: Mapping[str, object]) -> None:
        with self._database.writing() as session:
            session.add(Entry(run_id=self.run_id, at=time.time(), kind=kind, data=dict(data)))

    def entries(self) -> list[Entry]:
        with self._database.reading() as session:
            return list(
                session.exec(select(Entry).where(Entry.run_id == self.run_id).order_by(col(Entry.id)))
            )

    def steps_taken(self) -> int:
        allowed = col(Entry.data)["decision"].as_string() != "refuse"
        query = select(func.count()).where(Entry.run_id == self.run_id, Entry.kind == Kind.ACTION, allowed)
        with self._database.reading() as session:
            return session.exec(query).one()


def refusal_reasons(session: Session, run_id: str) -> list[str]:
    """Why each of the run's refused actions was refused."""
    refused = col(Entry.data)["decision"].as_string() == "refuse"
    query = select(Entry).where(Entry.run_id == run_id, Entry.kind == Kind.ACTION, refused)
    return [entry.data["reason"] for entry in session.exec(query)]
