"""What each migration makes of the rows that the first format could hold."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from nightshift_desktop.tasks.messages import ROLLED_BACK
from tests.support.engine import Bench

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
    assert bench.store.get(task_id).message_kind == kind
    assert bench.next_words(task_id).startswith(message)
    bench.service.close()
