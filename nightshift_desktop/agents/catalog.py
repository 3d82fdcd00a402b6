"""Finds an agent by its name in today's settings."""

from dataclasses import dataclass

from nightshift_desktop.agents.acp.agent import AcpAgent
from nightshift_desktop.agents.claude import Claude
from nightshift_desktop.agents.codex import Codex
from nightshift_desktop.agents.dsh import Dsh
from nightshift_desktop.agents.interface import Agent
from nightshift_desktop.agents.opencode import Opencode
from nightshift_desktop.agents.shell import Shell
from nightshift_desktop.errors import BadInput
from nightshift_desktop.home import Home
from nightshift_desktop.settings.config_file import ConfigFile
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


@dataclass
class Agents:
    """Finds an agent by its name, so that the engine can ask it what it can do."""

    _config: ConfigFile
    _home: Home

    def named(self, name: str | None, task_path: str = "") -> Agent:
        """The agent of that name, or the default agent for None. Raises BadInput."""
        return agent_named(name, self._config.settings, self._home, task_path)

    def converses(self, name: str) -> bool:
        """Whether it holds a conversation. One that has gone from the settings spoke ACP, and so did."""
        try:
            return self.named(name).converses
        except BadInput:
            return Agent.converses
