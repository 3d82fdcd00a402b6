"""Keeps every test away from the user's home, keyring and providers."""

import compileall
import gc
import os
import shutil
from pathlib import Path

import pytest
from hypothesis import settings

from nightshift_desktop.demo.provider import ScriptedProvider
from nightshift_desktop.home import Home
from nightshift_desktop.store.database import Database
from nightshift_desktop.text.language import set_language
from tests.support.app import App
from tests.support.clock import Berlin
from tests.support.config import KEY, LIGHT_AGENT, Config
from tests.support.engine import Bench
from tests.support.phone import Phone
from tests.support.platforms import WINDOWS, applies_here, missing_tools, with_small_commands

os.environ["QT_QPA_PLATFORM"] = "offscreen"
os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"

PERSONAL = ("XDG_", "DEEPSEEK_", "ANTHROPIC_", "OPENAI_", "CLAUDE", "DSH_", "NIGHTSHIFT_", "DBUS_", "LC_")


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="also run the tests that are marked slow")


def pytest_configure(config):
    config.addinivalue_line("markers", "real_dsh: runs the bundled agent instead of the light one")
    config.addinivalue_line("markers", "needs_tool: see tests/support/platforms.py")
    examples = 100 if config.getoption("--all") else 30
    settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=examples)
    settings.load_profile("seeded")
    # Under PYTHONDONTWRITEBYTECODE, each process that a test starts would compile Nightshift afresh.
    if not hasattr(config, "workerinput"):
        compileall.compile_dir(Path(__file__).parents[1] / "nightshift_desktop", quiet=2)


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """What is imported now lives to the end, so the garbage collector need never look at it."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.enable()


def pytest_collection_modifyitems(config, items):
    """A test that is not wanted or cannot run here is left out instead of skipped."""
    named_files = {(config.invocation_params.dir / name.partition("::")[0]).resolve() for name in config.args}

    def is_wanted(test):
        if config.getoption("--all"):
            return True
        return not missing_tools(test) and (test.path in named_files or not test.get_closest_marker("slow"))

    left_out = {item for item in items if not (is_wanted(item) and applies_here(item))}
    config.hook.pytest_deselected(items=list(left_out))
    items[:] = [item for item in items if item not in left_out]


def pytest_runtest_setup(item):
    if remedies := missing_tools(item):
        pytest.fail(" ".join(remedies), pytrace=False)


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
    if WINDOWS:
        monkeypatch.setenv("PATH", with_small_commands())
    yield home
    set_language("en")


@pytest.fixture
def home(private_home):
    return Home.find()


@pytest.fixture
def folder(tmp_path):
    path = tmp_path / "my project 项目"
    path.mkdir()
    return path


@pytest.fixture
def provider():
    with ScriptedProvider(KEY) as scripted:
        yield scripted


@pytest.fixture(scope="session")
def empty_database(tmp_path_factory):
    """Migrated once, to be copied into each home."""
    path = tmp_path_factory.mktemp("database") / "empty.db"
    Database(path).close()
    return path


@pytest.fixture
def config(request, home, provider, empty_database, monkeypatch):
    """The light agent stands in for dsh, unless the test is marked `real_dsh` or asks for `agent`."""
    monkeypatch.setenv("DEEPSEEK_API_KEY", KEY)
    if not home.database.exists():
        home.create()
        shutil.copy(empty_database, home.database)
    made = Config(home.config, provider.url)
    wants_real_agent = request.node.get_closest_marker("real_dsh") or "agent" in request.fixturenames
    # The light agent runs its commands with bash.
    if not (wants_real_agent or WINDOWS):
        made.set("agents.dsh.command", LIGHT_AGENT)
    return made


@pytest.fixture
def stopped_app(home, config, folder):
    """Start it with `.start()`."""
    app = App(home, folder)
    yield app
    if app.process and app.process.poll() is None:
        assert app.stop() == 0
    log = home.logs / "nightshift.log"
    assert "Traceback" not in (log.read_text(encoding="utf-8") if log.exists() else "")


@pytest.fixture
def app(stopped_app):
    return stopped_app.start()


@pytest.fixture
def bench(home, config):
    made = Bench(home)
    yield made
    made.service.close()


@pytest.fixture
def berlin(time_machine):
    clock = Berlin(time_machine)
    clock.move_to("2026-10-19 20:00")
    return clock


@pytest.fixture
def phone():
    with Phone() as listening:
        yield listening
