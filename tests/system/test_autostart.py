import plistlib
import sys

import pytest

from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.system import autostart

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="It would change the user's own registry")


def test_it_is_switched_on_and_off():
    assert not autostart.is_enabled()
    autostart.set_enabled(True)
    assert autostart.is_enabled()
    autostart.set_enabled(False)
    autostart.set_enabled(False)
    assert not autostart.is_enabled()


def test_a_folder_that_cannot_be_made_is_explained(private_home):
    for name in (".config", "Library"):
        (private_home / name).touch()
    with pytest.raises(NightshiftError, match="you may write there"):
        autostart.set_enabled(True)


def test_the_desktop_entry_quotes_its_command_and_may_be_switched_off_by_the_desktop(private_home):
    item = autostart.XdgAutostart()
    item.enable(["/my apps/100% $x/nightshift", "--hidden"], {"NIGHTSHIFT_HOME": "/data"})
    entry = private_home / ".config/autostart/nightshift.desktop"
    text = entry.read_text(encoding="utf-8")
    assert r'Exec=env NIGHTSHIFT_HOME=/data "/my apps/100%% \\$x/nightshift" --hidden' in text.splitlines()

    entry.write_text(text + "Hidden=true\n", encoding="utf-8")
    assert not item.is_enabled()


def test_the_launch_agent_runs_at_load(private_home):
    autostart.LaunchAgent().enable(["/Applications/Night shift", "--hidden"], {})
    [file] = (private_home / "Library/LaunchAgents").iterdir()
    agent = plistlib.loads(file.read_bytes())
    assert agent["RunAtLoad"]
    assert agent["ProgramArguments"] == ["/Applications/Night shift", "--hidden"]
