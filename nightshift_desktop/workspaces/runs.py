"""Opens the guard, the journal and the snapshots of a piece of work."""

from pathlib import Path

from nightshift_desktop.contract.terms import Contract
from nightshift_desktop.home import Home
from nightshift_desktop.store.database import Database
from nightshift_desktop.store.tables import FolderRun, Task
from nightshift_desktop.workspaces.guarded_run import Run


def run_of(home: Home, database: Database, work: Task | FolderRun, folder: Path | None = None) -> "Run":
    """Opens the run of a piece of work.

    `folder` is where it works, if that is not the folder that it was given. Blocks.
    """
    takes_snapshots = isinstance(work, FolderRun) or work.takes_snapshots
    store = home.snapshots if takes_snapshots else None
    contract = Contract.model_validate(work.contract)
    return Run(database, store, work.id, folder or Path(work.folder), contract)
