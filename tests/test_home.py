"""What is in the home is for its user alone."""

import os
import stat

import pytest

from nightshift_desktop import Home, Service


def open_to_others(root):
    """The files that another user could reach and read."""
    if not root.stat().st_mode & 0o055:
        return []
    if root.is_file():
        return [root.name]
    return [name for path in root.iterdir() for name in open_to_others(path)]


@pytest.fixture
def usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


@pytest.mark.parametrize(("mode", "afterwards"), [(0o755, 0o700), (0o1777, 0o1777)], ids=["own", "shared"])
@pytest.mark.parametrize("was_used", [False, True], ids=["empty", "used"])
def test_an_existing_home_is_closed_to_other_users(tmp_path, usual_umask, mode, afterwards, was_used):
    home = Home(tmp_path / "existing")
    home.root.mkdir()
    home.root.chmod(mode)
    if was_used:
        home.database.touch(0o644)
        for folder in (home.logs, home.copies, home.snapshots, home.attachments):
            folder.mkdir()
            (folder / "private.txt").write_text("private")

    Service(home).close()

    assert set(open_to_others(home.root)) <= {"nightshift.lock"}
    assert stat.S_IMODE(home.root.stat().st_mode) == afterwards


def test_the_users_home_folder_keeps_its_permissions(tmp_path, monkeypatch, usual_umask):
    user = tmp_path / "someone"
    user.mkdir()
    monkeypatch.setenv("HOME", str(user))
    Service(Home(user)).close()
    assert stat.S_IMODE(user.stat().st_mode) == 0o755
    assert set(open_to_others(user)) <= {"nightshift.lock"}
