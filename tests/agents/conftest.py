import os
import shutil
from pathlib import Path

import pytest

TOOLS = Path(__file__).parents[2] / ".tools"
PATH = os.pathsep.join(map(str, (TOOLS / "node/bin", TOOLS / "agents/node_modules/.bin", os.environ["PATH"])))
PROGRAMS = {"claude": "claude-agent-acp", "opencode": "opencode", "codex": "codex-acp"}


def needing(name):
    missing = not shutil.which(PROGRAMS[name], path=PATH) and not os.environ.get("NIGHTSHIFT_TEST_ALL_AGENTS")
    reason = f"{PROGRAMS[name]} is not installed; `bash .ci/install-agents` adds it"
    return pytest.param(name, marks=pytest.mark.skipif(missing, reason=reason))


@pytest.fixture(params=["dsh", needing("claude"), needing("opencode"), needing("codex")])
def agent(request, config, monkeypatch):
    """Makes it the queue's agent. Ask for it before `app`."""
    monkeypatch.setenv("PATH", PATH)
    config.set("queue.agent", request.param)
    return request.param
