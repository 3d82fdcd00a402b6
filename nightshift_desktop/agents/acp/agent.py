"""Any program that speaks the Agent Client Protocol. The built-in agents refine this."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, ClassVar

from nightshift_desktop.agents.acp.session import AcpSession, Program
from nightshift_desktop.agents.interface import Agent, Launch, Supervisor, locate
from nightshift_desktop.gate.client_setup import client_variables
from nightshift_desktop.sandbox.agents import own_state
from nightshift_desktop.sandbox.policy import Access, Kind, Rule
from nightshift_desktop.text.language import tr


class AcpAgent(Agent):
    """An agent that is started as a program, and driven over its standard input and output."""

    tested_version: ClassVar[str] = ""

    def command(self) -> list[str]:
        return locate(self.settings.command, self.how_to_install(), self.task_path)

    def how_to_install(self) -> str:
        remedy = tr("Install it, or correct its command under [agents.{name}] in config.toml.")
        return remedy.format(name=self.name)

    def session(self, launch: Launch, supervisor: Supervisor) -> AcpSession:
        return AcpSession(lambda: self.program(launch), launch, supervisor, self.has_plugin)

    async def conversations(self, launch: Launch) -> list[dict[str, Any]]:
        session = AcpSession(lambda: self.program(launch), launch, None, self.has_plugin)
        try:
            return await session.conversations()
        finally:
            await session.close()

    async def version(self, launch: Launch) -> str:
        """Starts the agent and asks its version, which may be empty. Raises Stopped."""
        session = AcpSession(lambda: self.program(launch), launch, None, self.has_plugin)
        try:
            return await session.version()
        finally:
            await session.close()

    def program(self, launch: Launch) -> Program:
        models = dict.fromkeys(("OPENAI_MODEL", "ANTHROPIC_MODEL", "NIGHTSHIFT_MODEL"), launch.model)
        own = client_variables(launch.gate_urls, launch.token) | models if launch.gate_urls else {}
        return Program(self.command(), self.environment(launch, own), access=lambda: self._own_home(launch))

    def _own_home(self, launch: Launch) -> Access:
        """Gives the agent a lasting home in the sandbox, since it may keep its conversations anywhere."""
        home = Path(launch.environment.get("HOME") or Path.home())
        access = Access((Rule(home, Kind.CACHE, (self.home.agents / self.name).resolve()),))
        return access | own_state(Path(self.settings.home)) if self.settings.home else access

    def environment(self, launch: Launch, own: Mapping[str, Any]) -> dict[str, str]:
        """The agent's variables. Nightshift's come last, so that no setting can route around the gate."""
        return {**launch.environment, **self.settings.env, **own}
