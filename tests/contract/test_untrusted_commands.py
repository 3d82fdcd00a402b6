"""An untrusted file's commands run in the sandbox, and what no snapshot holds is read-only there."""

import shlex

import pytest

from tests.support.app import cli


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
