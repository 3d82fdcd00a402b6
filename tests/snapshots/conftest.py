import pytest

from nightshift_desktop.snapshots.history import History


@pytest.fixture
def root(tmp_path):
    return tmp_path / "home" / "snapshots"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "work").mkdir()
    return tmp_path / "work"


@pytest.fixture
def history(root, folder):
    return History(root, folder, "run")
