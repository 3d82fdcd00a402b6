"""What the sandbox adds to a command's start and to an install."""

import asyncio
import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from random import Random
from unittest.mock import patch

from benchmarks.scratch import medians
from benchmarks.table import Row, show
from nightshift_desktop.contract.commands import Runner
from nightshift_desktop.home import Home
from nightshift_desktop.sandbox.tasks import folder_sandbox
from nightshift_desktop.settings.model import Settings
from tests.sandbox.web import Web

PACKAGES = 60
PACKAGE_BYTES = 500_000


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory(prefix="nightshift-benchmark-") as name, Web() as web:
        folder = Path(name, "project")
        folder.mkdir()
        Path(name, ".npmrc").write_text("registry=http://mirror.test/\naudit=false\nupdate-notifier=false\n")
        names = ["ms", *(f"package{number}" for number in range(1, PACKAGES))]
        for package in names:
            padding = Random(package).randbytes(PACKAGE_BYTES)
            web.add_npm_package("http://mirror.test", "http://mirror.test/files", package, padding)
        # The made-up registry is reached through the user's proxy, with the sandbox and without.
        variables = {"HOME": name, "PATH": os.environ["PATH"], "http_proxy": web.url, "https_proxy": web.url}
        with patch.dict(os.environ, variables, clear=True):
            direct = Runner(folder, variables)
            sandbox = folder_sandbox(Home(Path(name, "home")), Settings(), folder, folder, variables)
            inside = direct.inside(sandbox)

            boxed, plain = medians(31, lambda: _run(inside, "true"), lambda: _run(direct, "true"))
            yield Row("What the sandbox adds to a command", boxed - plain, unit="ms", limit=100)

            boxed, plain = medians(5, lambda: _install(inside, names), lambda: _install(direct, names))
            yield Row(f"`npm install` of {PACKAGES} packages in the sandbox", boxed, plain, "ms", target=1.2)


def _run(runner: Runner, command: str) -> None:
    ran = asyncio.run(runner.run(command, 300))
    assert ran.exit_code == 0, ran.output


def _install(runner: Runner, names: list[str]) -> None:
    for made in ("node_modules", "cache"):
        shutil.rmtree(runner.folder / made, ignore_errors=True)
    _run(runner, f"npm install --prefix . --no-save --cache cache {' '.join(names)}")


if __name__ == "__main__":
    raise SystemExit(not show(rows()))
