"""Turns an order into tasks: checks its options, and fills in the defaults. No task is stored here."""

import os
import time
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from nightshift_desktop.agents.catalog import Agents
from nightshift_desktop.agents.task_environment import variables_to_store
from nightshift_desktop.contract.agent_files import extension_digests
from nightshift_desktop.contract.file import with_flags
from nightshift_desktop.contract.misplaced_checks import misplaced_checks
from nightshift_desktop.contract.terms import Contract
from nightshift_desktop.contract.trust import Trust
from nightshift_desktop.errors import BadInput
from nightshift_desktop.home import Home
from nightshift_desktop.queue import chains, tries
from nightshift_desktop.queue.attachments import Attachments
from nightshift_desktop.queue.conversations import Conversations
from nightshift_desktop.queue.currency import choose_currency, is_chosen
from nightshift_desktop.queue.delivery import plan_delivery, workdir_of
from nightshift_desktop.queue.lists.split import split_list
from nightshift_desktop.queue.order import Order, Target, checked_order, given_contract
from nightshift_desktop.queue.projects import remembered_checks
from nightshift_desktop.queue.stored_order import StoredOrder, resolved_fields
from nightshift_desktop.runtime import threads
from nightshift_desktop.settings.config_file import ConfigFile
from nightshift_desktop.store.database import Database
from nightshift_desktop.store.message import PendingMessage
from nightshift_desktop.store.tables import Json, Task, new_task_id
from nightshift_desktop.system.path_spelling import existing_folder, real_path
from nightshift_desktop.tasks.second_opinion import Opinion
from nightshift_desktop.tasks.status import Status
from nightshift_desktop.tasks.times import parse_moment
from nightshift_desktop.text.language import in_english, joined, tr
from nightshift_desktop.text.plain import checked_prompt

# The columns that an order decides, and so an edit replaces.
DRAFTED_COLUMNS = (
    "order",
    "prompt",
    "folder",
    "continues",
    "session_id",
    "agent",
    "provider",
    "model",
    "priority",
    "not_before",
    "time_limit_s",
    "attachments",
    "takes_snapshots",
    "contract",
    "default_budget",
    "instructions",
    "environment",
    "notes",
    "after",
    "opinion",
    "workdir",
    "branch",
)
# The first three make several tasks of one order. The others may hold secrets.
_NOT_STORED = {"each", "every", "tries", "terminal", "env", "locale"}


@dataclass(frozen=True)
class Drafts:
    """The tasks that an order would make."""

    order: Order
    items: list[list[Task]]
    """The tries for each item of its list, or for its one prompt."""

    @property
    def tasks(self) -> list[Task]:
        return [task for item in self.items for task in item]


@dataclass
class Drafter:
    """Turns orders into tasks that are ready to store."""

    _home: Home
    _config: ConfigFile
    _database: Database
    _agents: Agents
    _conversations: Conversations
    _attachments: Attachments

    async def draft(self, stored: StoredOrder, environment: Mapping[str, str] | None = None) -> Drafts:
        """Checks an order and returns the tasks that it makes, without storing them.

        `environment` is the variables that were stored with an earlier order. Raises BadInput.
        """
        order = checked_order(stored.fields)
        checked_prompt(order.prompt)
        order.attach = await self._attachments.keep(order.attach)
        if not is_chosen(self._config):
            await threads.writing.run(choose_currency, self._config, self._database, order.locale)
        drafted = order
        if order.target.mode == "continue" or order.target.session_id:
            drafted = await self._in_its_conversation(order)
        given = {name for name, value in stored.given.items() if value is not None}
        return Drafts(order, await threads.folders.run(self._items, drafted, given, environment or {}))

    async def _in_its_conversation(self, order: Order) -> Order:
        """The order with the agent and the folder of the conversation that it continues."""
        found = await self._conversations.find(order.target.session_id or "", order.agent)
        order = order.model_copy()
        order.agent = found["agent"]
        order.target = Target(mode="continue", cwd=found["cwd"])
        order.target.session_id = found["sessionId"]
        # Its whole history is sent again, so it stays with its provider unless another is named.
        if order.provider in (None, found.get("provider")):
            order.provider = found.get("provider")
            order.model = order.model or found.get("model")
        return order

    def _items(self, order: Order, given: set[str], environment: Mapping[str, str]) -> list[list[Task]]:
        prompts: Sequence[str] = [order.prompt]
        if order.each:
            is_command = not self._agents.named(order.agent).converses
            prompts = split_list(order.prompt).prompts(is_command)
        # The project is looked at once for the whole list, since that takes git a while.
        first, fields = self._draft(order, checked_prompt(prompts[0]), environment)
        drafts = [first, *(self._like(first, order, checked_prompt(prompt)) for prompt in prompts[1:])]
        for draft in drafts:
            draft.order = asdict(_to_store(fields | resolved_fields(draft), given))
        return [tries.siblings_of(draft, order.tries, self._home) for draft in drafts]

    def _draft(self, order: Order, prompt: str, environment: Mapping[str, str]) -> tuple[Task, Json]:
        """The task, and the order's fields with its contract and its checks filled in."""
        settings = self._config.settings
        now = time.time()
        agent = self._agents.named(order.agent)
        provider = settings.provider(order.provider)
        agent.check_wire(provider)
        model = order.model or provider.model
        if agent.converses and not model:
            cause = tr("The provider {provider} has no default model.").format(provider=provider.name)
            raise BadInput(cause, tr("Choose one for the task, or set its model in config.toml."))
        task_id = new_task_id()
        folder = self._folder_for(order, task_id)
        if agent.converses:
            _refuse_home_folder(folder)
        trust = Trust(self._database, settings)
        if order.contract is None:
            terms = trust.contract_for(folder, agent.converses)
        else:
            terms = trust.released(given_contract(order.contract), folder)
        order, terms = tries.with_shared_budget(order, terms)
        checks = self._checks(order, terms, folder, agent.converses)
        contract = with_flags(terms, checks, order.forbid, order.max_cost, order.on_failure)
        default_budget = settings.task_budget if order.default_budget is None else order.default_budget
        session_id = order.target.session_id or None
        task = Task(
            id=task_id,
            created_at=now,
            prompt=prompt,
            message=PendingMessage(prompt),
            folder=str(folder),
            continues=session_id is not None,
            session_id=session_id,
            agent=agent.name,
            provider=provider.name,
            model=model,
            priority=order.priority,
            position=0,
            not_before=None if order.not_before in (None, "") else parse_moment(order.not_before or 0, now),
            time_limit_s=order.time_limit,
            attachments=order.attach,
            takes_snapshots=not order.no_snapshot,
            contract=contract.model_dump(mode="json"),
            default_budget=default_budget if agent.converses and default_budget else None,
            instructions=extension_digests(folder),
            environment={**environment, **variables_to_store(settings, order.terminal, order.env)},
            status=Status.QUEUED,
            currency=settings.currency,
        )
        with self._database.reading() as session:
            parents = chains.parents_named(session, order)
        placed = chains.following(tries.on_branches(order), parents, folder)
        plan_delivery(task, placed, self._home, settings, agent.converses)
        chains.link(task, parents)
        with in_english():
            task.notes = [*task.notes, *(joined(*words) for words in misplaced_checks(contract))]
        if _holds_the_home_folder(folder):
            task.notes = [*task.notes, _home_folder_warning(folder)]
        if order.review:
            _require_reviewable(task, agent.converses)
            task.opinion = asdict(Opinion())
        fields = order.model_dump(by_alias=True, exclude_defaults=True, exclude=_NOT_STORED)
        return task, fields | {"contract": terms.model_dump(mode="json"), "check": checks}

    def _checks(self, order: Order, terms: Contract, folder: Path, converses: bool) -> list[str]:
        """The checks to add to the contract's. An empty one only says that none is wanted."""
        if order.check is not None:
            return [check for check in order.check if check]
        return remembered_checks(self._database, folder, terms) if converses else []

    def _like(self, draft: Task, order: Order, prompt: str) -> Task:
        task = draft.duplicate()
        task.id = new_task_id()
        task.prompt = prompt
        task.message = PendingMessage(prompt)
        task.created_at = time.time()
        if not task.continues:
            task.folder = str(self._folder_for(order, task.id))
        task.workdir = workdir_of(self._home, task.id, task)
        return task

    def _folder_for(self, order: Order, task_id: str) -> Path:
        if named := order.target.cwd or self._config.settings.default_folder:
            return existing_folder(named)
        return real_path(self._home.work) / f"{time.strftime('%Y-%m-%d')}-{task_id}"


def _to_store(fields: Json, given: set[str]) -> StoredOrder:
    given = given | {"target"}
    return StoredOrder(
        given={name: value for name, value in fields.items() if name in given},
        defaults={name: value for name, value in fields.items() if name not in given},
    )


def _holds_the_home_folder(folder: Path) -> bool:
    return real_path(os.path.expanduser("~")).is_relative_to(folder)


def _refuse_home_folder(folder: Path) -> None:
    if _holds_the_home_folder(folder):
        cause = tr("{folder} contains your whole home folder, so no agent may work in it.").format(
            folder=folder
        )
        raise BadInput(cause, tr("Add the task in the project's folder, or name that with --cwd."))


def _home_folder_warning(folder: Path) -> str:
    with in_english():
        message = tr(
            "{folder} contains your whole home folder. The task may change any file in it, and a rollback "
            "would undo what other programs write there meanwhile. Add the task in the project's folder, "
            "or name that with --cwd."
        )
        return message.format(folder=folder)


def _require_reviewable(task: Task, converses: bool) -> None:
    if not converses:
        cause = tr("A shell task has no agent to send a second opinion to.")
        raise BadInput(cause, tr("Leave out --review."))
    if task.branch is None and not task.takes_snapshots:
        raise BadInput(tr("Without snapshots there is no diff to review."), tr("Leave out --no-snapshot."))
