import os
import time

import pytest

from nightshift_desktop.snapshots.activity import last_edit
from tests.snapshots.folders import write

RULES = {
    ".gitignore": "*.log\n!keep.log\n/dist/\nbroken\\\n",
    ".git/info/exclude": "private\n",
    "app/.gitignore": "/local\n",
    "nested/.git/HEAD": "",
}


@pytest.mark.parametrize(
    ("start", "name", "counts"),
    [
        ("", "app/code", True),
        ("", "app/keep.log", True),
        ("", "app/deeper/local", True),
        ("", "nested/a.log", True),
        ("", "app/a.log", False),
        ("", "app/local", False),
        ("", "dist/keep.log", False),
        ("", "private", False),
        ("", ".git/index", False),
        ("", "node_modules/a", False),
        ("app", "app/a.log", False),
        ("dist", "dist/a", True),
    ],
)
def test_only_files_that_a_person_edits_count(folder, start, name, counts):
    write(folder, {**RULES, name: ""})
    for path in RULES:
        os.utime(folder / path, (1000, 1000))
    os.utime(folder / name, (2000, 2000))
    assert last_edit(folder / start) == (2000 if counts else 1000)


def test_no_files_and_far_future_dates_give_none(folder):
    assert last_edit(folder / "missing") is None
    write(folder, {"a": ""})
    os.utime(folder / "a", (time.time() + 86400,) * 2)
    assert last_edit(folder) is None
