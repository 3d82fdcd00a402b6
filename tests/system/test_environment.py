import os
import sys
from queue import Queue

import pytest

from nightshift_desktop.system import environment
from nightshift_desktop.system.environment import child_environment, own_command
from nightshift_desktop.system.opener import open_path

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Login shells and scripts are POSIX")


def script(path, body):
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return str(path)


def test_a_launcher_s_bare_path_gains_the_user_s_tools(private_home, tmp_path, monkeypatch):
    (private_home / ".bash_profile").write_text('echo "Good morning"\nPATH="$HOME/my tools:$PATH"\n')
    monkeypatch.setenv("SHELL", script(tmp_path / "shell", 'exec bash "$@"'))
    monkeypatch.setenv("PATH", "/usr/bin:/bin")

    folders = child_environment()["PATH"].split(os.pathsep)
    assert folders[:2] == ["/usr/bin", "/bin"]
    assert str(private_home / "my tools") in folders


@pytest.mark.parametrize("body", ["exec tail -f /dev/null", "exit 1"], ids=["hangs", "fails"])
def test_a_broken_shell_leaves_the_path_as_it_is(tmp_path, monkeypatch, body):
    monkeypatch.setattr(environment, "SHELL_TIME_LIMIT_S", 0.2)
    monkeypatch.setenv("SHELL", script(tmp_path / "shell", body))
    monkeypatch.setenv("PATH", "/usr/bin:/bin")
    assert child_environment()["PATH"] == "/usr/bin:/bin"


def test_nothing_of_a_frozen_build_is_inherited(monkeypatch):
    monkeypatch.setattr(sys, "_MEIPASS", "/apps/nightshift/_internal", raising=False)
    monkeypatch.setenv("LD_LIBRARY_PATH", "/apps/nightshift/_internal")
    monkeypatch.delenv("LD_LIBRARY_PATH_ORIG", raising=False)
    monkeypatch.setenv("QT_PLUGIN_PATH", "/apps/nightshift/_internal/plugins")
    monkeypatch.setenv("_PYI_ARCHIVE_FILE", "/apps/nightshift/nightshift")

    assert not {"LD_LIBRARY_PATH", "QT_PLUGIN_PATH", "_PYI_ARCHIVE_FILE"} & set(child_environment())
    assert own_command() == [sys.executable]


def test_a_path_that_cannot_be_opened_is_explained(tmp_path, folder, monkeypatch):
    for name in ("xdg-open", "open"):
        script(tmp_path / name, f'echo "$1" > "{tmp_path}/asked"; exit 3')
    monkeypatch.setenv("PATH", str(tmp_path))
    failures = Queue()

    open_path(folder, failures.put)
    assert "no program that opens" in str(failures.get(timeout=60))
    assert (tmp_path / "asked").read_text(encoding="utf-8") == f"{folder}\n"
    open_path(folder / "gone", failures.put)
    assert "no longer exists" in str(failures.get(timeout=60))
