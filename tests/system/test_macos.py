"""Each seam with macOS, against a stand-in for what Apple's and the libraries' docs say that it does."""

import json
import os
import plistlib
import subprocess
import sys
import tomllib
import urllib.request
from contextlib import closing
from pathlib import Path
from queue import Queue
from types import SimpleNamespace

import psutil
import pytest
from packaging.requirements import Requirement

from nightshift_desktop.agents.task_environment import task_environment
from nightshift_desktop.forecast.warnings import of_the_computer
from nightshift_desktop.gate.client_setup import without_proxy_for_gate
from nightshift_desktop.guard.processes import _is_own
from nightshift_desktop.settings.model import Settings, system_language
from nightshift_desktop.system.macos import lid, notifications
from nightshift_desktop.system.notifications import Notifier
from nightshift_desktop.system.path_spelling import existing_folder
from nightshift_desktop.system.process_marks import MARK, end_marked
from nightshift_desktop.system.processes import start_shell
from tests.support.waiting import eventually

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="The stand-ins need a Unix")


@pytest.fixture(autouse=True)
def as_on_macos(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")


def program(path, code):
    path.write_text(f"#!{sys.executable}\nimport json, sys\n{code}\n")
    path.chmod(0o755)
    return str(path)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("environ", ["hidden", "raises"])
def test_a_task_of_apple_s_own_programs_is_ended_after_a_crash(monkeypatch, tmp_path, environ):
    def leave_a_sleeper(mark):
        with (tmp_path / "pid").open("wb") as output:
            first = start_shell("sleep 300 & echo $!; exit 7", tmp_path, os.environ | {MARK: mark}, output)
        assert first.wait(60) == 7
        return psutil.Process(int((tmp_path / "pid").read_text()))

    def as_since_big_sur(_):
        if environ == "raises":
            raise SystemError
        return {}

    monkeypatch.setattr(psutil.Process, "environ", as_since_big_sur)
    mark = f"macos{os.getpid()}"
    own = leave_a_sleeper(f"{mark}.check")
    other = leave_a_sleeper(f"{mark}x")
    try:
        end_marked(mark)
        assert has_ended(own)
        assert not has_ended(other)
    finally:
        end_marked(f"{mark}x")
    assert has_ended(other)


def test_the_guard_knows_a_task_s_process_whose_environment_is_hidden(monkeypatch):
    agent = psutil.Popen(["sh", "-c", "sleep 300; :"], env=os.environ | {MARK: "mine"})
    [sleeper] = eventually(agent.children)
    shown = psutil.Process.environ
    monkeypatch.setattr(psutil.Process, "environ", lambda one: {} if one.pid == sleeper.pid else shown(one))
    try:
        assert _is_own(sleeper, ["mine"])
        assert not _is_own(sleeper, ["another"])
    finally:
        sleeper.kill()
        agent.wait(60)


@pytest.fixture
def system_proxy(monkeypatch):
    proxies = {"http": "http://proxy.test:7890", "https": "http://proxy.test:7890"}
    exceptions = ("*.local", "169.254/16", "192.168.*", "<local>", "fe80::/10", "git.corp.test")
    settings = SimpleNamespace(_get_proxy_settings=lambda: {"exceptions": exceptions})
    monkeypatch.setattr(urllib.request, "getproxies_macosx_sysconf", lambda: proxies, raising=False)
    monkeypatch.setitem(sys.modules, "_scproxy", settings)
    return proxies


def test_a_task_s_python_keeps_the_system_s_proxy_and_its_exceptions(system_proxy):
    environment = without_proxy_for_gate({})
    ask = (
        "from urllib import request as r; print(r.getproxies()['https'], *map(r.proxy_bypass, sys.argv[1:]))"
    )
    hosts = ["packages.test", "127.0.0.1", "nas.local", "git.corp.test"]
    answer = subprocess.check_output([sys.executable, "-c", f"import sys; {ask}", *hosts], env=environment)

    assert answer.split() == [b"http://proxy.test:7890", b"False", b"True", b"True", b"True"]
    assert environment["no_proxy"] == ".local,169.254.0.0/16,192.168.0.0/16,git.corp.test,127.0.0.1,localhost"


def test_the_user_s_own_proxy_variables_win_and_no_proxy_is_invented(system_proxy):
    assert "https_proxy" not in without_proxy_for_gate({"ALL_PROXY": "socks5://own.test:1"})
    system_proxy.clear()
    assert set(without_proxy_for_gate({})) == {"no_proxy", "NO_PROXY"}


@pytest.mark.parametrize(
    ("power", "warns"),
    [
        ([{"AppleClamshellCausesSleep": True, "SleepDisabled": False}], True),
        ([{"AppleClamshellCausesSleep": True, "SleepDisabled": True}], False),
        ([{"AppleClamshellCausesSleep": False}], False),
        ([{}], False),
        ([], False),
    ],
)
def test_tonight_says_when_closing_the_lid_would_stop_the_night(monkeypatch, tmp_path, power, warns):
    ioreg = program(tmp_path / "ioreg", f"sys.stdout.buffer.write({plistlib.dumps(power)!r})")
    monkeypatch.setattr(lid, "_IOREG", ioreg)

    found = {one["check"]: one["remedy"] for one in of_the_computer(Settings(), cannot_stay_awake=False)}
    assert found.get("lid") == ("Leave the lid open." if warns else None)


@pytest.mark.parametrize(
    ("preferences", "language", "currency"),
    [
        ({"AppleLocale": "zh_CN"}, "zh", "CNY"),
        ({"AppleLocale": "en_US", "AppleLanguages": ["en-US", "zh-Hans-US"]}, "en", "USD"),
        ({"AppleLocale": "zh-Hans_US", "AppleLanguages": ["zh-Hans-US"]}, "zh", "USD"),
        ({"AppleLocale": "en_CN", "AppleLanguages": ["zh-Hans-CN", "en-CN"]}, "zh", "CNY"),
        ({"AppleLocale": "en_US@rg=cnzzzz", "AppleLanguages": ["en-US"]}, "en", "CNY"),
        ({"AppleLocale": "es_419@currency=MXN"}, "en", "USD"),
    ],
)
def test_started_from_finder_it_follows_system_settings(
    monkeypatch, private_home, preferences, language, currency
):
    file = private_home / "Library/Preferences/.GlobalPreferences.plist"
    file.parent.mkdir(parents=True)
    file.write_bytes(plistlib.dumps(preferences, fmt=plistlib.FMT_BINARY))
    monkeypatch.delenv("LANG")
    assert (system_language(), Settings().currency) == (language, currency)

    monkeypatch.setenv("LANG", "fr_FR.UTF-8")
    assert (system_language(), Settings().currency) == ("en", "USD")


def test_started_from_finder_a_task_still_reads_utf_8(monkeypatch):
    monkeypatch.delenv("LANG")
    assert task_environment(Settings(), {"PATH": "/bin"})["LC_CTYPE"] == "UTF-8"


def test_a_folder_is_the_same_in_any_case_and_composition(monkeypatch, tmp_path):
    on_disk = tmp_path / "Cafe\u0301"
    on_disk.mkdir()
    # As APFS answers.
    monkeypatch.setattr(os.path, "isdir", lambda _: True)
    monkeypatch.setattr(os.path, "lexists", lambda _: True)

    assert existing_folder(tmp_path / "caf\u00e9") == on_disk


def test_with_no_bundle_a_notification_goes_by_osascript_and_its_words_stay_words(monkeypatch, tmp_path):
    asked = tmp_path / "asked"
    osascript = program(tmp_path / "osascript", f"json.dump(sys.argv[1:], open({str(asked)!r}, 'w'))")
    monkeypatch.setattr(notifications, "_OSASCRIPT", osascript)
    lost = Queue()
    with closing(Notifier(print, lambda *notice: lost.put(notice))) as notifier:
        notifier.send("report", "-e", 'He said "完成" \\')
        eventually(lambda: asked.exists() and asked.read_text())
        *_, script, separator, title, body = json.loads(asked.read_text())
        assert (separator, title, body) == ("--", "-e", 'He said "完成" \\')
        assert "完成" not in script

        monkeypatch.setattr(sys, "frozen", True, raising=False)
        monkeypatch.setattr(sys, "executable", "/Applications/Nightshift.app/Contents/MacOS/nightshiftw")
        notifier.send("report", "For Qt", "to show")
        assert lost.get(timeout=60) == ("report", "For Qt", "to show")


def test_no_qt_that_crashes_on_a_tray_click_can_be_installed():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text(encoding="utf-8"))
    needs = [Requirement(line) for line in project["project"]["dependencies"] if line.startswith("PySide6")]
    on_macos = [one for one in needs if not one.marker or one.marker.evaluate({"sys_platform": "darwin"})]

    assert not all("6.12.0" in one.specifier for one in on_macos)
    assert all("6.12.1" in one.specifier for one in on_macos)
