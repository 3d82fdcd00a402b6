"""Opens the database, and turns its failures into errors that a user can act on."""

import atexit
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock
from sqlalchemy import create_engine
from sqlalchemy.exc import DBAPIError
from sqlalchemy.pool import QueuePool
from sqlmodel import Session

from nightshift_desktop.bundled import resource
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.store.tables import Mark
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.stored import from_json, to_json

BUSY_TIMEOUT_S = 5


class StoreError(NightshiftError):
    http_status = 503


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._engine = create_engine(
            "sqlite://",
            creator=self.connect,
            poolclass=QueuePool,
            max_overflow=-1,
            json_serializer=to_json,
            json_deserializer=from_json,
        )
        with self.explained(), FileLock(path.with_suffix(".lock")):
            self._bring_up_to_date()

    def connect(self) -> sqlite3.Connection:
        """Opens a connection. Transactions begin by hand, since read-then-write needs BEGIN IMMEDIATE."""
        return sqlite3.connect(self.path, BUSY_TIMEOUT_S, isolation_level=None, check_same_thread=False)

    @contextmanager
    def reading(self) -> Iterator[Session]:
        """Gives a session that sees the database as it was at one moment."""
        with self.explained(), Session(self._engine) as session:
            session.connection().exec_driver_sql("BEGIN")
            yield session

    @contextmanager
    def writing(self) -> Iterator[Session]:
        """One transaction, which no other thread or process can interleave with."""
        with self.explained(), Session(self._engine, expire_on_commit=False) as session:
            session.connection().exec_driver_sql("BEGIN IMMEDIATE")
            yield session
            session.commit()

    @contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except (DBAPIError, sqlite3.Error) as error:
            raise self._explain(getattr(error, "orig", error)) from error

    def mark(self, name: str) -> Any:
        with self.reading() as session:
            return found.value if (found := session.get(Mark, name)) else None

    def set_mark(self, name: str, value: Any) -> None:
        with self.writing() as session:
            session.merge(Mark(name=name, value=value))

    def verify(self) -> None:
        """Reads the whole file, and raises StoreError if it is damaged."""
        with self.explained(), closing(self.connect()) as connection:
            if (finding := connection.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
                raise self._damaged(" ".join(finding.split()))

    def close(self) -> None:
        """Closes every connection, so that SQLite moves its write-ahead log into the file."""
        pool = self._engine.pool
        pool.dispose()
        # A thread that is still at work gives its connection back later.
        atexit.register(pool.dispose)

    def _bring_up_to_date(self) -> None:
        # Files are named after their revisions, so the usual start need not import Alembic.
        known = sorted(file.name[:4] for file in resource("migrations", "versions").glob("[0-9]*.py"))
        _create_private(self.path)
        with closing(self.connect()) as connection:
            tables = {name for (name,) in connection.execute("SELECT name FROM sqlite_master")}
            if tables and "alembic_version" not in tables:
                raise self._damaged(tr("it is not a Nightshift database"))
            revision = tables and connection.execute("SELECT * FROM alembic_version").fetchone()[0]
            if revision == known[-1]:
                return
            if revision and revision not in known:
                raise StoreError(
                    tr("{path} was written by a newer Nightshift.").format(path=self.path),
                    tr("Upgrade Nightshift to open it. Nothing was changed."),
                )
            if revision:
                backup_path = self.path.with_suffix(f".{revision}.backup")
                _create_private(backup_path)
                with closing(sqlite3.connect(backup_path)) as backup:
                    connection.backup(backup)
            connection.execute("PRAGMA journal_mode = WAL")
        self._migrate()

    def _migrate(self) -> None:
        from alembic import command
        from alembic.config import Config

        with self.writing() as session:
            config = Config(attributes={"connection": session.connection()})
            config.set_main_option("script_location", str(resource("migrations")).replace("%", "%%"))
            command.upgrade(config, "head")

    def _explain(self, error: Exception) -> StoreError:
        name = getattr(error, "sqlite_errorname", "")
        if name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
            return self._damaged(str(error))
        if name.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
            cause = tr("Another program has locked {path}.").format(path=self.path)
            return StoreError(cause, tr("Close that program and try again."))
        cause = tr("{path} cannot be written: {error}.").format(path=self.path, error=error)
        return StoreError(cause, tr("Make sure that it is writable and that the disk has free space."))

    def _damaged(self, finding: str) -> StoreError:
        return StoreError(
            tr("The database {path} is damaged: {finding}.").format(path=self.path, finding=finding),
            tr("It was left as it is. Restore it from a backup, or move it aside to start a new one."),
        )


def _create_private(path: Path) -> None:
    """Creates an empty file that only the user can read. SQLite's log then gets the same permissions."""
    # If it cannot be made, SQLite then says why.
    with suppress(OSError):
        path.touch(0o600, exist_ok=False)
