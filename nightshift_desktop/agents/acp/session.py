"""One conversation with an agent's process, over the Agent Client Protocol."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from nightshift_desktop.agents.acp.errors import AgentError, AgentGone, LoginNeeded
from nightshift_desktop.agents.interface import Launch, Stopped, Supervisor, TurnEnd
from nightshift_desktop.agents.node_runtime import with_own_node
from nightshift_desktop.sandbox.agents import agent_access
from nightshift_desktop.sandbox.policy import Access
from nightshift_desktop.system.process_marks import MARK
from nightshift_desktop.system.processes import Confine, PipedProcess, unconfined
from nightshift_desktop.tasks.outcomes import Ending, Outcome
from nightshift_desktop.text.language import tr

if TYPE_CHECKING:
    from nightshift_desktop.agents.acp.client import AcpClient

START_LIMIT_S = 120
_EXIT_LIMIT_S = 3


@dataclass(frozen=True)
class Program:
    """How to start an agent, and what to tell it when a conversation opens."""

    command: list[str]
    environment: Mapping[str, str] = field(repr=False)
    meta: Mapping[str, Any] = field(default_factory=dict, repr=False)
    """The agent's own options for a conversation."""
    options: Mapping[str, str] = field(default_factory=dict)
    """What to insist on: a conversation remembers its model and mode, which may evade gate and guard."""
    prepare: "Callable[[AcpClient], Awaitable[None]] | None" = None
    """What must be arranged with the agent before a conversation opens."""
    title: str = ""
    """For a new conversation, if the agent must not choose one."""
    note: str = ""
    """What a new conversation is told, where the agent's own prompt would mislead the model."""
    access: Callable[[], Access] = Access
    """What it needs inside the sandbox: its state, and its settings."""


class AcpSession:
    """Starts an agent, holds one conversation with it, and ends it."""

    def __init__(
        self, program: Callable[[], Program], launch: Launch, supervisor: Supervisor | None, has_plugin: bool
    ) -> None:
        self._program = program
        self._launch = launch
        self._supervisor = supervisor
        self._has_plugin = has_plugin
        self._process: PipedProcess | None = None
        self._client: AcpClient | None = None
        self._note = launch.note

    async def open(self) -> str:
        with _failure_as_ending():
            async with asyncio.timeout(START_LIMIT_S):
                program = await asyncio.to_thread(self._program)
                client = await self._start(program)
                await self._open_conversation(client, program)
        return str(client.session_id)

    async def conversations(self) -> list[dict[str, Any]]:
        with _failure_as_ending():
            async with asyncio.timeout(START_LIMIT_S):
                client = await self._start(await asyncio.to_thread(self._program))
                return await client.conversations()

    async def version(self) -> str:
        with _failure_as_ending():
            client = await self._start(await asyncio.to_thread(self._program))
        return client.agent_version

    async def turn(self, message: str) -> TurnEnd:
        client = self._client
        assert client is not None, "open() comes first"
        note = self._note
        self._note = ""
        try:
            stop_reason = await client.prompt(message, note)
        except LoginNeeded as error:
            return TurnEnd("auth_required", client.updates.answer, str(error))
        except AgentError as error:
            return TurnEnd(None, client.updates.answer, str(error))
        finally:
            if self._launch.steps:
                self._launch.steps.end_message()
        return TurnEnd(stop_reason, client.updates.answer)

    async def interrupt(self) -> None:
        if self._client is not None:
            await self._client.cancel()

    async def close(self) -> None:
        if self._process is None:
            return
        # Closing in good order lets the agent finish writing its conversation to disk.
        with suppress(TimeoutError, AgentError):
            async with asyncio.timeout(_EXIT_LIMIT_S):
                if self._client is not None:
                    await self._client.close_conversation()
        await self._process.end()
        with suppress(TimeoutError):
            async with asyncio.timeout(_EXIT_LIMIT_S):
                if self._client is not None:
                    await self._client.disconnect()

    async def _start(self, program: Program) -> "AcpClient":
        launch = self._launch
        environment = {**program.environment, MARK: launch.mark, "PWD": str(launch.folder)}
        errors = launch.scratch / "stderr.log"
        command = await asyncio.to_thread(with_own_node, program.command)
        confine = await asyncio.to_thread(_confinement, launch, program, command)
        self._process = await PipedProcess.start(command, launch.folder, environment, errors, confine)
        # The library loads while the agent does.
        client_class = await asyncio.to_thread(_load_client)
        self._client = client_class(self._process, launch, self._supervisor, self._has_plugin)
        await self._client.greet()
        return self._client

    async def _open_conversation(self, client: "AcpClient", program: Program) -> None:
        launch = self._launch
        if program.prepare is not None:
            await program.prepare(client)
        if launch.session_id is None:
            opened = await client.begin(launch.folder, program.meta)
            await client.give_title(program.title)
            self._note = "\n\n".join(filter(None, [program.note, self._note]))
        else:
            with _refusal_as_lost_conversation():
                opened = await client.reopen(launch.session_id, launch.folder, program.meta)
        await client.insist_on(program.options, opened)


def _confinement(launch: Launch, program: Program, command: list[str]) -> Confine:
    sandbox = launch.sandbox
    if sandbox is None or not sandbox.is_enforced:
        return unconfined
    return sandbox.allowing(agent_access(command, sandbox) | program.access()).confine


def _load_client() -> "type[AcpClient]":
    from nightshift_desktop.agents.acp.client import AcpClient

    return AcpClient


@contextmanager
def _failure_as_ending() -> Iterator[None]:
    try:
        yield
    except TimeoutError:
        raise Stopped(Ending(Outcome.AGENT_CRASHED, tr("it did not answer"))) from None
    except LoginNeeded as error:
        raise Stopped(Ending(Outcome.AGENT_NEEDS_LOGIN, str(error))) from None
    except AgentError as error:
        raise Stopped(Ending(Outcome.AGENT_CRASHED, str(error))) from None


@contextmanager
def _refusal_as_lost_conversation() -> Iterator[None]:
    try:
        yield
    except (AgentGone, LoginNeeded):
        raise
    except AgentError as error:
        if "already owned" in str(error):
            raise Stopped(Ending(Outcome.CONVERSATION_BUSY)) from None
        raise Stopped(Ending(Outcome.CONVERSATION_LOST, str(error))) from None
