"""Finds the task, or the run outside the queue, that a user means."""

from pathlib import Path

from sqlmodel import col, select

from nightshift_desktop.errors import NotFound
from nightshift_desktop.store.database import Database
from nightshift_desktop.store.tables import FolderRun, Task
from nightshift_desktop.tasks.queries import find_task
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import headline
from nightshift_desktop.workspaces.folder_runs import FolderRuns

Subject = Task | FolderRun


def by_id(database: Database, prefix: str) -> Subject:
    """Blocks."""
    starts_so = col(FolderRun.id).startswith(headline(prefix or "-"), autoescape=True)
    with database.reading() as session:
        try:
            return find_task(session, prefix)
        except NotFound:
            found = session.exec(select(FolderRun).where(starts_so)).all()
            if len(found) != 1:
                raise
            return found[0]


def by_folder(database: Database, folder_runs: FolderRuns, folder: Path) -> Subject:
    """The folder's open run, or else whatever last worked there. Blocks."""
    if record := folder_runs.open_at(folder):
        return record
    runs = select(FolderRun).where(FolderRun.folder == str(folder))
    tasks = select(Task).where(Task.folder == str(folder), col(Task.started_at).is_not(None))
    with database.reading() as session:
        record = session.exec(runs.order_by(col(FolderRun.opened_at).desc())).first()
        task = session.exec(tasks.order_by(col(Task.started_at).desc())).first()
    if task and (record is None or (task.started_at or 0) > record.opened_at):
        return task
    if record is None:
        remedy = tr("Give a task's id, or open a run with `nightshift preflight`.")
        raise NotFound(tr("Nothing has run in this folder."), remedy)
    return record
