"""The append-only record of a run."""

import time
from enum import StrEnum

from sqlmodel import col, func, select

from nightshift_desktop.store.database import Database
from nightshift_desktop.store.tables import Entry, Json


class Kind(StrEnum):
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


def terms_of(contract: Json, prompt: str, folder: str, currency: str, takes_snapshots: bool = True) -> Json:
    return {
        "objective": contract["intent"]["objective"] or prompt,
        "folder": folder,
        "contract": contract,
        "currency": currency,
        "takesSnapshots": takes_snapshots,
    }


class Journal:
    def __init__(self, database: Database, run_id: str) -> None:
        self._database, self.run_id = database, run_id

    def add(self, kind: Kind, data: Json) -> None:
        with self._database.writing() as session:
            session.add(Entry(run_id=self.run_id, at=time.time(), kind=kind, data=data))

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
