import asyncio
import os
from dataclasses import replace

import pytest

from nightshift_desktop.contract.commands import Runner
from nightshift_desktop.sandbox.tasks import folder_sandbox
from nightshift_desktop.settings.model import Settings
from nightshift_desktop.settings.sandbox import Openings
from tests.sandbox.web import Web

MACHINES_OWN = ("pip_", "npm_", "uv_", "cargo_", "corepack_", "yarn_", "goproxy")


@pytest.fixture
def web(monkeypatch):
    """The user's proxy, and every host behind it. Ask for it before `app`."""
    for name in list(os.environ):
        if name.lower().endswith("_proxy") or name.lower().startswith(MACHINES_OWN):
            monkeypatch.delenv(name)
    with Web() as made:
        monkeypatch.setenv("http_proxy", made.url)
        monkeypatch.setenv("https_proxy", made.url)
        yield made


@pytest.fixture
def refused():
    """What the sandboxes of `inside` have refused."""
    return []


@pytest.fixture
def inside(home, folder, web, refused):
    """Runs a command in the sandbox that a task in `folder` would have now, and gives what it printed."""

    def run(command, exit_code=0, **opened):
        sandbox = folder_sandbox(home, Settings(), folder, folder, os.environ, Openings(**opened))
        runner = Runner(folder, os.environ).inside(replace(sandbox, refused=refused.append))
        ran = asyncio.run(runner.run(command, 120))
        assert exit_code is None or ran.exit_code == exit_code, ran.output
        return ran.output.strip()

    home.create()
    return run
