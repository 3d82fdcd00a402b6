import os

import pytest

from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.system.atomic_write import write_atomically


def test_a_failed_write_keeps_the_old_text_and_leaves_no_draft(tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    path = tmp_path / "settings" / "config.toml"
    path.parent.mkdir()
    write_atomically(path, "旧")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(NightshiftError, match="No space left"):
        write_atomically(path, "new")
    assert [file.read_text(encoding="utf-8") for file in path.parent.iterdir()] == ["旧"]


def test_a_new_file_is_private_and_an_old_one_keeps_its_permissions(tmp_path):
    path = tmp_path / "config.toml"
    write_atomically(path, "one")
    assert path.stat().st_mode & 0o777 == 0o600
    path.chmod(0o640)
    write_atomically(path, "two")
    assert (path.stat().st_mode & 0o777, path.read_text()) == (0o640, "two")
