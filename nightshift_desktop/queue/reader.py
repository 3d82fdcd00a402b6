"""Reads the queue's state from its owners, for `tasks.eligibility` to judge."""

import time
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import cast

from sqlmodel import Session, col, func, select

from nightshift_desktop.gate.billing import Billing
from nightshift_desktop.pricing.own_hours import first_start
from nightshift_desktop.pricing.tariff import Tariff
from nightshift_desktop.providers.keys import Keys
from nightshift_desktop.providers.outages import Outages
from nightshift_desktop.queue.chains import awaited_updates, unready_parents
from nightshift_desktop.queue.pause import QueuePause
from nightshift_desktop.queue.quiet import QuietFolders
from nightshift_desktop.runtime.address import Address
from nightshift_desktop.settings.config_file import ConfigFile
from nightshift_desktop.settings.model import Provider, Settings
from nightshift_desktop.store.tables import Attempt, Task
from nightshift_desktop.tasks.eligibility import Candidate, Conditions, QueueState
from nightshift_desktop.tasks.folders import FolderIndex
from nightshift_desktop.tasks.queries import QUEUE_ORDER
from nightshift_desktop.tasks.status import STOPPED, WAITING, Status


@dataclass
class QueueReader:
    """Builds `Conditions` and `QueueState`. It only reads, and is safe from any thread."""

    _config: ConfigFile
    _address: Address
    _pause: QueuePause
    _billing: Billing
    _keys: Keys
    _quiet: QuietFolders
    _outages: Outages

    def conditions(self, *provider_names: str) -> Conditions:
        """What decides whether these providers may be paid now. It reads only memory."""
        now = time.time()
        settings = self._config.settings
        margin_s = settings.gate.margin_s
        tariffs = _tariffs(settings, provider_names)
        return Conditions(
            now=now,
            queue_paused_at=self._pause.since,
            daily_budget_spent=self._billing.daily_budget_spent,
            openings={name: tariff.opens_at(now, margin_s) for name, tariff in tariffs.items()},
            hours_of=partial(_hours_of, settings),
            resumes_by_itself=self._config.settings.gate.auto_resume,
            downtimes=self._outages.downtimes(),
        )

    def queue_state(self, session: Session) -> QueueState:
        """Everything that decides whether a task may start now. Blocks."""
        settings = self._config.settings
        busy = _busy_folders(session)
        conditions = self.conditions(*settings.all_providers)
        return QueueState(
            **vars(conditions),
            app_running=self._address.url is not None,
            slots=settings.queue.max_parallel,
            busy=FolderIndex(busy),
            kept=FolderIndex(self._kept_folders(session, busy)),
            refused_keys=self._refused_keys(session),
            gap_ends_at=self._gap_ends_at(session, conditions.now),
            quiet_at=self._quiet.quiet_at(),
            unready_parents=unready_parents(session),
            awaited_updates=awaited_updates(session),
            own_starts=self._own_starts(conditions),
        )

    def _own_starts(self, conditions: Conditions) -> dict[str, float | None]:
        settings = self._config.settings
        starts = {
            name: first_start(tariff, settings.queue.own_hours, conditions.now, settings.gate.margin_s)
            for name, tariff in _tariffs(settings, settings.all_providers).items()
            if settings.queue.hours
        }
        return {name: start for name, start in starts.items() if start != conditions.opening(name)}

    def _kept_folders(self, session: Session, busy: dict[str, str]) -> dict[str, str]:
        query = select(Task.id, Task.folder).where(col(Task.keeps_folder).is_(True))
        if self._config.settings.queue.after_failure != "wait":
            query = query.where(col(Task.status).not_in(STOPPED))
        return {task_id: folder for task_id, folder in session.exec(query) if task_id not in busy}

    def _refused_keys(self, session: Session) -> dict[str, str]:
        blocked = select(Task.id, Task.provider, Task.refused_key).where(Task.status == Status.BLOCKED)
        return {
            provider: task_id
            for task_id, provider, refused in session.exec(blocked.order_by(*QUEUE_ORDER))
            if refused and self._keys.digests.get(provider, refused) == refused
        }

    def _gap_ends_at(self, session: Session, now: float) -> float:
        # An end in the future means that the clock was set back.
        latest = select(func.max(Attempt.ended_at)).where(col(Attempt.ended_at) <= now)
        return (session.exec(latest).one() or 0) + self._config.settings.queue.gap_s


def _tariffs(settings: Settings, provider_names: Iterable[str]) -> dict[str, Tariff]:
    """Each set of hours that these providers have, by its name."""
    providers = filter(None, map(settings.all_providers.get, provider_names))
    return {_name_of(one, tariff): tariff for one in providers for tariff in one.tariff.family}


def _hours_of(settings: Settings, provider_name: str, model: str) -> str:
    provider = settings.all_providers.get(provider_name)
    return _name_of(provider, provider.tariff.for_model(model)) if provider else provider_name


def _name_of(provider: Provider, tariff: Tariff) -> str:
    return provider.name if tariff is provider.tariff else f"{provider.name} {tariff.models}"


def waiting_tasks(session: Session) -> list[Candidate]:
    """The waiting tasks in the queue's order, with only the columns that eligibility reads. Blocks."""
    columns = [getattr(Task, name) for name in Candidate.__annotations__]
    query = select(*columns).where(col(Task.status).in_(WAITING)).order_by(*QUEUE_ORDER)
    return cast(list[Candidate], list(session.exec(query)))


def _busy_folders(session: Session) -> dict[str, str]:
    place = func.coalesce(Task.workdir, Task.folder)
    query = select(Task.id, place).where(Task.id == Attempt.task_id, col(Attempt.ended_at).is_(None))
    return dict(session.exec(query).all())
