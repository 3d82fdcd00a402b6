"""Where Nightshift keeps its files."""

import os
from pathlib import Path


class Home:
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

    @classmethod
    def find(cls) -> "Home":
        if chosen := os.environ.get("NIGHTSHIFT_HOME"):
            return cls(Path(chosen).expanduser().absolute())
        import platformdirs

        folders = platformdirs.PlatformDirs("nightshift", appauthor=False)
        return cls(folders.user_data_path, folders.user_config_path)

    def create(self) -> None:
        for folder in (self.root, self.config.parent, self.locks, self.logs, self.logs / "tasks"):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)

    def activity(self, task_id: str) -> Path:
        """What the task's agent did and said, or what its command printed."""
        return self.logs / "tasks" / f"{task_id}.log"
