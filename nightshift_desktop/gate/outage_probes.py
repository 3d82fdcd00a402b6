"""Sends small test requests to learn whether a provider or a task is at fault, and when an outage ends."""

import asyncio
import hashlib
import time
from collections.abc import Callable, Coroutine
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from typing import Any

from sqlmodel import col, select

from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.gate.calls import Call
from nightshift_desktop.gate.probe import Probe
from nightshift_desktop.gate.relay import Gate
from nightshift_desktop.providers.key_store import key_digest
from nightshift_desktop.providers.keys import Keys
from nightshift_desktop.providers.outages import Outages
from nightshift_desktop.runtime import threads
from nightshift_desktop.runtime.background_jobs import BackgroundJobs
from nightshift_desktop.settings.config_file import ConfigFile
from nightshift_desktop.settings.model import Provider
from nightshift_desktop.store.database import Database, StoreError
from nightshift_desktop.store.tables import Task
from nightshift_desktop.tasks.eligibility import Candidate, Conditions, why_not_spend
from nightshift_desktop.tasks.outages import Outage, has_retry_after, may_be_the_providers
from nightshift_desktop.tasks.outcomes import Answer, Ending, failure_in
from nightshift_desktop.tasks.status import WAITING, Status


@dataclass(eq=False)
class OutageProbes:
    """Tries a provider only after a failure, and only for a task that may spend. Use it on the loop."""

    _config: ConfigFile
    _database: Database
    _outages: Outages
    _keys: Keys
    _jobs: BackgroundJobs
    _conditions_of: Callable[[str], Conditions]

    def __post_init__(self) -> None:
        self._under_way: dict[str, asyncio.Event] = {}
        self._believed: set[str | None] = set()
        """The tasks whose refusal was taken on trust, and which have had no answer since."""
        self.gate: Gate | None = None
        """Once there is one."""

    def is_down(self, name: str) -> bool:
        return name in self._outages.open

    def is_trying(self, name: str) -> bool:
        return name in self._under_way

    def judge(self, call: Call, answer: Answer, task: Candidate) -> None:
        """Begins to find out whether a request's failure is the provider's. Await `verdict` for that."""
        failure = failure_in(answer)
        provider = self._config.settings.all_providers.get(call.provider)
        if failure is None or provider is None or call.stale or not may_be_the_providers(failure):
            return
        key = call.grant.key if call.grant else None
        probe = Probe.like(call)
        on_trust = has_retry_after(failure) and call.task_id not in self._believed
        if on_trust:
            self._believed.add(call.task_id)
        # With no probe to be had, the task gets the benefit of the doubt.
        may_spend = why_not_spend(task, self._conditions_of(provider.name)) is None
        if on_trust or answer.status is None or not may_spend or self.is_down(provider.name):
            self._outages.note_failure(provider.name, failure, asdict(probe), _setup(provider, key))
        elif not self.is_trying(provider.name):
            self._start(provider.name, self._try_after_failure(provider, key, probe, failure))

    async def verdict(self, name: str) -> Outage | None:
        """The provider's outage, once any first probe is over. None if it is up."""
        if name in self._under_way and not self.is_down(name):
            await self._under_way[name].wait()
        episode = self._outages.open.get(name)
        return episode.outage if episode else None

    def note_answer(self, call: Call) -> None:
        """Ends the provider's outage, since a model has answered with the stored key."""
        self._believed.discard(call.task_id)
        episode = self._outages.open.get(call.provider)
        if episode and call.sent_at > episode.outage.seen_at:
            self._outages.end(call.provider)

    def want(self, name: str) -> None:
        """Probes a provider that a task is waiting for, if a probe is due."""
        downtime = self._outages.downtimes().get(name)
        if downtime and downtime.probe_at <= time.time() and not self.is_trying(name):
            self._start(name, self._try_again(name))

    async def follow_the_queue(self) -> None:
        """Reads the keys of waiting tasks while the keyring is open, and drops outages that hinder none."""
        now = time.time()
        # A reset that is still ahead holds for the next task too.
        hindered = [name for name, one in self._outages.open.items() if (one.outage.resets_at or 0) <= now]
        in_use = await threads.reading.run(self._providers_in_use)
        providers = self._config.settings.all_providers
        for name in hindered:
            if name not in in_use or name not in providers:
                self._outages.end(name)
        for name in in_use & providers.keys():
            await self._keys.read_ahead(providers[name])

    async def look_for_changes(self) -> None:
        """Makes a probe due at once for each provider whose URL, model or key has changed."""
        for name, episode in list(self._outages.open.items()):
            with suppress(NightshiftError):
                provider = self._config.settings.provider(name)
                if _setup(provider, await self._keys.read(provider)) != episode.setup:
                    self._outages.hurry(name)

    def _providers_in_use(self) -> set[str]:
        query = select(Task.provider).where(col(Task.status).in_([*WAITING, Status.RUNNING])).distinct()
        with self._database.reading() as session:
            return set(session.exec(query))

    def _start(self, name: str, trying: Coroutine[Any, Any, None]) -> None:
        over = asyncio.Event()
        self._under_way[name] = over

        def finish(_: object) -> None:
            del self._under_way[name]
            over.set()

        self._jobs.start(f"probe {name}", trying).add_done_callback(finish)

    async def _try_after_failure(
        self, provider: Provider, key: str | None, probe: Probe, failure: Ending
    ) -> None:
        if found := await self._try(provider, key, probe, failure):
            self._outages.note_failure(provider.name, found, asdict(probe), _setup(provider, key))

    async def _try_again(self, name: str) -> None:
        episode = self._outages.open.get(name)
        if episode is None:
            return
        try:
            provider = self._config.settings.provider(name)
            key = await self._keys.read(provider)
        except NightshiftError:
            # Its first task starts, and is blocked with the reason.
            self._outages.end(name)
            return
        probe = Probe(**episode.trial)
        # Every other time it is the task's model, in case the provider's own is the one that is gone.
        asked = replace(provider, model=probe.model) if episode.outage.failed_trials % 2 else provider
        if found := await self._try(asked if asked.model else provider, key, probe, episode.outage.ending):
            self._outages.note_failed_probe(name, found, _setup(provider, key))
        else:
            self._outages.end(name)

    async def _try(self, provider: Provider, key: str | None, probe: Probe, known: Ending) -> Ending | None:
        """The provider's failure, or None if it answers. Returns `known` if no probe can be made."""
        if self.gate is None:
            return known
        try:
            found = failure_in(await self.gate.try_provider(provider, key, probe))
        except StoreError:
            return known
        return found if may_be_the_providers(found) else None


def _setup(provider: Provider, key: str | None) -> str:
    facts = (sorted(provider.urls.items()), provider.model, key_digest(key))
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]
