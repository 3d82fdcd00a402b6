"""The tray app on Windows' own desktop, and what it keeps in the registry."""

import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from nightshift_desktop.system import autostart
from tests.support.app import NIGHTSHIFT
from tests.support.checks import begun
from tests.support.platforms import PYTHON, WINDOWS, windows_only
from tests.support.waiting import eventually
from tests.windows import desktop

if WINDOWS:
    import winreg

    from nightshift_desktop.system.windows import user_path

pytestmark = windows_only

WAITS = f'echo.> begun & {PYTHON} -c "import time; time.sleep(120)"'


@pytest.fixture
def key(monkeypatch):
    """A key of the test's own, in place of the user's PATH and programs that start at login."""
    name = rf"Software\nightshift-test-{os.getpid()}"
    monkeypatch.setattr(autostart.RunKey, "KEY", name)
    monkeypatch.setattr(user_path, "KEY", name)
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, name) as opened:
        yield opened
    with suppress(FileNotFoundError):
        winreg.DeleteKey(winreg.HKEY_CURRENT_USER, name)


def test_from_login_to_log_off(key, stopped_app, folder, monkeypatch):
    autostart.set_enabled(True)
    line, _ = winreg.QueryValueEx(key, "Nightshift")
    assert line.startswith(f'"{Path(sys.executable).with_name("pythonw.exe")}" ')

    environment = os.environ | {"QT_QPA_PLATFORM": "windows", "NIGHTSHIFT_HOME": str(folder / "not this")}
    app = stopped_app.start(line, env=environment)
    icon = eventually(lambda: desktop.docked_icon(app.pid))
    assert desktop.shown_titles(app.pid) == []
    desktop.click(icon)
    eventually(lambda: any("Nightshift" in title for title in desktop.shown_titles(app.pid)))

    task_id = app.add(WAITS, agent="shell")
    begun(folder)
    desktop.announce_log_off(app.pid)
    app.kill()
    assert not app.home.server_file.exists()
    assert app.rows("SELECT status FROM task WHERE id = ?", task_id) != [{"status": "running"}]

    autostart.set_enabled(False)
    assert not autostart.is_enabled()


def test_a_classic_console_gets_no_escapes(config, folder):
    # It runs the command in its own console, and then reads the screen back.
    watcher = f"""
import ctypes, msvcrt, os, subprocess
kernel = ctypes.windll.kernel32
console = os.open("CONOUT$", os.O_RDWR)
screen = ctypes.c_void_p(msvcrt.get_osfhandle(console))
kernel.SetConsoleMode(screen, 3)
subprocess.run({[*NIGHTSHIFT, "add", "Tidy up"]!r}, stdout=console, stderr=console)
text = ctypes.create_unicode_buffer(2000)
kernel.ReadConsoleOutputCharacterW(screen, text, 1999, 0, ctypes.byref(ctypes.c_ulong()))
print(ascii(text.value))
"""
    command = [sys.executable, "-c", watcher]
    screen = subprocess.check_output(
        command, creationflags=subprocess.CREATE_NO_WINDOW, text=True, cwd=folder
    )
    assert "Tidy up" in screen
    assert "[0m" not in screen


def test_a_long_path_keeps_every_other_entry_as_it_is(key):
    before = ";".join([r"%USERPROFILE%\bin", *(rf"C:\工具\{number}" for number in range(400)), ""])
    winreg.SetValueEx(key, "Path", 0, winreg.REG_EXPAND_SZ, before)
    user_path.set_on_path(r"C:\My Apps\Nightshift", wanted=True)
    user_path.set_on_path("c:\\my apps\\nightshift\\", wanted=True)
    assert winreg.QueryValueEx(key, "Path") == (rf"{before};C:\My Apps\Nightshift", winreg.REG_EXPAND_SZ)
    user_path.set_on_path(r"C:\My Apps\Nightshift", wanted=False)
    assert winreg.QueryValueEx(key, "Path") == (before, winreg.REG_EXPAND_SZ)
