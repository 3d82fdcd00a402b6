"""The pause of the whole queue."""

from nightshift_desktop.store.database import Database

QUEUE_PAUSED_AT = "queue_paused_at"


class QueuePause:
    """When the queue was paused, or None. It is stored, and kept in memory for the gate. Blocks."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self.since: float | None = database.mark(QUEUE_PAUSED_AT)

    def set(self, since: float | None) -> None:
        self._database.set_mark(QUEUE_PAUSED_AT, since)
        self.since = since

    def reload(self) -> None:
        """Reads it again, after a command has changed it without the app."""
        self.since = self._database.mark(QUEUE_PAUSED_AT)
