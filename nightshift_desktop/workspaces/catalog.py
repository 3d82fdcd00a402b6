"""Gives each piece of work its kind of workspace."""

from nightshift_desktop.checker.checker import Checker
from nightshift_desktop.home import Home
from nightshift_desktop.settings.config_file import ConfigFile
from nightshift_desktop.snapshots.history import forget
from nightshift_desktop.store.database import Database
from nightshift_desktop.store.tables import FolderRun, Task
from nightshift_desktop.tasks.store import TaskStore
from nightshift_desktop.workspaces.branch.records import BranchRecords
from nightshift_desktop.workspaces.branch.workspace import OnBranch
from nightshift_desktop.workspaces.folder_runs import FolderRuns
from nightshift_desktop.workspaces.in_place import InPlace
from nightshift_desktop.workspaces.workspace import Workspace


class Workspaces:
    """Makes workspaces. Making one touches no disk."""

    def __init__(self, home: Home, database: Database, config: ConfigFile, store: TaskStore) -> None:
        self._home = home
        self._database = database
        self._store = store
        self.folder_runs = FolderRuns(home, database)
        self.branch_records = BranchRecords(home, config, database, store)
        self.checker = Checker(home, config, database, self.branch_records.repository)

    def of(self, work: Task | FolderRun) -> Workspace:
        if isinstance(work, Task) and work.branch is not None:
            return self.on_branch(work)
        return self.in_place(work)

    def on_branch(self, task: Task) -> OnBranch:
        return OnBranch(self.branch_records, self.checker, task)

    def in_place(self, work: Task | FolderRun) -> InPlace:
        return InPlace(self._home, self._database, self._store, self.folder_runs, work)

    def forget(self, run_ids: list[str]) -> None:
        """Drops what was kept to undo these runs. Blocks."""
        forget(self._home.snapshots, run_ids)
