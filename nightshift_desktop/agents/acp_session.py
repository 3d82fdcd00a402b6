"""One conversation with an agent's process, over the Agent Client Protocol."""

import asyncio
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from nightshift_desktop import __version__
from nightshift_desktop.agents.acp_library import load_connection
from nightshift_desktop.agents.acp_updates import Updates
from nightshift_desktop.agents.seam import Launch, Stopped, Supervisor, TurnEnd
from nightshift_desktop.language import tr
from nightshift_desktop.system.processes import MARK, end_marked, own_group
from nightshift_desktop.tasks.outcomes import Ending, Outcome
from nightshift_desktop.text import headline, tail_of

START_LIMIT_S = 120
_EXIT_LIMIT_S = 3
_MAX_LISTED = 200


@dataclass(frozen=True)
class Program:
    command: list[str]
    environment: Mapping[str, str] = field(repr=False)
    meta: Mapping[str, Any] = field(default_factory=dict, repr=False)
    """The agent's own options for a conversation."""
    options: Mapping[str, str] = field(default_factory=dict)
    """What to insist on: a conversation remembers its model and mode, which may evade gate and guard."""


class _AgentError(Exception):
    def __init__(self, message: str, gone: bool) -> None:
        super().__init__(message)
        self.gone = gone


class AcpSession:
    def __init__(
        self, program: Callable[[], Program], launch: Launch, supervisor: Supervisor | None, has_plugin: bool
    ) -> None:
        self._program, self._launch = program, launch
        self._updates = Updates(supervisor, has_plugin)
        self._errors = launch.scratch / "stderr.log"
        self._process: asyncio.subprocess.Process | None = None
        self._connection: Any = None
        self._abilities: dict[str, Any] = {}
        self._id: str | None = None

    async def open(self) -> str:
        try:
            async with asyncio.timeout(START_LIMIT_S):
                program = await self._start()
                opened = await self._open_conversation(program)
                await self._insist_on(program.options, opened)
        except TimeoutError:
            raise Stopped(Ending(Outcome.AGENT_CRASHED, tr("it did not answer"))) from None
        except _AgentError as error:
            raise Stopped(Ending(Outcome.AGENT_CRASHED, str(error))) from None
        return str(self._id)

    async def conversations(self) -> list[dict[str, Any]]:
        found: list[dict[str, Any]] = []
        try:
            async with asyncio.timeout(START_LIMIT_S):
                await self._start()
                page: dict[str, Any] = {}
                while "list" in self._abilities and len(found) < _MAX_LISTED:
                    page = await self._ask("session/list", {"cursor": page["nextCursor"]} if page else {})
                    found += page.get("sessions", [])
                    if not page.get("nextCursor"):
                        break
        except (TimeoutError, _AgentError) as error:
            raise Stopped(Ending(Outcome.AGENT_CRASHED, str(error))) from None
        return found

    async def turn(self, message: str) -> TurnEnd:
        self._updates.begin_turn()
        try:
            prompt = [{"type": "text", "text": message}]
            result = await self._ask("session/prompt", {"sessionId": self._id, "prompt": prompt})
        except _AgentError as error:
            return TurnEnd(None, self._updates.answer, str(error))
        return TurnEnd(str(result.get("stopReason")), self._updates.answer)

    async def interrupt(self) -> None:
        if self._id is not None:
            with suppress(ConnectionError):
                await self._connection.send_notification("session/cancel", {"sessionId": self._id})

    async def close(self) -> None:
        process = self._process
        if process is None:
            return
        # Closing in good order lets the agent finish writing its conversation to disk.
        with suppress(TimeoutError, _AgentError):
            async with asyncio.timeout(_EXIT_LIMIT_S):
                if self._id is not None and "close" in self._abilities:
                    await self._ask("session/close", {"sessionId": self._id})
        await asyncio.to_thread(end_marked, self._launch.mark, process.pid)
        with suppress(ConnectionError, TimeoutError):
            async with asyncio.timeout(_EXIT_LIMIT_S):
                await self._connection.close()
                await process.wait()

    async def _start(self) -> Program:
        program = await asyncio.to_thread(self._program)
        library = await asyncio.to_thread(load_connection)
        with self._errors.open("wb") as errors:
            self._process = await asyncio.create_subprocess_exec(
                *program.command,
                cwd=self._launch.folder,
                env={**program.environment, MARK: self._launch.mark, "PWD": str(self._launch.folder)},
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.PIPE,
                stderr=errors,
                **own_group(),
            )
        self._connection = library.Connection(self._updates.handle, self._process.stdin, self._process.stdout)
        client = {"name": "nightshift", "version": __version__}
        hello = await self._ask(
            "initialize", {"protocolVersion": 1, "clientCapabilities": {}, "clientInfo": client}
        )
        self._abilities = (hello.get("agentCapabilities") or {}).get("sessionCapabilities") or {}
        return program

    async def _open_conversation(self, program: Program) -> dict[str, Any]:
        where: dict[str, Any] = {"cwd": str(self._launch.folder), "mcpServers": []}
        if program.meta:
            where["_meta"] = program.meta
        if self._launch.session_id is None:
            opened = await self._ask("session/new", where)
            if not isinstance(opened.get("sessionId"), str):
                raise _AgentError(tr("it did not answer"), gone=True)
            self._id = opened["sessionId"]
            return opened
        method = "session/resume" if "resume" in self._abilities else "session/load"
        try:
            opened = await self._ask(method, where | {"sessionId": self._launch.session_id})
        except _AgentError as error:
            if error.gone:
                raise
            busy = "already owned" in str(error)
            outcome = Outcome.CONVERSATION_BUSY if busy else Outcome.CONVERSATION_LOST
            raise Stopped(Ending(outcome, "" if busy else str(error))) from None
        self._id = self._launch.session_id
        return opened

    async def _insist_on(self, options: Mapping[str, str], opened: dict[str, Any]) -> None:
        for option in opened.get("configOptions") or ():
            wanted = options.get(option.get("id"))
            if wanted and option.get("currentValue") != wanted:
                choice = {"sessionId": self._id, "configId": option["id"], "value": wanted}
                await self._ask("session/set_config_option", choice)

    async def _ask(self, method: str, params: dict[str, Any]) -> dict[str, Any]:
        from acp.exceptions import RequestError

        request = asyncio.ensure_future(self._connection.send_request(method, params))
        try:
            # A child of a dead agent can keep its pipe open, so the pipe alone does not tell.
            while not (await asyncio.wait([request], timeout=0.5))[0]:
                if self._process is None or self._process.returncode is not None:
                    raise ConnectionError
            result = request.result()
        except RequestError as error:
            details = error.data.get("details", "") if isinstance(error.data, dict) else ""
            raise _AgentError(headline(f"{error} {details}", 500), gone=False) from None
        except ConnectionError:
            last_words = headline(tail_of(self._errors, 400), 400)
            raise _AgentError(last_words or tr("its process ended"), gone=True) from None
        finally:
            request.cancel()
        return result if isinstance(result, dict) else {}
