"""A throwaway home with a running Nightshift, and a way to time two things fairly."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

import psutil

from benchmarks.table import Row
from nightshift_desktop.home import Home
from tests.support.app import App
from tests.support.config import KEY, Config

LINEAR = 13
"""Ten times the work, with room for noise."""


@contextmanager
def scratch_app(provider_url: str = "http://127.0.0.1:1") -> Iterator[tuple[App, Config]]:
    """Not yet started."""
    with tempfile.TemporaryDirectory(prefix="nightshift-benchmark-") as name:
        home, folder = Home(Path(name, "home")), Path(name, "project")
        folder.mkdir()
        private = {"HOME": name, "NIGHTSHIFT_HOME": str(home.root), "DEEPSEEK_API_KEY": KEY}
        with patch.dict(os.environ, private, PYTHON_KEYRING_BACKEND="keyring.backends.fail.Keyring"):
            app = App(home, folder)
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


def milliseconds(action: Callable[[], object]) -> float:
    began = time.perf_counter()
    action()
    return (time.perf_counter() - began) * 1000


def medians(rounds: int, *actions: Callable[[], object]) -> list[float]:
    """In milliseconds. The actions take turns, so that a busy moment hits them all."""
    timings = [[milliseconds(action) for action in actions] for _ in range(rounds + 1)][1:]
    return [statistics.median(column) for column in zip(*timings, strict=True)]


def memory_of(app: App) -> float:
    """Resident, in MiB."""
    return psutil.Process(app.process.pid).memory_info().rss / 1024**2


def growth(
    measure: Callable[[int], Sequence[float]],
    size: int,
    title: str,
    columns: Sequence[tuple[str, str, float]],
) -> Iterator[Row]:
    """Ten times the size beside the usual one. A column is a figure's name, its unit and its target."""
    for usual, tenfold, (what, unit, target) in zip(measure(size), measure(10 * size), columns, strict=True):
        yield Row(f"{title}: {what}", tenfold, usual, unit, target=target)
