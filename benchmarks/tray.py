"""How soon the tray icon docks, and what the idle app costs, in a real X11 desktop."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from unittest import mock

import psutil

from benchmarks.scratch import memory_of
from benchmarks.table import Row, show
from nightshift_desktop.demo.provider import ScriptedProvider
from nightshift_desktop.home import Home
from tests.support.app import NIGHTSHIFT, App
from tests.support.config import KEY, Config
from tests.support.desktop import XDesktop
from tests.support.repositories import new_repository
from tests.support.waiting import eventually

LAUNCHES = 9
READING_S = 2
SETTLING_S = 8
WATCHED_S = 60

BARE_TRAY = """
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import QApplication, QSystemTrayIcon
application = QApplication([])
picture = QPixmap(32, 32)
picture.fill("blue")
icon = QSystemTrayIcon(QIcon(picture))
icon.show()
application.exec()
"""
BARE_LIBRARIES = """
import aiohttp, apscheduler.schedulers.asyncio, keyring, sqlmodel
from PySide6.QtWidgets import QApplication, QLabel
application = QApplication([])
label = QLabel("Baseline", windowTitle="Baseline")
label.show()
application.exec()
"""


def rows() -> Iterator[Row]:
    with (
        tempfile.TemporaryDirectory() as scratch,
        mock.patch.dict(os.environ, HOME=scratch, NIGHTSHIFT_HOME=f"{scratch}/home", DEEPSEEK_API_KEY=""),
        ScriptedProvider(KEY) as provider,
        XDesktop() as desktop,
    ):
        # Both sides run from cached bytecode, as they do once pip has installed them.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        app = App(Home.find(), Path(scratch, "project"))
        app.folder.mkdir()
        # As a user has it: the key in the keyring, a holiday calendar, and sleep held off during a task.
        config = Config(app.home.config, provider.url)
        config.set("language", "en")
        config.set("tariffs.test.holidays", "CN")
        config.set("desktop.keep_awake", "mains")
        store_key = [*NIGHTSHIFT, "key", "set", "deepseek"]
        subprocess.run(
            store_key, input=KEY.encode(), env=desktop.environment, capture_output=True, check=True
        )
        _warm_up(desktop, app)
        yield _launch(desktop)
        yield from _idle(desktop, app)


def _warm_up(desktop: XDesktop, app: App) -> None:
    """Caches the bytecode, and makes the database: only a home's very first start loads Alembic."""
    _run_until_reported(desktop, app.start(NIGHTSHIFT, env=desktop.environment))
    app.stop()


def _run_until_reported(desktop: XDesktop, app: App) -> None:
    def reports() -> int:
        return sum("to review" in title for title, _ in desktop.notifications())

    before = reports()
    app.run("@bash echo measured > note.txt", "@say Written.")
    eventually(lambda: reports() > before)


def _launch(desktop: XDesktop) -> Row:
    commands = ([*NIGHTSHIFT, "--hidden"], [sys.executable, "-c", BARE_TRAY])
    times = [[_until_docked(desktop, command) for command in commands] for _ in range(LAUNCHES)]
    ours, bare = map(statistics.median, zip(*times, strict=True))
    return Row("Launch until the tray icon is docked", ours, bare, target=1.5)


def _until_docked(desktop: XDesktop, command: list[str]) -> float:
    began = time.perf_counter()
    process = desktop.start(*command)
    while not desktop.docked_icon(process.pid):
        assert process.poll() is None, f"{command} ended before it docked"
        time.sleep(0.005)
    took = time.perf_counter() - began
    process.terminate()
    process.wait()
    return took


def _idle(desktop: XDesktop, app: App) -> Iterator[Row]:
    bare = desktop.start(sys.executable, "-c", BARE_LIBRARIES)
    eventually(lambda: desktop.window("Baseline"))
    app.start([*NIGHTSHIFT, "--hidden"], env=desktop.environment)
    try:
        yield _memory("Memory, idle", app, bare.pid, target=1.8)
        _night(app)
        _review(desktop, app)
        yield _memory("Memory, idle after a night and its review", app, bare.pid, target=2.8)
        yield _processor(app)
    finally:
        app.stop()


def _night(app: App) -> None:
    """Ten chores on dsh, each with a check, a diff of 300 lines and an answer in Markdown."""
    repository = new_repository(app.folder.with_name("repository"), {"README.md": "A project\n"})
    for number in range(10):
        name = f"module_{number}.py"
        script = (f"@bash seq -f 'total = price(%g)' 300 > {name}", f"@say Wrote **`{name}`**.")
        app.run(f"Write {name}", *script, cwd=repository, delivery="branch", check=[f"test -s {name}"])


def _review(desktop: XDesktop, app: App) -> None:
    """In the window, with the keyboard: accept and next, until nothing is left."""
    app.post("show")
    window = eventually(desktop.app_window)
    time.sleep(READING_S)
    desktop.press(window, "ctrl+2")
    while left := app.get("state")["toReview"]:
        time.sleep(READING_S)
        desktop.press(window, "ctrl+shift+a")
        eventually(lambda: app.get("state")["toReview"] < left)
    desktop.press(window, "alt+F4")


def _memory(what: str, app: App, baseline_pid: int, target: float) -> Row:
    time.sleep(SETTLING_S)
    baseline = psutil.Process(baseline_pid).memory_info().rss / 1024**2
    return Row(what, memory_of(app), baseline, "MiB", target=target)


def _processor(app: App) -> Row:
    process = psutil.Process(app.process.pid)
    used_before = sum(process.cpu_times()[:2])
    time.sleep(WATCHED_S)
    share = (sum(process.cpu_times()[:2]) - used_before) / WATCHED_S
    assert not process.children(), "The idle app has a child process"
    return Row("Processor, idle after that", 100 * share, unit="% of a core", limit=0.1)


if __name__ == "__main__":
    sys.exit(0 if show(rows()) else 1)
