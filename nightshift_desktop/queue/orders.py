"""Turns one order into all the tasks that it asks for."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from sqlmodel import Session

from nightshift_desktop.agents.configured import Agents
from nightshift_desktop.errors import BadInput
from nightshift_desktop.queue.attachments import Attachments
from nightshift_desktop.queue.early_preflight import EarlyPreflight
from nightshift_desktop.queue.intake import Intake
from nightshift_desktop.queue.lists.split import split_list
from nightshift_desktop.queue.order import Order, checked_order
from nightshift_desktop.runtime import threads
from nightshift_desktop.runtime.address import Address
from nightshift_desktop.runtime.background_jobs import BackgroundJobs
from nightshift_desktop.runtime.events import Events, Topic
from nightshift_desktop.store.tables import Task
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import checked_prompt

_WITHDRAWING_TAKES_S = 2


class Orders:
    """Drafts an order's tasks, and queues them all or none."""

    def __init__(
        self,
        intake: Intake,
        attachments: Attachments,
        agents: Agents,
        early_preflight: EarlyPreflight,
        jobs: BackgroundJobs,
        address: Address,
        events: Events,
    ) -> None:
        self._intake = intake
        self._attachments = attachments
        self._agents = agents
        self._early_preflight = early_preflight
        self._jobs = jobs
        self._address = address
        self._events = events
        self._withdrawals: set[asyncio.Future[Task]] = set()

    async def read(self, given: Mapping[str, Any]) -> Order:
        """The checked order, with its attachments copied. Raises BadInput."""
        order = checked_order(given)
        return order.model_copy(update={"attach": await self._attachments.keep(order.attach)})

    async def runs_of(self, order: Order) -> list[list[Task]]:
        """The tries for each item of its list, or for its one prompt. Nothing is stored. Raises BadInput."""
        prompts = [order.prompt]
        if order.each:
            checked_prompt(order.prompt)
            is_command = not self._agents.named(order.agent).converses
            prompts = await threads.folders.run(lambda: split_list(order.prompt).prompts(is_command))
        return await self._intake.draft_each(order, prompts)

    async def draft_one(self, given: Mapping[str, Any]) -> Task:
        """For an edit, which cannot make one task into several. Raises BadInput."""
        order = await self.read(given)
        if order.each or order.every is not None or order.tries > 1:
            raise BadInput(
                tr("A task cannot become a list, a routine or several tries."), tr("Add a new one instead.")
            )
        return await self._intake.draft(order)

    async def queue(self, tasks: Sequence[Task], also: Callable[[Session], None] | None = None) -> None:
        """`also` runs in the same transaction. If it raises, nothing is queued."""
        await threads.writing.run(self._intake.add_all, tasks, also)
        for task in tasks:
            if self._address.url:
                self._jobs.start("look ahead", self._early_preflight.at(task.id))
            self._events.emit(Topic.TASK, task.id)

    async def withdraw(self, task_id: str) -> Task:
        withdrawal = threads.writing.run(self._intake.withdraw, task_id)
        self._withdrawals.add(withdrawal)
        withdrawal.add_done_callback(self._withdrawals.discard)
        return await withdrawal

    async def let_withdrawals_end(self) -> None:
        """Nobody waits for the answer to an Undo, yet the next look at the queue should not show its task."""
        if self._withdrawals:
            await asyncio.wait(self._withdrawals, timeout=_WITHDRAWING_TAKES_S)
