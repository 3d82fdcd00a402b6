"""What the engine gives an agent, and what it gets back."""

import os
import sys
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, Protocol

from nightshift_desktop.contract.mcp_servers import McpServer
from nightshift_desktop.errors import BadInput, NightshiftError
from nightshift_desktop.home import Home
from nightshift_desktop.sandbox.sandbox import Sandbox
from nightshift_desktop.settings.model import AgentSettings, Provider
from nightshift_desktop.system.environment import child_environment
from nightshift_desktop.system.find_program import find_program
from nightshift_desktop.tasks.outcomes import Ending
from nightshift_desktop.tasks.step_log import StepLog
from nightshift_desktop.text.language import tr


@dataclass(frozen=True)
class Launch:
    """All that an agent is given when an attempt starts it."""

    folder: Path
    scratch: Path
    """The attempt's own folder, removed when it ends."""
    log: Path
    mark: str
    environment: Mapping[str, str] = field(repr=False)
    """The user's, without keys."""
    model: str = ""
    session_id: str | None = None
    gate_urls: Mapping[str, str] = field(default_factory=dict)
    guard_url: str = ""
    token: str = field(default="", repr=False)
    provider: Provider | None = None
    steps: StepLog | None = None
    """Where to record what the agent does."""
    given: tuple[str, ...] = ()
    """The names of the variables that the task was given, which its commands must see."""
    note: str = ""
    """Nightshift's own words for the agent, which go with the first message."""
    sandbox: Sandbox | None = None
    servers: Mapping[str, McpServer] = field(default_factory=dict, repr=False)
    """The project's MCP servers that it is to start."""
    project_servers: tuple[str, ...] = ()
    """The names of all those in the project's file, none of which it may start on its own account."""

    @property
    def uses_own_sandbox(self) -> bool:
        """Whether the agent's own sandbox must stand in, as on Windows. Sandboxes do not nest."""
        is_wanted = self.sandbox is not None and self.sandbox.given is not None
        return is_wanted and sys.platform == "win32"

    @property
    def title(self) -> str:
        """A title for the conversation, so that the agent does not pay a model to choose one."""
        return f"Nightshift: {self.folder.name}"

    @property
    def is_sandboxed(self) -> bool:
        """Whether the agent runs in Nightshift's sandbox."""
        return self.sandbox is not None and self.sandbox.is_enforced

    @property
    def guard_variables(self) -> dict[str, str]:
        """What an agent's hook or plugin needs to ask the guard."""
        return {"NIGHTSHIFT_GUARD_URL": self.guard_url, "NIGHTSHIFT_TOKEN": self.token}


@dataclass(frozen=True)
class ToolCall:
    id: str
    name: str
    arguments: Mapping[str, Any]
    kind: str | None = None
    cwd: str | None = None


@dataclass(frozen=True)
class TurnEnd:
    stop_reason: str | None
    """ACP's, or "auth_required". None if the agent failed or went away."""
    answer: str = ""
    error: str = ""
    exit_code: int | None = None


class Stopped(Exception):
    """The attempt cannot go on, and this is how it ends."""

    def __init__(self, ending: Ending) -> None:
        super().__init__(ending.detail)
        self.ending = ending


class Supervisor(Protocol):
    def said(self, text: str) -> None: ...

    async def before_tool(self, call: ToolCall) -> str | None:
        """The reason for refusing the call, or None to let it run."""

    def after_tool(self, call_id: str, failed: bool, output: str) -> None: ...

    def tool_reported(self, call: ToolCall) -> None:
        """The agent says that it has run this call, whether or not it asked first."""

    def refuse_way_out(self, call_id: str) -> None:
        """Records the refusal of the agent's request to run this call outside its own sandbox."""


class Session(Protocol):
    async def open(self) -> str | None:
        """Returns the conversation's id. Raises Stopped."""

    async def turn(self, message: str) -> TurnEnd: ...

    async def interrupt(self) -> None:
        """Makes the turn end soon."""

    async def close(self) -> None:
        """Leaves no process behind."""


class Agent(ABC):
    """A kind of agent: how it is found and started, and what it can do."""

    asks_before_writing: ClassVar[bool] = False
    """Whether it is known to put every tool call that may write to the guard."""
    wires: ClassVar[tuple[str, ...]] = ("anthropic", "openai")
    converses: ClassVar[bool] = True
    reads: ClassVar[tuple[str, ...]] = ()
    """The instruction files and folders of skills that it finds by itself. It is told of the others."""
    has_plugin: ClassVar[bool] = False
    """Whether it asks the guard over HTTP, and so must say hello before its first prompt."""

    def __init__(self, name: str, settings: AgentSettings, home: Home) -> None:
        self.name = name
        self.settings = settings
        self.home = home
        self.task_path = ""
        """The PATH of the terminal that added the task: one more place to look for the program."""

    @abstractmethod
    def session(self, launch: Launch, supervisor: Supervisor) -> Session: ...

    def command(self) -> list[str]:
        """Returns the command that starts the agent.

        Raises NightshiftError that says how to install it. Blocks.
        """
        return []

    def check_wire(self, provider: Provider) -> None:
        if not set(self.wires) & set(provider.urls):
            cause = tr("The agent {agent} needs a provider with {wire}_url, and {provider} has none.")
            raise BadInput(
                cause.format(agent=self.name, wire=self.wires[0], provider=provider.name),
                tr("Choose another agent or provider."),
            )


def locate(command: tuple[str, ...], remedy: str, task_path: str = "") -> list[str]:
    """The command with its program's full path. Raises NightshiftError with the remedy. Blocks."""
    folders = [child_environment()["PATH"], *filter(os.path.isabs, task_path.split(os.pathsep))]
    program = find_program(str(Path(command[0]).expanduser()), os.pathsep.join(folders))
    if program is None:
        raise NightshiftError(tr("The program {program} was not found.").format(program=command[0]), remedy)
    return [program, *command[1:]]
