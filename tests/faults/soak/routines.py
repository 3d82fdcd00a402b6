"""Routines, and days that pass while the app is down."""

import sqlite3
from contextlib import closing

from tests.support.repositories import git

_PROGRESS = """
SELECT id, runs, julianday(last_period) - julianday(first_period) AS periods,
    (SELECT count(*) FROM task WHERE routine_id = routine.id) AS tasks
FROM routine
"""


class Routines:
    def __init__(self, app, repository):
        self.app = app
        self.repository = repository
        self.files = {}
        for name in ("nightly-1.txt", "nightly-2.txt"):
            order = {"agent": "shell", "delivery": "branch", "every": "night"}
            first = app.add(f"echo ran >> {name}", cwd=repository, **order)
            self.files[app.task(first)["routine"]] = name
        self.progress = app.rows(_PROGRESS)

    def let_a_day_pass(self):
        """Their dates move back. Moving the app's clock instead would part it from the files' times."""
        with closing(sqlite3.connect(self.app.home.database)) as database, database:
            database.execute(
                "UPDATE routine SET first_period = date(first_period, '-1 day'),"
                " last_period = date(last_period, '-1 day')"
            )

    def assert_none_ran_twice(self):
        progress = self.app.rows(_PROGRESS)
        for before, now in zip(self.progress, progress, strict=True):
            assert now["tasks"] == now["runs"]
            assert now["runs"] - before["runs"] <= now["periods"] - before["periods"]
        self.progress = progress

    def assert_each_run_landed_once(self):
        for routine, name in self.files.items():
            accepted = "SELECT id FROM task WHERE routine_id = ? AND review = 'accepted'"
            landed = git(self.repository, "show", f"main:{name}", check=False).split()
            assert len(landed) == len(self.app.rows(accepted, routine))

    @property
    def runs(self):
        return sum(routine["runs"] for routine in self.progress)
