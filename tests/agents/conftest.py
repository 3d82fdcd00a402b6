import os
import shutil
from pathlib import Path

import pytest

from nightshift_desktop.demo import provider as scripted
from nightshift_desktop.demo.wires import tools_in
from nightshift_desktop.providers.presets import preset_named
from tests.support.config import FLASH
from tests.support.platforms import needs_tool

TOOLS = Path(__file__).parents[2] / ".tools"
PATH = os.pathsep.join(map(str, (TOOLS / "node/bin", TOOLS / "agents/node_modules/.bin", os.environ["PATH"])))
PROGRAMS = {"claude": "claude-agent-acp", "opencode": "opencode", "codex": "codex-acp"}


def needing(name, preset=None):
    """A value for `agent`. With a preset, the agent runs on that preset's model and URLs."""
    marks = [pytest.mark.slow]
    if name in PROGRAMS:
        marks.append(needs_tool(PROGRAMS[name], shutil.which(PROGRAMS[name], path=PATH)))
    return pytest.param(f"{name}+{preset}" if preset else name, marks=marks)


def use_preset(config, provider, name):
    preset = preset_named(name)
    model = preset.model or "a-local-model"
    urls = {f"{wire}_url": url for wire, url in preset.urls(provider.url).items()}
    config.set("tariffs.test.prices", {model: FLASH})
    config.set("providers.preset", urls | {"model": model, "key_env": "DEEPSEEK_API_KEY", "tariff": "test"})
    config.set("queue.provider", "preset")


EVERY_AGENT = ["dsh", needing("claude"), needing("opencode"), needing("codex")]
ON_OTHER_MODELS = [
    needing("claude", "anthropic"),
    *(needing(name, "openai") for name in ("dsh", "opencode", "codex")),
]


@pytest.fixture(params=EVERY_AGENT)
def agent(request, config, provider, monkeypatch):
    """Makes it the queue's agent. Ask for it before `app`."""
    name, _, preset = request.param.partition("+")
    monkeypatch.setenv("PATH", PATH)
    config.set("queue.agent", name)
    if preset:
        use_preset(config, provider, preset)
    return name


@pytest.fixture
def requests(monkeypatch):
    """The body of each request that reaches the scripted provider."""
    bodies = []

    def recording(body):
        bodies.append(body)
        return tools_in(body)

    monkeypatch.setattr(scripted, "tools_in", recording)
    return bodies
