"""A throwaway home with a running Nightshift, and a way to time two things fairly."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

import psutil

from nightshift_desktop.home import Home
from tests.support.app import NIGHTSHIFT, App
from tests.support.config import KEY, Config


class UnforkedApp(App):
    """Starts from nothing. The tests' app is forked with everything loaded, which hides time and memory."""

    def start(self) -> App:
        return super().start([*NIGHTSHIFT, "serve"])


@contextmanager
def scratch_app(provider_url: str = "http://127.0.0.1:1") -> Iterator[tuple[App, Config]]:
    """Not yet started."""
    with tempfile.TemporaryDirectory(prefix="nightshift-benchmark-") as name:
        home, folder = Home(Path(name, "home")), Path(name, "project")
        folder.mkdir()
        private = {"HOME": name, "NIGHTSHIFT_HOME": str(home.root), "DEEPSEEK_API_KEY": KEY}
        with patch.dict(os.environ, private, PYTHON_KEYRING_BACKEND="keyring.backends.fail.Keyring"):
            # As for a user, Python keeps its bytecode.
            os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
            app = UnforkedApp(home, folder)
            try:
                yield app, Config(home.config, provider_url)
            finally:
                if app.process:
                    app.stop()


@contextmanager
def server(module: str, *arguments: str) -> Iterator[str]:
    """Runs a module that prints its URL."""
    with subprocess.Popen(
        [sys.executable, "-m", module, *arguments], stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            yield process.stdout.readline().strip()
        finally:
            process.kill()


def run_nightshift(app: App, *arguments: str) -> bytes:
    """Runs a command as a terminal does, with Python's start-up."""
    done = subprocess.run([*NIGHTSHIFT, *arguments], cwd=app.folder, capture_output=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def seconds(action: Callable[[], object]) -> float:
    began = time.perf_counter()
    action()
    return time.perf_counter() - began


def medians(rounds: int, *actions: Callable[[], object]) -> list[float]:
    """In milliseconds. The actions take turns, so that a busy moment hits them all."""
    timings = [[1000 * seconds(action) for action in actions] for _ in range(rounds + 1)][1:]
    return [statistics.median(column) for column in zip(*timings, strict=True)]


def memory_of(app: App) -> float:
    """Resident, in MiB."""
    return psutil.Process(app.process.pid).memory_info().rss / 1024**2
