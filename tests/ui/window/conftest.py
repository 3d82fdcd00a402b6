import keyring
import pytest

from nightshift_desktop.ui.link import EngineLink
from tests.support.window import Desk


@pytest.fixture
def closed_desk(qtbot, home, config, folder):
    link = EngineLink(home)
    with qtbot.waitSignal(link.started, timeout=60_000):
        link.start()
    yield Desk(qtbot, link, folder)
    link.stop()
    link.join()


@pytest.fixture
def desk(closed_desk):
    return closed_desk.open()


@pytest.fixture
def peak_desk(desk, config):
    config.peak()
    desk.reads("Peak hours")
    return desk


@pytest.fixture
def stored_keys(config, monkeypatch):
    """An empty keyring in memory, and no key in the environment."""
    keys = {}
    monkeypatch.delenv("DEEPSEEK_API_KEY")
    monkeypatch.setattr(keyring, "get_password", lambda _, name: keys.get(name))
    monkeypatch.setattr(keyring, "set_password", lambda _, name, key: keys.update({name: key}))
    monkeypatch.setattr(keyring, "delete_password", lambda _, name: keys.pop(name))
    return keys
