"""The conversations that a task can continue: those of earlier tasks, and those the agent knows of."""

import asyncio
import secrets
import tempfile
from pathlib import Path

from sqlmodel import col, select

from nightshift_desktop.agents.acp_agent import AcpAgent
from nightshift_desktop.agents.catalog import agent_named
from nightshift_desktop.agents.seam import Launch, Stopped
from nightshift_desktop.engine.core import Core
from nightshift_desktop.errors import BadInput, NightshiftError
from nightshift_desktop.language import tr
from nightshift_desktop.store.tables import Json, Task
from nightshift_desktop.system.keys import keyless_environment
from nightshift_desktop.tasks.explanations import explain
from nightshift_desktop.text import headline


async def conversations(core: Core, agent_name: str | None) -> list[Json]:
    agent = agent_named(agent_name, core.settings, core.home)
    if not isinstance(agent, AcpAgent):
        return []
    known = {one["sessionId"]: one for one in _of_tasks(core) if one["agent"] == agent.name}
    environment = await asyncio.to_thread(keyless_environment, core.settings)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        scratch = Path(name)
        try:
            listed = await agent.conversations(
                Launch(scratch, scratch, scratch, secrets.token_hex(8), environment)
            )
        except Stopped as stopped:
            raise NightshiftError(explain(stopped.ending.outcome, stopped.ending.detail)) from None
    for one in listed:
        found = {"agent": agent.name, "title": headline(one.get("title") or ""), "taskId": None}
        known.setdefault(one["sessionId"], {"sessionId": one["sessionId"], "cwd": one["cwd"], **found})
    return list(known.values())


async def find_conversation(core: Core, prefix: str, agent_name: str | None) -> Json:
    def matching(candidates: list[Json]) -> list[Json]:
        mine = [one for one in candidates if (agent_name or one["agent"]).lower() == one["agent"]]
        found = {one["sessionId"]: one for one in mine if prefix and one["sessionId"].startswith(prefix)}
        return [found[prefix]] if prefix in found else list(found.values())

    # Starting an agent takes seconds, so it is asked only about a conversation that no task had.
    found = matching(_of_tasks(core)) or (matching(await conversations(core, agent_name)) if prefix else [])
    if len(found) != 1:
        cause = tr('"{id}" names {count} conversations, and must name one.')
        raise BadInput(cause.format(id=prefix, count=len(found)), tr("`nightshift sessions` lists them."))
    return found[0]


def _of_tasks(core: Core) -> list[Json]:
    with core.database.reading() as session:
        query = select(Task).where(col(Task.session_id).is_not(None)).order_by(col(Task.created_at).desc())
        return [
            {
                "sessionId": task.session_id,
                "cwd": task.folder,
                "agent": task.agent,
                "provider": task.provider,
                "model": task.model,
                "title": headline(task.prompt),
                "taskId": task.id,
            }
            for task in session.exec(query)
        ]
