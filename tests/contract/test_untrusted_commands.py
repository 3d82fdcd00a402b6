"""An untrusted file's commands run in the sandbox, and what no snapshot holds is read-only there."""

import shlex

import pytest

from nightshift_desktop.sandbox.enforcement import Enforcement
from nightshift_desktop.sandbox.policy import Access
from nightshift_desktop.sandbox.sandbox import Sandbox
from nightshift_desktop.sandbox.tasks import MAX_PROTECTED_PATHS, protecting
from nightshift_desktop.snapshots.coverage import MAX_FILE_BYTES
from tests.support.app import cli
from tests.support.repositories import new_repository


@pytest.fixture
def outside(tmp_path):
    (tmp_path / "outside").mkdir()
    return tmp_path / "outside"


def touching(file):
    return f"touch {shlex.quote(str(file))} ran-{file.name}; true"


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


@pytest.fixture
def cloned(folder, outside):
    """A project whose commands each write a file inside and one outside."""
    terms = f"""
        checks = {{run = '''{touching(outside / "preflight")}'''}}
        acceptance = {{run = '''{touching(outside / "check")}'''}}
        """
    (folder / "nightshift.toml").write_text(terms, encoding="utf-8")
    return folder


def test_a_run_outside_the_queue_confines_them_until_they_are_trusted(config, cloned, outside):
    cli("preflight", cwd=cloned, expect=None)
    cli("brief", "--close", cwd=cloned, expect=None)
    assert names_in(cloned) == ["nightshift.toml", "ran-check", "ran-preflight"]
    assert names_in(outside) == []

    cli("trust", cwd=cloned)
    cli("preflight", cwd=cloned, expect=None)
    cli("brief", "--close", cwd=cloned, expect=None)
    assert names_in(outside) == ["check", "preflight"]


@pytest.mark.slow
@pytest.mark.parametrize("delivery", ["in-place", "branch"])
def test_a_shell_task_and_its_own_check_keep_the_users_rights(app, cloned, outside, delivery):
    with (cloned / "nightshift.toml").open("a", encoding="utf-8") as file:
        file.write(f"delivery.setup = '''{touching(outside / 'setup')}'''")
    new_repository(cloned, {"a.txt": "a"})
    own = {"check": [touching(outside / "own-check")], "delivery": delivery}
    task = app.run(touching(outside / "own-command"), agent="shell", **own)
    assert task["verdict"] == "passed"
    cli("together", cwd=cloned, expect=None)
    assert names_in(outside) == ["own-check", "own-command"]


@pytest.mark.slow
def test_in_place_a_file_too_large_for_a_snapshot_is_read_only_until_it_is_allowed(app, folder):
    size = MAX_FILE_BYTES + 1
    with (folder / "data.db").open("wb") as file:
        file.truncate(size)
    (folder / "empty.sh").write_text("true > data.db; rm -f data.db")
    app.run("@bash sh empty.sh", "@say done")
    assert (folder / "data.db").stat().st_size == size

    (folder / "nightshift.toml").write_text('sandbox.write = ["data.db"]')
    cli("trust", cwd=folder)
    app.run("@bash sh empty.sh", "@say done")
    assert not (folder / "data.db").exists()


def test_too_many_paths_to_protect_give_way_to_their_folder(folder):
    files = [folder / "logs" / f"{number}.log" for number in range(MAX_PROTECTED_PATHS + 1)]
    sandbox = protecting(Sandbox(Enforcement(), Access()), folder, [*files, folder / "data.db"])
    assert [rule.path for rule in sandbox.access.rules] == [folder / "data.db", folder / "logs"]
