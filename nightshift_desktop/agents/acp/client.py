"""Nightshift's side of one connection to an agent, on the ACP library's client.

The library is slow to load: import this off the event loop, when an agent starts.
"""

import asyncio
import logging
from collections.abc import Awaitable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

from acp import PROTOCOL_VERSION, Client, RequestError, connect_to_agent
from acp.connection import StreamEvent
from acp.schema import (
    AgentCapabilities,
    ClientCapabilities,
    ClientSessionCapabilities,
    EnvVariable,
    HttpHeader,
    HttpMcpServer,
    Implementation,
    LoadSessionResponse,
    McpServerStdio,
    NewSessionResponse,
    NoticeCapabilities,
    ResumeSessionResponse,
    SessionCapabilities,
    SessionNotification,
    SseMcpServer,
    TextContentBlock,
)
from pydantic import ValidationError

from nightshift_desktop import __version__
from nightshift_desktop.agents.acp.errors import AgentError, AgentGone, LoginNeeded, Unreadable
from nightshift_desktop.agents.acp.updates import Updates
from nightshift_desktop.agents.interface import Launch, Supervisor
from nightshift_desktop.contract.mcp_servers import McpServer
from nightshift_desktop.system.processes import PipedProcess
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import headline

_MAX_LISTED = 200
_AUTH_REQUIRED = RequestError.auth_required()
_METHOD_NOT_FOUND = RequestError.method_not_found("")

_Result = TypeVar("_Result")
_Opened = NewSessionResponse | LoadSessionResponse | ResumeSessionResponse


def _is_a_fault_of_ours(record: logging.LogRecord) -> bool:
    """Filters out the tracebacks of notifications that are malformed, or newer than the library."""
    return not (record.exc_info and isinstance(record.exc_info[1], ValidationError | RequestError))


class AcpClient:
    """Asks one agent's process for things. Each request raises AgentError if it fails."""

    def __init__(
        self, process: PipedProcess, launch: Launch, supervisor: Supervisor | None, has_plugin: bool
    ) -> None:
        # Adding the same filter again changes nothing.
        logging.getLogger("acp.connection").addFilter(_is_a_fault_of_ours)
        self._process = process
        self.updates = Updates(supervisor, has_plugin, launch.steps)
        self._agent = connect_to_agent(
            cast(Client, self.updates), process.stdin, process.stdout, observers=[self._hear_unaddressed]
        )
        self._servers = [_server_in_acp(name, server) for name, server in launch.servers.items()]
        self._can = AgentCapabilities()
        self._can_with_sessions = SessionCapabilities()
        self.session_id: str | None = None
        self.agent_version = ""

    async def greet(self) -> None:
        client = Implementation(name="nightshift", version=__version__)
        # Otherwise an agent's warnings come as part of its answer.
        offered = ClientCapabilities(session=ClientSessionCapabilities(notices=NoticeCapabilities()))
        hello = await self._answer(self._agent.initialize(PROTOCOL_VERSION, offered, client))
        if hello.protocol_version != PROTOCOL_VERSION:
            cause = tr("it speaks version {theirs} of ACP, and Nightshift speaks version {ours}")
            raise AgentError(cause.format(theirs=hello.protocol_version, ours=PROTOCOL_VERSION))
        self.agent_version = headline(hello.agent_info.version) if hello.agent_info else ""
        self._can = hello.agent_capabilities or self._can
        self._can_with_sessions = self._can.session_capabilities or self._can_with_sessions

    async def begin(self, folder: Path, meta: Mapping[str, Any]) -> _Opened:
        opened = await self._answer(self._agent.new_session(str(folder), mcp_servers=self._servers, **meta))
        self.session_id = opened.session_id
        return opened

    async def reopen(self, session_id: str, folder: Path, meta: Mapping[str, Any]) -> _Opened:
        """Reopens a conversation, by resuming if the agent can: loading replays all of it."""
        where: dict[str, Any] = {
            "session_id": session_id,
            "cwd": str(folder),
            "mcp_servers": self._servers,
            **meta,
        }
        opened: _Opened | None = None
        if self._can_with_sessions.resume is not None:
            try:
                opened = await self._answer(self._agent.resume_session(**where))
            except Unreadable:
                opened = ResumeSessionResponse()
            except AgentError as error:
                if error.code != _METHOD_NOT_FOUND.code:
                    raise
        if opened is None and not self._can.load_session:
            raise AgentError(tr("The agent cannot reopen a conversation."))
        opened = opened or await self._answer(self._agent.load_session(**where))
        self.session_id = session_id
        return opened

    async def give_title(self, title: str) -> None:
        if title and self._can_with_sessions.title is not None:
            await self._answer(self._agent.set_session_title(str(self.session_id), title))

    async def insist_on(self, wanted: Mapping[str, str], opened: _Opened) -> None:
        for option in opened.config_options or ():
            value = wanted.get(option.id)
            if value and option.current_value != value:
                with suppress(Unreadable):
                    await self._answer(self._agent.set_config_option(option.id, str(self.session_id), value))

    async def prompt(self, message: str, note: str = "") -> str:
        """Returns the reason why the turn stopped. The note follows the message, as a block of its own."""
        self.updates.begin_turn()
        # Some agents join the blocks with nothing between them.
        texts = [message, f"\n\n{note}"] if note else [message]
        blocks = [TextContentBlock(type="text", text=text) for text in texts]
        ended = await self._answer(self._agent.prompt(str(self.session_id), [*blocks]))
        return ended.stop_reason

    async def conversations(self) -> list[dict[str, Any]]:
        found: list[dict[str, Any]] = []
        cursor = None
        while self._can_with_sessions.list is not None and len(found) < _MAX_LISTED:
            page = await self._answer(self._agent.list_sessions(cursor=cursor))
            found += [one.model_dump(by_alias=True, exclude_unset=True) for one in page.sessions]
            cursor = page.next_cursor
            if not cursor:
                break
        return found

    async def extension(self, method: str, params: dict[str, Any]) -> dict[str, Any]:
        """Asks for something that only this agent offers. Empty if it does not."""
        try:
            return await self._answer(self._agent.ext_method(method, params)) or {}
        except AgentError as error:
            if error.code != _METHOD_NOT_FOUND.code:
                raise
            return {}

    async def cancel(self) -> None:
        if self.session_id is not None:
            with suppress(ConnectionError):
                await self._agent.cancel(self.session_id)

    async def close_conversation(self) -> None:
        if self.session_id is not None and self._can_with_sessions.close is not None:
            await self._answer(self._agent.close_session(self.session_id))

    async def disconnect(self) -> None:
        with suppress(ConnectionError):
            await self._agent.close()

    async def _answer(self, asking: Awaitable[_Result]) -> _Result:
        request = asyncio.ensure_future(asking)
        try:
            # A child of a dead agent can keep its pipe open, so the pipe alone does not tell.
            while not request.done():
                await asyncio.wait([request], timeout=0.5)
                if not request.done() and self._process.has_exited:
                    raise ConnectionError
            return request.result()
        except RequestError as error:
            raise _error_of(error) from None
        except ValidationError as error:
            raise Unreadable(f"{error.title}: {error.errors()[0]['msg']}") from None
        except ConnectionError:
            raise AgentGone(await self._process.last_words()) from None
        finally:
            request.cancel()

    def _hear_unaddressed(self, event: StreamEvent) -> None:
        """Passes on an update that names no conversation, which the library would drop."""
        params = event.message.get("params")
        is_update = event.message.get("method") == "session/update"
        if is_update and isinstance(params, dict) and "sessionId" not in params:
            with suppress(ValidationError):
                self.updates.hear(SessionNotification.model_validate({"sessionId": "", **params}).update)


def _server_in_acp(name: str, server: McpServer) -> Any:
    if server.url:
        headers = [HttpHeader(name=key, value=value) for key, value in server.headers.items()]
        kind = SseMcpServer if server.type == "sse" else HttpMcpServer
        return kind.model_validate({"type": server.type, "name": name, "url": server.url, "headers": headers})
    env = [EnvVariable(name=key, value=value) for key, value in server.env.items()]
    return McpServerStdio(name=name, command=server.command, args=server.args, env=env)


def _error_of(error: RequestError) -> AgentError:
    details = error.data.get("details", "") if isinstance(error.data, dict) else ""
    message = headline(f"{error} {details}", 500)
    # Some agents wrap it in an internal error.
    if error.code == _AUTH_REQUIRED.code or str(_AUTH_REQUIRED).lower() in message.lower():
        return LoginNeeded(message, error.code)
    return AgentError(message, error.code)
