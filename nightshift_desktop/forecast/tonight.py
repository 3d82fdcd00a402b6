"""Tonight: what will run, when, for how much, and what would stop it."""

import asyncio
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from nightshift_desktop.agents.catalog import Agents
from nightshift_desktop.api_types import Tonight, TonightFinding
from nightshift_desktop.api_types.times import ms
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.forecast import warnings
from nightshift_desktop.forecast.estimate import ceiling
from nightshift_desktop.forecast.rehearsal import Rehearsals
from nightshift_desktop.forecast.selection import Night, plan_night
from nightshift_desktop.gate.billing import Billing
from nightshift_desktop.providers.account import Account
from nightshift_desktop.providers.keys import Keys
from nightshift_desktop.queue.reader import QueueReader
from nightshift_desktop.runtime import threads
from nightshift_desktop.runtime.events import Event, Events, Topic
from nightshift_desktop.runtime.problems import Problems
from nightshift_desktop.settings.config_file import ConfigFile
from nightshift_desktop.store.database import Database
from nightshift_desktop.store.tables import Task, from_pico
from nightshift_desktop.tasks.times import midnight

_ACCOUNT_KEPT_S = 300
_LONGEST_NIGHT_S = 12 * 3600


@dataclass
class Forecaster:
    """Makes tonight's forecast. It caches the providers' accounts, since the window asks often."""

    _config: ConfigFile
    _database: Database
    _queue_reader: QueueReader
    _keys: Keys
    _agents: Agents
    _billing: Billing
    _problems: Problems
    _events: Events
    _rehearsals: Rehearsals
    _accounts: dict[str, tuple[float, Account | NightshiftError]] = field(default_factory=dict, init=False)
    _asking: asyncio.Lock = field(default_factory=asyncio.Lock, init=False)

    def __post_init__(self) -> None:
        self._events.subscribe(self._on_event)

    async def tonight(self, afresh: bool) -> Tonight:
        """The forecast. `afresh` asks the providers again, however lately they were asked."""
        if afresh:
            self._accounts.clear()
        settings = self._config.settings
        night, findings = await threads.folders.run(self._look)
        allowance = self._daily_allowance(night)
        most = ceiling(night.planned, allowance)
        cost = night.forecast.cost
        needed = cost[1] if cost else _chosen_budgets(night, allowance)
        balances = []
        for name in dict.fromkeys(task.provider for task in night.tasks) or [settings.queue.provider]:
            tasks = [task for task in night.tasks if task.provider == name]
            balance, found = await self._of_provider(
                name, tasks, needed * len(tasks) / (len(night.tasks) or 1)
            )
            balances.append(balance)
            findings += found
        rehearsals = await self._rehearsals.views(night.tasks, afresh)
        findings += warnings.of_rehearsals(rehearsals)
        findings += warnings.of_misplaced_checks(night.tasks)
        findings += warnings.of_unchecked(night.tasks)
        return {
            "tasks": len(night.tasks),
            "taskIds": [task.id for task in night.tasks],
            "later": night.later,
            "startsAt": ms(night.forecast.starts_at),
            "endsAbout": ms(night.forecast.ends_about),
            "estimate": {"low": round(cost[0], 12), "high": round(cost[1], 12)} if cost else None,
            "basedOn": night.forecast.samples,
            "ceiling": None if most is None else round(most, 12),
            "balance": None if None in balances else sum(filter(None, balances)),
            "currency": settings.currency,
            "ready": not findings,
            "findings": sorted(findings, key=lambda finding: finding["result"] != "error"),
            "rehearsals": rehearsals,
        }

    def _look(self) -> tuple[Night, list[TonightFinding]]:
        settings = self._config.settings
        with self._database.reading() as session:
            queue_state = self._queue_reader.queue_state(session)
            night = plan_night(session, queue_state, settings)
            others = (session.get(Task, wait.other) for wait in night.stuck.values())
            blockers = {task.id: task for task in others if task}
        findings = [
            *warnings.of_stuck_tasks(night, blockers),
            *warnings.of_setups(night),
            *warnings.of_budgets(night.tasks, settings),
            *warnings.of_bases(night.tasks),
            *warnings.of_programs(night.tasks, self._agents, settings),
        ]
        if night.tasks:
            findings += warnings.of_the_computer(settings, "awake" in self._problems.by_source)
        return night, [*findings, *warnings.of_the_queue(night, queue_state, settings)]

    def _daily_allowance(self, night: Night) -> float | None:
        """What the daily budget allows tonight. A night that crosses midnight has two days' worth."""
        budget = self._config.settings.queue.daily_budget
        starts_at = night.forecast.starts_at
        if budget is None or starts_at is None:
            return None
        ends_at = max(starts_at + _LONGEST_NIGHT_S, night.forecast.ends_about or 0)
        days = 1
        while midnight(starts_at, days) < ends_at:
            days += 1
        starts_today = starts_at < midnight(night.now, 1)
        spent = min(budget, from_pico(self._billing.counted_today)) if starts_today else 0
        return budget * days - spent

    async def _of_provider(
        self, name: str, tasks: Sequence[Task], needed: float
    ) -> tuple[float | None, list[TonightFinding]]:
        """Returns a provider's balance, if it gives one in the user's currency, and what is wrong."""
        currency = self._config.settings.currency
        account = await self._account(name)
        calling = [task for task in tasks if self._agents.converses(task.agent)]
        findings = list(warnings.of_provider(name, account, calling))
        balance = account.balances.get(currency) if isinstance(account, Account) else None
        if balance is not None and (calling or needed):
            findings += warnings.of_balance(balance, needed, currency, tasks)
        return balance, findings

    async def _account(self, name: str) -> Account | NightshiftError:
        async with self._asking:
            asked_at, answer = self._accounts.get(name, (0, None))
            if answer is None or time.monotonic() - asked_at > _ACCOUNT_KEPT_S:
                try:
                    answer = await self._keys.account(name)
                except NightshiftError as error:
                    answer = error
                self._accounts[name] = (time.monotonic(), answer)
        return answer

    def _on_event(self, event: Event) -> None:
        # A new key is told as a change of the queue.
        if event.topic in (Topic.SETTINGS, Topic.QUEUE):
            self._accounts.clear()


def _chosen_budgets(night: Night, daily_allowance: float | None) -> float:
    """What the budgets that the user set allow. A default one says nothing of what a task will cost."""
    planned = [
        plan if task.chosen_budget else replace(plan, budget=None)
        for task, plan in zip(night.tasks, night.planned, strict=True)
    ]
    return ceiling(planned, daily_allowance) or 0
