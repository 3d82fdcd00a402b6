"""Keeps every test away from the user's home, keyring and providers."""

import os

import pytest
from hypothesis import settings

from nightshift_desktop.language import set_language

os.environ["QT_QPA_PLATFORM"] = "offscreen"
os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

PERSONAL = ("XDG_", "DEEPSEEK_", "ANTHROPIC_", "OPENAI_", "CLAUDE", "DSH_", "NIGHTSHIFT_", "DBUS_", "LC_")


@pytest.fixture(autouse=True)
def private_home(tmp_path_factory, monkeypatch):
    home = tmp_path_factory.mktemp("user")
    for name in [name for name in os.environ if name.startswith(PERSONAL)]:
        monkeypatch.delenv(name)
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "LANGUAGE"):
        monkeypatch.delenv(name, raising=False)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(home))
    monkeypatch.setenv("LANG", "C.UTF-8")
    monkeypatch.setenv("NIGHTSHIFT_HOME", str(home / "nightshift"))
    yield home
    set_language("en")
