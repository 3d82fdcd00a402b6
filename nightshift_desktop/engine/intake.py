"""Checks what a user asks for, and puts it in the queue."""

import asyncio
import os
import secrets
import time
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

from nightshift_desktop.agents.catalog import agent_named
from nightshift_desktop.contract.extensions import extension_digests
from nightshift_desktop.contract.file import find_contract, read_contract, with_flags
from nightshift_desktop.contract.journal import Kind, terms_of
from nightshift_desktop.contract.terms import Contract
from nightshift_desktop.engine.core import Core
from nightshift_desktop.engine.folders import existing_folder
from nightshift_desktop.errors import BadInput
from nightshift_desktop.language import tr
from nightshift_desktop.settings.toml_file import validated
from nightshift_desktop.store.queries import tail_position
from nightshift_desktop.store.tables import Entry, Mark, Task
from nightshift_desktop.tasks.states import Status
from nightshift_desktop.tasks.typed_time import parse_moment
from nightshift_desktop.text import checked_prompt

LAST_FOLDER = "last_folder"

# The constraint also turns away half of a surrogate pair, which JSON allows and SQLite does not.
Word = Annotated[str, Field(max_length=4096, pattern=r"^[^\x00]*$"), AfterValidator(str.strip)]


class Body(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, extra="forbid", allow_inf_nan=False)


class Target(Body):
    mode: Literal["fresh", "continue"] = "fresh"
    cwd: str | None = None
    session_id: Word | None = None


class Order(Body):
    prompt: str
    target: Target = Target()
    agent: Word | None = None
    provider: Word | None = None
    model: Word | None = None
    priority: Annotated[int, Field(ge=-(10**9), le=10**9)] = 0
    not_before: float | str | None = None
    time_limit: Annotated[float, Field(gt=0)] | None = None
    no_snapshot: bool = False
    contract: Word | dict[str, Any] | None = None
    """A file's full path, or the contract itself."""
    check: list[Word] = []
    forbid: list[str] = []
    max_cost: float | None = None
    on_failure: str | None = None


def given_contract(given: str | dict[str, Any]) -> Contract:
    if isinstance(given, str):
        return read_contract(Path(os.path.expanduser(given)))
    return validated(given, Contract, source="contract")


async def draft_task(core: Core, order: Order) -> Task:
    """Raises BadInput. Nothing is stored, and no folder is made."""
    settings, now = core.settings, time.time()
    prompt = checked_prompt(order.prompt)
    session_id, agent_name, cwd = None, order.agent, order.target.cwd or settings.default_folder
    if order.target.mode == "continue" or order.target.session_id:
        from nightshift_desktop.engine.conversations import find_conversation

        conversation = await find_conversation(core, order.target.session_id or "", order.agent)
        session_id, agent_name, cwd = conversation["sessionId"], conversation["agent"], conversation["cwd"]
        # Its whole history is sent again, so it stays with its provider unless another is named.
        if order.provider in (None, conversation.get("provider")):
            order.provider = conversation.get("provider")
            order.model = order.model or conversation.get("model")
    agent, provider = agent_named(agent_name, settings, core.home), settings.provider(order.provider)
    agent.check_wire(provider)
    if agent.converses and not (order.model or provider.model):
        cause = tr("The provider {provider} has no default model.").format(provider=provider.name)
        raise BadInput(cause, tr("Choose one for the task, or set its model in config.toml."))
    # A letter first, so that no spreadsheet takes it for a number, and never the f of a folder's run.
    task_id = secrets.choice("abcd") + secrets.token_hex(4)[1:]
    folder = (
        existing_folder(cwd) if cwd else core.home.work.resolve() / f"{time.strftime('%Y-%m-%d')}-{task_id}"
    )
    contract = find_contract(folder) if order.contract is None else given_contract(order.contract)
    contract = with_flags(contract, order.check, order.forbid, order.max_cost, order.on_failure)
    return Task(
        id=task_id,
        created_at=now,
        prompt=prompt,
        message=prompt,
        folder=str(folder),
        continues=session_id is not None,
        session_id=session_id,
        agent=agent.name,
        provider=provider.name,
        model=order.model or provider.model,
        priority=order.priority,
        position=0,
        not_before=None if order.not_before in (None, "") else parse_moment(order.not_before or 0, now),
        time_limit_s=order.time_limit,
        takes_snapshots=not order.no_snapshot,
        contract=contract.model_dump(mode="json"),
        instructions=await asyncio.to_thread(extension_digests, folder),
        status=Status.QUEUED,
        currency=settings.currency,
    )


def store_task(core: Core, task: Task) -> None:
    """Once this returns, the task survives a kill or a power cut."""
    folder = Path(task.folder)
    is_new = not folder.exists()
    folder.mkdir(parents=True, exist_ok=True)
    with core.database.writing() as session:
        task.position = tail_position(session)
        session.add(task)
        session.add(terms_entry(task))
        if not is_new:
            session.merge(Mark(name=LAST_FOLDER, value=task.folder))


def terms_entry(task: Task) -> Entry:
    terms = terms_of(task.contract, task.prompt, task.folder, task.currency, task.takes_snapshots)
    return Entry(run_id=task.id, at=time.time(), kind=Kind.TERMS, data=terms)
