"""Opens the guard, the journal and the snapshots of a piece of work."""

from pathlib import Path
from typing import TYPE_CHECKING

from nightshift_desktop.contract.terms import Contract
from nightshift_desktop.home import Home
from nightshift_desktop.store.database import Database
from nightshift_desktop.store.tables import FolderRun, Task

if TYPE_CHECKING:
    from nightshift_desktop.workspaces.guarded_run import Run


def run_of(home: Home, database: Database, work: Task | FolderRun, folder: Path | None = None) -> "Run":
    """`folder` is where it works, if that is not the folder that it was given. Blocks."""
    # The guard's parser and the snapshot store stay out of memory until a task needs them.
    from nightshift_desktop.workspaces.guarded_run import Run

    takes_snapshots = isinstance(work, FolderRun) or work.takes_snapshots
    store = home.snapshots if takes_snapshots else None
    contract = Contract.model_validate(work.contract)
    return Run(database, store, work.id, folder or Path(work.folder), contract)
