"""Checks what a user asks for, and puts it in the queue."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from sqlmodel import Session, col, select

from nightshift_desktop.agents.configured import Agents
from nightshift_desktop.agents.task_environment import variables_to_store
from nightshift_desktop.contract.agent_files import extension_digests
from nightshift_desktop.contract.file import find_contract, with_flags
from nightshift_desktop.errors import BadInput
from nightshift_desktop.home import Home
from nightshift_desktop.queue import chains, tries
from nightshift_desktop.queue.chain_editing import relink_children
from nightshift_desktop.queue.conversations import Conversations
from nightshift_desktop.queue.currency import choose_currency, is_chosen
from nightshift_desktop.queue.delivery import plan_delivery, workdir_of
from nightshift_desktop.queue.order import Order, Target, given_contract
from nightshift_desktop.runtime import threads
from nightshift_desktop.settings.config_file import ConfigFile
from nightshift_desktop.store.database import Database
from nightshift_desktop.store.tables import Mark, Task, new_task_id
from nightshift_desktop.system.path_spelling import real_path
from nightshift_desktop.tasks.second_opinion import Opinion
from nightshift_desktop.tasks.status import Status
from nightshift_desktop.tasks.store import TaskStore
from nightshift_desktop.tasks.typed_time import parse_moment
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import checked_prompt
from nightshift_desktop.workspaces.paths import existing_folder

LAST_FOLDER = "last_folder"
_RECENT_FOLDERS = 10


class Intake:
    """Turns orders into tasks. All but `draft` block."""

    def __init__(
        self,
        home: Home,
        config: ConfigFile,
        database: Database,
        store: TaskStore,
        agents: Agents,
        conversations: Conversations,
    ) -> None:
        self._home = home
        self._config = config
        self._database = database
        self._store = store
        self._agents = agents
        self._conversations = conversations

    async def draft(self, order: Order) -> Task:
        """Raises BadInput. No task is stored, and no folder is made."""
        prompt = checked_prompt(order.prompt)
        if not is_chosen(self._config):
            await threads.writing.run(choose_currency, self._config, self._database, order.locale)
        if order.target.mode == "continue" or order.target.session_id:
            order = await self._in_its_conversation(order)
        return await threads.folders.run(self._draft, order, prompt)

    async def draft_each(self, order: Order, prompts: Sequence[str]) -> list[list[Task]]:
        """The tries for each prompt. The project is looked at once, since that takes git a while."""
        first = await self.draft(order.model_copy(update={"prompt": prompts[0]}))

        def copies() -> list[list[Task]]:
            drafts = [first, *(self._like(first, order, checked_prompt(prompt)) for prompt in prompts[1:])]
            return [tries.siblings_of(draft, order.tries, self._home) for draft in drafts]

        return await threads.folders.run(copies)

    def add(self, task: Task) -> None:
        self.add_all([task])

    def add_all(self, tasks: Sequence[Task], also: Callable[[Session], None] | None = None) -> None:
        """Once this returns, the tasks survive a kill or a power cut. `also` shares their transaction."""
        first = tasks[0]
        # What a routine queues by itself says nothing of where the user is working.
        is_chosen = Path(first.folder).exists() and first.routine_id is None
        remembered = [Mark(name=LAST_FOLDER, value=first.folder)] if is_chosen else []
        for task in tasks:
            Path(task.folder).mkdir(parents=True, exist_ok=True)
        self._store.add_all(tasks, remembered, also)

    def edit(self, task_id: str, draft: Task) -> Task:
        task = self._store.get(task_id)
        if task.group_id and draft.branch is None:
            raise tries.not_in_place()
        with self._database.reading() as session:
            chains.refuse_circle(session, task.id, draft.after)
        Path(draft.folder).mkdir(parents=True, exist_ok=True)
        draft.workdir = workdir_of(self._home, task.id, draft)

        def keep_links(session: Session, stored: Task) -> None:
            tries.keep_start(stored, draft)
            relink_children(session, stored, draft)

        return self._store.edit(task.id, draft, keep_links)

    def withdraw(self, task_id: str) -> Task:
        """Also removes the folder that was made for it, if that is still empty."""
        with self._database.reading() as session:
            chains.refuse_if_awaited(session, task_id)
        task = self._store.withdraw(task_id)
        folder = Path(task.folder)
        if folder.parent == real_path(self._home.work) and folder.name.endswith(task.id):
            with suppress(OSError):
                folder.rmdir()
        return task

    def recent_folders(self) -> list[str]:
        """The one last used comes first."""
        with self._database.reading() as session:
            used = session.exec(select(Task.folder).order_by(col(Task.position).desc()).limit(200)).all()
        folders = dict.fromkeys([self._database.mark(LAST_FOLDER), *used])
        own = real_path(self._home.work)
        chosen = [one for one in folders if one and Path(one).parent != own and Path(one).is_dir()]
        return chosen[:_RECENT_FOLDERS]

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

    def _draft(self, order: Order, prompt: str) -> Task:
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
        contract = find_contract(folder) if order.contract is None else given_contract(order.contract)
        contract = with_flags(contract, order.check, order.forbid, order.max_cost, order.on_failure)
        session_id = order.target.session_id or None
        task = Task(
            id=task_id,
            created_at=now,
            prompt=prompt,
            message=prompt,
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
            instructions=extension_digests(folder),
            environment=variables_to_store(settings, order.terminal, order.env),
            status=Status.QUEUED,
            currency=settings.currency,
        )
        with self._database.reading() as session:
            parents = chains.parents_named(session, order)
        order = chains.following(tries.on_branches(order), parents, folder)
        plan_delivery(task, order, self._home, settings)
        chains.link(task, parents)
        if order.review:
            _require_reviewable(task, agent.converses)
            task.opinion = asdict(Opinion())
        return task

    def _like(self, draft: Task, order: Order, prompt: str) -> Task:
        task = draft.duplicate()
        task.id = new_task_id()
        task.prompt = prompt
        task.message = prompt
        task.created_at = time.time()
        if not task.continues:
            task.folder = str(self._folder_for(order, task.id))
        task.workdir = workdir_of(self._home, task.id, task)
        return task

    def _folder_for(self, order: Order, task_id: str) -> Path:
        if named := order.target.cwd or self._config.settings.default_folder:
            return existing_folder(named)
        return real_path(self._home.work) / f"{time.strftime('%Y-%m-%d')}-{task_id}"


def _require_reviewable(task: Task, converses: bool) -> None:
    if not converses:
        cause = tr("A shell task has no conversation to send a reviewer's findings to.")
        raise BadInput(cause, tr("Leave out --review."))
    if task.branch is None and not task.takes_snapshots:
        raise BadInput(tr("Without snapshots there is no diff to review."), tr("Leave out --no-snapshot."))
