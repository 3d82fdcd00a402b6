"""Where Nightshift keeps its files."""

import os
import stat
import sys
from contextlib import suppress
from pathlib import Path


class Home:
    """The paths of one home: the folder with the database, the logs and the tasks' copies."""

    def __init__(self, root: Path, config_folder: Path | None = None) -> None:
        self.root = root
        self.config = (config_folder or root) / "config.toml"
        self.database = root / "nightshift.db"
        self.server_file = root / "server.json"
        self.nudge_file = root / "nudge"
        self.locks = root / "locks"
        self.logs = root / "logs"
        self.snapshots = root / "snapshots"
        self.agents = root / "agents"
        self.attempts = self.agents / "attempts"
        self.cache = root / "cache"
        self.work = root / "work"
        self.copies = root / "copies"
        self.environments = root / "environments"
        self.drafts = root / "drafts.json"
        self.viewed_files = root / "viewed.json"
        self.kept = root / "kept"
        self.attachments = root / "attachments"

    @classmethod
    def find(cls) -> "Home":
        if chosen := os.environ.get("NIGHTSHIFT_HOME"):
            return cls(Path(chosen).expanduser().absolute())
        import platformdirs

        folders = platformdirs.PlatformDirs("nightshift", appauthor=False)
        return cls(folders.user_data_path, folders.user_config_path)

    def create(self) -> None:
        """Makes the folders, and closes the home to other users even if it was there before."""
        for folder in (self.root, self.config.parent):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        for folder in (self.locks, self.logs, self.logs / "tasks"):
            folder.mkdir(mode=0o700, exist_ok=True)
        if not _is_shared(self.root):
            _close_to_others(self.root)
            return
        folders = (
            self.logs,
            self.snapshots,
            self.agents,
            self.cache,
            self.work,
            self.copies,
            self.environments,
            self.kept,
            self.attachments,
        )
        for folder in folders:
            folder.mkdir(mode=0o700, exist_ok=True)
        for path in (*folders, *self.root.glob("nightshift.db*"), *self.root.glob("nightshift.*.backup")):
            _close_to_others(path)

    def activity(self, task_id: str) -> Path:
        """What the task's agent did and said, or what its command printed."""
        return self.logs / "tasks" / f"{task_id}.log"


def _is_shared(folder: Path) -> bool:
    """Whether its permissions are not Nightshift's to change, as with /tmp or the user's home folder."""
    if sys.platform == "win32":
        return False
    status = folder.stat()
    holds_users_home = Path(os.path.realpath(os.path.expanduser("~"))).is_relative_to(folder.resolve())
    return holds_users_home or bool(status.st_mode & stat.S_ISVTX) or status.st_uid != os.getuid()


def _close_to_others(path: Path) -> None:
    # Some file systems, such as FAT, have no permissions to set.
    with suppress(OSError):
        mode = stat.S_IMODE(path.stat().st_mode)
        if mode & 0o077:
            path.chmod(mode & ~0o077)
