"""Gives each piece of work its kind of workspace."""

from nightshift_desktop.engine._workspaces.folder_runs import FolderRuns
from nightshift_desktop.engine._workspaces.in_place import InPlace
from nightshift_desktop.engine._workspaces.workspace import Workspace
from nightshift_desktop.home import Home
from nightshift_desktop.store.database import Database
from nightshift_desktop.store.tables import FolderRun, Task


class Workspaces:
    """Makes workspaces. Making one touches no disk."""

    def __init__(self, home: Home, database: Database) -> None:
        self._home = home
        self._database = database
        self.folder_runs = FolderRuns(home, database)

    def of(self, work: Task | FolderRun) -> Workspace:
        return self.in_place(work)

    def in_place(self, work: Task | FolderRun) -> InPlace:
        return InPlace(self._home, self._database, self.folder_runs, work)

    def forget(self, run_ids: list[str]) -> None:
        """Drops what was kept to undo these runs. Blocks."""
        from nightshift_desktop.snapshots.history import forget

        forget(self._home.snapshots, run_ids)
