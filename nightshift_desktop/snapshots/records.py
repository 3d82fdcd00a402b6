"""The rows that say which snapshots a run has, and the pruning of what no row needs."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field

from nightshift_desktop.snapshots import uncovered_notes
from nightshift_desktop.snapshots.coverage import Reason
from nightshift_desktop.snapshots.entries import Edit, Entry, chunk_digests, is_directory, is_left_out
from nightshift_desktop.snapshots.results import IDLE, Kind, LeftOut, Snapshot
from nightshift_desktop.snapshots.store import Store
from nightshift_desktop.snapshots.trees import read_tree


@dataclass
class Record:
    """A snapshot as stored. Renaming a field changes the store's format."""

    id: str
    kind: Kind
    label: str
    at: float
    tree: str
    # A digest, since most snapshots of a folder leave out the same things.
    left_out: str
    # Whether what happens in the folder next is the task's doing.
    attempt_open: bool
    # After a crash: `edits` is the task's part of what changed since the snapshot before.
    after_crash: bool = False
    # Before a rollback: `edits` is what it sets out to do, and once finished what it did.
    rollback_to: str | None = None
    undo: str | None = None
    unfinished: bool = False
    edits: list[Edit] = field(default_factory=list)

    @property
    def marks_idle_time(self) -> bool:
        return self.kind != "step" and self.label == IDLE

    def snapshot(self, store: Store) -> Snapshot:
        left_out = [LeftOut(path, Reason(reason)) for path, reason in json.loads(store.get(self.left_out))]
        return Snapshot(self.id, self.kind, self.label, self.at, left_out)


def put_left_out(store: Store, left_out: Iterable[LeftOut]) -> str:
    return store.put(json.dumps(sorted(left_out)).encode())


def load(store: Store, run_id: str) -> list[Record]:
    rows = store.sql("SELECT record FROM snapshots WHERE run = ? ORDER BY position", (run_id,))
    return [_parsed(text) for (text,) in rows]


def append(store: Store, run_id: str, record: Record) -> int:
    """Add a record, commit, and return the row's position."""
    row = store.sql("INSERT INTO snapshots (run, record) VALUES (?, ?)", (run_id, json.dumps(vars(record))))
    store.commit()
    return row.lastrowid or 0


def replace(store: Store, position: int, record: Record) -> None:
    store.sql("UPDATE snapshots SET record = ? WHERE position = ?", (json.dumps(vars(record)), position))
    store.commit()


def remove_last(store: Store, run_id: str) -> None:
    """Delete a run's latest record. Its content stays until the store is next pruned."""
    latest = "SELECT max(position) FROM snapshots WHERE run = ?"
    store.sql(f"DELETE FROM snapshots WHERE position = ({latest})", (run_id,))
    store.commit()


def drop(store: Store, run_ids: set[str]) -> None:
    present = {run for (run,) in store.sql("SELECT DISTINCT run FROM snapshots")}
    for run_id in present & run_ids:
        store.sql("DELETE FROM snapshots WHERE run = ?", (run_id,))
    # When no run is left the whole file is removed, which is quicker.
    if present & run_ids and present - run_ids:
        needed = _needed(store)
        for table, column in (("objects", "digest"), ("stat_cache", "tree")):
            for row, digest in store.sql(f"SELECT rowid, {column} FROM {table}").fetchall():
                if digest not in needed:
                    store.sql(f"DELETE FROM {table} WHERE rowid = ?", (row,))
    store.commit()


def _needed(store: Store) -> set[str]:
    needed: set[str] = set()
    pending: list[str] = []
    snapshot_ids = set()
    for (text,) in store.sql("SELECT record FROM snapshots"):
        record = _parsed(text)
        needed.add(record.left_out)
        pending.append(record.tree)
        snapshot_ids.add(record.id)
        # What a rollback merged or rebuilt may be in no snapshot.
        for entry in (state for edit in record.edits for state in (edit.before, edit.after)):
            if entry and entry.digest and is_directory(entry):
                pending.append(entry.digest)
            elif entry and entry.digest and not is_left_out(entry):
                needed.update([entry.digest], chunk_digests(store, entry))
    needed |= uncovered_notes.keep_only(store, snapshot_ids)
    # Apart from `needed`, because a file can have the same bytes as a tree.
    trees: set[str] = set()
    while pending:
        if (tree := pending.pop()) in trees:
            continue
        trees.add(tree)
        for entry in read_tree(store, tree).values():
            if is_directory(entry):
                pending.append(entry.digest)
            elif not is_left_out(entry):
                needed.update([entry.digest], chunk_digests(store, entry))
    return needed | trees


def _parsed(text: str) -> Record:
    fields = json.loads(text)
    fields["edits"] = [
        Edit(path, before and Entry(*before), after and Entry(*after), by)
        for path, before, after, by in fields["edits"]
    ]
    return Record(**fields)
