"""The agents by name."""

from nightshift_desktop.agents.acp.agent import AcpAgent
from nightshift_desktop.agents.claude import Claude
from nightshift_desktop.agents.codex import Codex
from nightshift_desktop.agents.dsh import Dsh
from nightshift_desktop.agents.interface import Agent
from nightshift_desktop.agents.opencode import Opencode
from nightshift_desktop.agents.shell import Shell
from nightshift_desktop.home import Home
from nightshift_desktop.settings.model import Settings

_BUILT_IN: dict[str, type[Agent]] = {
    "dsh": Dsh,
    "claude": Claude,
    "opencode": Opencode,
    "codex": Codex,
    "shell": Shell,
}


def agent_named(name: str | None, settings: Settings, home: Home, task_path: str = "") -> Agent:
    name = (name or settings.queue.agent).strip().lower()
    agent = _BUILT_IN.get(name, AcpAgent)(name, settings.agent(name), home)
    agent.task_path = task_path
    return agent
