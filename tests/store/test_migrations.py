"""What each migration makes of the rows that the first format could hold."""

import asyncio
import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from nightshift_desktop.attempts.messages import ROLLED_BACK
from tests.support.engine import Bench
from tests.support.repositories import new_repository

FIRST = Path(__file__).parent / "homes/0001/home"
PROMPT = "Mend the gate"


@pytest.mark.parametrize(
    ("message", "kind"),
    [
        (PROMPT, "prompt"),
        (f"{PROMPT}\n\nIn oak", "prompt"),
        (ROLLED_BACK + PROMPT, "prompt_again"),
        (ROLLED_BACK + "In oak", "reply"),
        ("The user now allows this outside the sandbox, once: ls", "permission"),
        ("The work is not accepted yet. Fix the cause.", "failed_check"),
        ("In oak", "reply"),
    ],
)
def test_a_pending_message_gets_its_kind_and_is_still_heard(home, message, kind):
    shutil.copytree(FIRST, home.root)
    with closing(sqlite3.connect(home.database)) as database, database:
        [task_id] = database.execute("SELECT id FROM task").fetchone()
        pending = "UPDATE task SET prompt = ?, message = ?, message_answered = 0 WHERE id = ?"
        database.execute(pending, (PROMPT, message, task_id))
    bench = Bench(home)
    assert bench.store.get(task_id).message.kind == kind
    assert bench.next_words(task_id).startswith(message)
    bench.service.close()


def test_a_stored_routine_keeps_working_in_place_with_no_budget(home, config, folder):
    shutil.copy(FIRST.parents[1] / "0007/home/nightshift.db", home.database)
    new_repository(folder, {"a.txt": "a"})
    with closing(sqlite3.connect(home.database)) as database, database:
        order = json.dumps({"prompt": "Lint", "target": {"cwd": str(folder)}})
        earlier = "2020-01-01"
        columns = '"order" = ?, first_period = ?, last_period = ?, paused = 0, last_task_id = NULL'
        database.execute(f"UPDATE routine SET {columns}", (order, earlier, earlier))
        database.execute("DELETE FROM task")
    bench = Bench(home)
    [routine] = asyncio.run(bench.service.routines.all())
    asyncio.run(bench.service.routines.edit(routine["id"], {"prompt": "Lint well"}))
    asyncio.run(bench.service.routines.queue_what_is_due())

    [run] = bench.ask("state")["queue"]
    assert (run["prompt"], run["delivery"]["mode"], run["maxCost"]) == ("Lint well", "in-place", None)
    bench.service.close()
