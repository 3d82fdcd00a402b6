"""The conversations that a task can continue: those of earlier tasks, and those the agent knows of."""

import asyncio
import secrets
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sqlmodel import col, select

from nightshift_desktop.agents.acp.agent import AcpAgent
from nightshift_desktop.agents.catalog import Agents
from nightshift_desktop.agents.interface import Launch, Stopped
from nightshift_desktop.api_types import Conversation
from nightshift_desktop.errors import BadInput, NightshiftError
from nightshift_desktop.home import Home
from nightshift_desktop.providers.key_store import keyless_environment
from nightshift_desktop.runtime import threads
from nightshift_desktop.settings.config_file import ConfigFile
from nightshift_desktop.store.database import Database
from nightshift_desktop.store.tables import Task
from nightshift_desktop.system.path_spelling import real_path
from nightshift_desktop.tasks.explanations import explain
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import headline


@dataclass
class Conversations:
    """Lists conversations, and finds one by the start of its id."""

    _home: Home
    _config: ConfigFile
    _database: Database
    _agents: Agents

    async def of_agent(self, agent_name: str | None) -> list[Conversation]:
        agent = self._agents.named(agent_name)
        if not isinstance(agent, AcpAgent):
            return []
        of_tasks = await threads.reading.run(self._of_tasks)
        known = {one["sessionId"]: one for one in of_tasks if one["agent"] == agent.name}
        copies = await threads.reading.run(real_path, self._home.copies)
        for one in await self._ask(agent):
            # The agent also lists those of tasks on a branch, which only a reply can continue.
            if Path(one["cwd"]).is_relative_to(copies):
                continue
            listed: Conversation = {
                "sessionId": one["sessionId"],
                "cwd": one["cwd"],
                "agent": agent.name,
                "title": headline(one.get("title") or ""),
                "taskId": None,
            }
            known.setdefault(one["sessionId"], listed)
        return list(known.values())

    async def find(self, prefix: str, agent_name: str | None) -> Conversation:
        """The conversation whose id starts so. Raises BadInput unless exactly one does."""
        found = _matching(await threads.reading.run(self._of_tasks), prefix, agent_name)
        # Starting an agent takes seconds, so it is asked only about a conversation that no task had.
        if prefix and not found:
            found = _matching(await self.of_agent(agent_name), prefix, agent_name)
        if len(found) != 1:
            cause = tr('"{id}" matches {count} conversations, but must match exactly one.')
            raise BadInput(cause.format(id=prefix, count=len(found)), tr("`nightshift sessions` lists them."))
        return found[0]

    async def _ask(self, agent: AcpAgent) -> list[dict[str, Any]]:
        environment = await asyncio.to_thread(keyless_environment, self._config.settings)
        scratch = Path(await threads.folders.run(lambda: tempfile.mkdtemp()))
        try:
            return await agent.conversations(
                Launch(scratch, scratch, scratch, secrets.token_hex(8), environment)
            )
        except Stopped as stopped:
            raise NightshiftError(explain(stopped.ending.outcome, stopped.ending.detail)) from None
        finally:
            await threads.folders.run(shutil.rmtree, scratch, ignore_errors=True)

    def _of_tasks(self) -> list[Conversation]:
        query = select(Task).where(col(Task.session_id).is_not(None)).order_by(col(Task.created_at).desc())
        # One that was had in a private copy goes on only there, by a reply.
        query = query.where(col(Task.workdir).is_(None))
        with self._database.reading() as session:
            return [
                {
                    "sessionId": task.session_id or "",
                    "cwd": task.folder,
                    "agent": task.agent,
                    "provider": task.provider,
                    "model": task.model,
                    "title": headline(task.prompt),
                    "taskId": task.id,
                }
                for task in session.exec(query)
            ]


def _matching(candidates: list[Conversation], prefix: str, agent_name: str | None) -> list[Conversation]:
    of_agent = [one for one in candidates if (agent_name or one["agent"]).lower() == one["agent"]]
    found = {one["sessionId"]: one for one in of_agent if prefix and one["sessionId"].startswith(prefix)}
    return [found[prefix]] if prefix in found else list(found.values())
