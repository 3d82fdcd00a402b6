"""Installs Nightshift for the current user, uses it and removes it. Only for a machine that is thrown away.

NIGHTSHIFT_TEST_INSTALLER names the installer. `.ci/windows` builds one, and sets that.
"""

import ctypes
import os
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest

from nightshift_desktop import __version__
from nightshift_desktop.home import Home
from nightshift_desktop.system import autostart
from tests.support.app import App
from tests.support.config import KEY, Config
from tests.support.platforms import WINDOWS
from tests.support.waiting import eventually
from tests.windows import desktop

if WINDOWS:
    import winreg

INSTALLER = os.environ.get("NIGHTSHIFT_TEST_INSTALLER")
LISTING = r"Software\Microsoft\Windows\CurrentVersion\Uninstall\Nightshift"
START_MENU = 2
FOR_THE_DESKTOP = 2

pytestmark = pytest.mark.skipif(not (WINDOWS and INSTALLER), reason="It changes the user's programs")


def registry(key, name):
    with suppress(FileNotFoundError), winreg.OpenKey(winreg.HKEY_CURRENT_USER, key) as opened:
        return winreg.QueryValueEx(opened, name)[0]
    return ""


def shortcut():
    folder = ctypes.create_unicode_buffer(260)
    ctypes.windll.shell32.SHGetFolderPathW(None, START_MENU, None, 0, folder)
    return Path(folder.value, "Nightshift.lnk")


def subsystem(program):
    import pefile

    return pefile.PE(data=program.read_bytes(), fast_load=True).OPTIONAL_HEADER.Subsystem


@pytest.fixture
def usual_home(monkeypatch):
    """Where an installed Nightshift keeps its data, which is close to where the program goes."""
    monkeypatch.delenv("NIGHTSHIFT_HOME")
    home = Home.find()
    assert not home.root.exists(), "This user has a Nightshift of their own"
    yield home
    subprocess.run(f'rd /s /q "{home.root}"', shell=True)


@pytest.mark.timeout(600)
def test_it_is_installed_used_and_removed(usual_home, provider, folder, monkeypatch):
    path_before = registry("Environment", "Path")
    subprocess.run([INSTALLER, "/S"], check=True)
    installed = Path(registry(LISTING, "InstallLocation"))
    program = installed / "nightshiftw.exe"
    assert program.name.encode() in shortcut().read_bytes()
    assert subsystem(program) == FOR_THE_DESKTOP

    # As in a new terminal, on a machine with PowerShell but no Python.
    kept = [one for one in os.get_exec_path() if "python" not in one.lower()]
    monkeypatch.setenv("PATH", ";".join([registry("Environment", "Path"), *kept]))
    monkeypatch.setenv("QT_QPA_PLATFORM", "windows")
    monkeypatch.setenv("DEEPSEEK_API_KEY", KEY)
    assert __version__ in subprocess.check_output("nightshift --version", shell=True, text=True, cwd=folder)

    Config(usual_home.config, provider.url)
    autostart.RunKey().enable([str(installed / "nightshift.exe"), "--hidden"], {})
    assert registry(autostart.RunKey.KEY, "Nightshift") == f'"{program}" --hidden'
    app = App(usual_home, folder).start([program], cwd=folder)
    try:
        eventually(lambda: desktop.docked_icon(app.pid) and desktop.shown_titles(app.pid))
        task = app.run("@bash Set-Content made.txt 'by PowerShell'", check=["findstr PowerShell made.txt"])
        assert task["verdict"] == "passed"

        subprocess.run(registry(LISTING, "QuietUninstallString"), check=True)
        assert app.process.wait(120) == 0
    finally:
        app.kill()
    eventually(lambda: not registry(LISTING, "DisplayName"))
    assert not installed.exists()
    assert not shortcut().exists()
    assert not autostart.is_enabled()
    assert registry("Environment", "Path") == path_before
    assert usual_home.config.exists()
    assert app.rows("SELECT status FROM task") == [{"status": "done"}]
