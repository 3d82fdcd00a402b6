"""The first stored home is still of use: its snapshots roll back, and its waiting task runs."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from nightshift_desktop.snapshots.store import store_path
from tests.support.repositories import write

FIRST = Path(__file__).parent / "homes/0001/home"
DONE, FAILED, WAITING = "afe8a41d", "a2185db0", "bfceabf5"


def move_in(home, folder):
    """Its project was in a folder that tests must not touch, and its task waited for the year 2099."""
    shutil.copytree(FIRST, home.root, ignore=shutil.ignore_patterns("config.toml"), dirs_exist_ok=True)
    [snapshots] = home.snapshots.iterdir()
    snapshots.rename(store_path(home.snapshots, folder))
    with closing(sqlite3.connect(home.database)) as database, database:
        database.execute("UPDATE task SET folder = ?, not_before = NULL", [str(folder)])
        database.execute("UPDATE folderrun SET folder = ?", [str(folder)])
        terms = "UPDATE entry SET data = json_set(data, '$.folder', ?) WHERE kind = 'terms'"
        database.execute(terms, [str(folder)])
    write(folder, {"notes.txt": "one\ntwo\n三\n", "half.txt": "half\n"})
    for file in folder.iterdir():
        file.chmod(0o644)


def test_its_tasks_roll_back_and_the_waiting_one_runs(stopped_app, config, home, folder):
    config.set("queue.history_days", 36500)
    move_in(home, folder.resolve())
    app = stopped_app.start()

    for task_id in (FAILED, DONE):
        assert not app.post("rollback", id=task_id, yes=True)["partial"]
    texts = {file.name: file.read_text(encoding="utf-8") for file in folder.iterdir()}
    assert texts == {"notes.txt": "one\ntwo\n", "old.txt": "old\n"}

    assert app.task(WAITING)["status"] == "queued"
    app.control("resume")
    task = app.until(WAITING, "done")
    assert (task["answer"], task["requests"], task["review"]) == ("done", 1, "pending")
