import os
import shutil
from pathlib import Path

import pytest

from tests.support.platforms import needs_tool

TOOLS = Path(__file__).parents[2] / ".tools"
PATH = os.pathsep.join(map(str, (TOOLS / "node/bin", TOOLS / "agents/node_modules/.bin", os.environ["PATH"])))
PROGRAMS = {"claude": "claude-agent-acp", "opencode": "opencode", "codex": "codex-acp"}


def needing(name):
    found = shutil.which(PROGRAMS[name], path=PATH)
    return pytest.param(name, marks=[pytest.mark.slow, needs_tool(PROGRAMS[name], found)])


@pytest.fixture(params=["dsh", needing("claude"), needing("opencode"), needing("codex")])
def agent(request, config, monkeypatch):
    """Makes it the queue's agent. Ask for it before `app`."""
    monkeypatch.setenv("PATH", PATH)
    config.set("queue.agent", request.param)
    return request.param
