"""The agents that today's settings name."""

from nightshift_desktop.agents.catalog import agent_named
from nightshift_desktop.agents.interface import Agent
from nightshift_desktop.errors import BadInput
from nightshift_desktop.home import Home
from nightshift_desktop.settings.config_file import ConfigFile


class Agents:
    """Finds an agent by its name, so that the engine can ask it what it can do."""

    def __init__(self, config: ConfigFile, home: Home) -> None:
        self._config = config
        self._home = home

    def named(self, name: str | None, task_path: str = "") -> Agent:
        """None is the default agent. Raises BadInput."""
        return agent_named(name, self._config.settings, self._home, task_path)

    def converses(self, name: str) -> bool:
        """Whether it holds a conversation. One that has gone from the settings spoke ACP, and so did."""
        try:
            return self.named(name).converses
        except BadInput:
            return Agent.converses
