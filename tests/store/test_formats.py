"""What users have stored must open, whole, in every later release."""

import json
import shutil
import sqlite3
from contextlib import closing, nullcontext
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlmodel import SQLModel

from nightshift_desktop.bundled import resource
from nightshift_desktop.store import database
from nightshift_desktop.store.database import Database, StoreError
from tests.support.app import cli, cli_json

HOMES = sorted((Path(__file__).parent / "homes").iterdir())
NEXT_MIGRATION = """from alembic import op
revision, down_revision = "9998", "{latest}"
def upgrade():
    op.execute("ALTER TABLE task ADD COLUMN colour TEXT")
    {ending}
"""


def holds(actual, expected):
    """A later release may add fields."""
    if isinstance(expected, dict):
        return all(key in actual and holds(actual[key], value) for key, value in expected.items())
    if isinstance(expected, list):
        return len(actual) == len(expected) and all(map(holds, actual, expected))
    return actual == expected


def sql(path, statement):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(statement).fetchall()


@pytest.mark.parametrize("stored", HOMES, ids=lambda path: path.name)
def test_a_stored_home_opens_whole(stored, home):
    shutil.copytree(stored / "home", home.root)
    for case in json.loads((stored / "expected.json").read_bytes()):
        actual = json.loads(cli(*case["command"], "--json", expect=None).stdout)
        assert holds(actual, case["prints"]), (case, actual)


def test_the_migrations_build_what_the_tables_describe(tmp_path):
    with Database(tmp_path / "new.db").reading() as session:
        assert compare_metadata(MigrationContext.configure(session.connection()), SQLModel.metadata) == []


@pytest.mark.parametrize("ending", ["pass", "raise RuntimeError"])
def test_a_migration_is_backed_up_and_all_or_nothing(tmp_path, monkeypatch, ending):
    path = Path(shutil.copy(HOMES[0] / "home/nightshift.db", tmp_path))
    Database(path).close()
    [(latest,)], tasks = sql(path, "SELECT * FROM alembic_version"), sql(path, "SELECT * FROM task")
    later = shutil.copytree(resource("migrations"), tmp_path / "migrations")
    (later / "versions/9998_next.py").write_text(NEXT_MIGRATION.format(latest=latest, ending=ending))
    monkeypatch.setattr(database, "resource", tmp_path.joinpath)

    with nullcontext() if ending == "pass" else pytest.raises(RuntimeError):
        Database(path).close()

    assert sql(path.with_suffix(f".{latest}.backup"), "SELECT * FROM task") == tasks
    assert sql(path, "SELECT * FROM task") == (
        [(*task, None) for task in tasks] if ending == "pass" else tasks
    )


def test_a_database_from_a_newer_release_is_refused_and_left_alone(tmp_path):
    path = tmp_path / "newer.db"
    Database(path).close()
    sql(path, "UPDATE alembic_version SET version_num = '9999'")
    before = path.read_bytes()
    with pytest.raises(StoreError, match="newer Nightshift"):
        Database(path)
    assert path.read_bytes() == before


def test_a_projects_notes_trust_and_openings_are_kept(home, folder):
    """Its project was in a folder that tests must not touch, so it is moved."""
    shutil.copytree(Path(__file__).parent / "homes/0015/home", home.root)
    old = "/tmp/nightshift-format-15/garden"
    with closing(sqlite3.connect(home.database)) as connection, connection:
        connection.execute("UPDATE mark SET name = replace(name, ?, ?)", [old, str(folder)])
    settings = home.config.read_text(encoding="utf-8").replace(f'"{old}"', f"'{folder}'")
    home.config.write_text(settings, encoding="utf-8")
    (folder / "nightshift.toml").write_text('[sandbox]\nhosts = ["seeds.example.org"]\n')

    notes = cli_json("note", "--list", cwd=folder)["notes"]
    assert notes == ["Keep the calendar in order of month.", "月份用英文写。"]
    assert cli_json("trust", "--show", cwd=folder)["trusted"]
    opened = cli_json("allow", "6379", cwd=folder)
    assert (opened["hosts"], opened["ports"]) == (["weather.example.org"], [5432, 6379])
