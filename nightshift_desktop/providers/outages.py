"""Tracks which providers are down, and stores the latest outages for the report and the next start."""

import asyncio
import contextvars
import time
from dataclasses import asdict, dataclass, replace
from typing import Any

from sqlmodel import Session

from nightshift_desktop.runtime import threads
from nightshift_desktop.runtime.background_jobs import BackgroundJobs
from nightshift_desktop.runtime.events import Events, Topic
from nightshift_desktop.runtime.problems import Problems, log
from nightshift_desktop.settings.config_file import ConfigFile
from nightshift_desktop.store.database import Database
from nightshift_desktop.store.tables import Mark
from nightshift_desktop.tasks.outages import Downtime, Outage
from nightshift_desktop.tasks.outcomes import Ending, Outcome
from nightshift_desktop.tasks.provider_words import outage_in_full
from nightshift_desktop.text.language import tr

OUTAGES_KEPT = 100

_MARK = "outages"


@dataclass(frozen=True)
class Episode:
    """One outage of one provider."""

    provider: str
    outage: Outage
    setup: str
    """A digest of the provider's URLs, model and key. When that changes, a probe is worth making at once."""
    trial: dict[str, Any]
    """The fields of the gate's `Probe`, under the name that they are stored by."""
    told: bool = False
    ended_at: float | None = None


def read_episodes(session: Session) -> list[Episode]:
    """The stored outages, oldest first. Blocks."""
    mark = session.get(Mark, _MARK)
    return [_episode(stored) for stored in mark.value] if mark else []


def write_episodes(database: Database, episodes: list[Episode]) -> None:
    """Stores the outages. Blocks."""
    database.set_mark(_MARK, [asdict(episode) for episode in episodes])


def _episode(stored: dict[str, Any]) -> Episode:
    outage: dict[str, Any] = {**stored["outage"], "cause": Outcome(stored["outage"]["cause"])}
    fields: dict[str, Any] = {**stored, "outage": Outage(**outage)}
    return Episode(**fields)


class Outages:
    """Owns each provider's outage. Only the loop changes it; `downtimes` is safe from any thread."""

    def __init__(
        self, database: Database, config: ConfigFile, events: Events, problems: Problems, jobs: BackgroundJobs
    ) -> None:
        """Reads the stored outages. Blocks."""
        self._database = database
        self._config = config
        self._events = events
        self._problems = problems
        self._jobs = jobs
        self._saving = asyncio.Lock()
        with database.reading() as session:
            episodes = read_episodes(session)
        self._past = [episode for episode in episodes if episode.ended_at]
        self.open = {episode.provider: episode for episode in episodes if not episode.ended_at}
        # A restart is how many would mend a proxy or a certificate.
        self._hurried = {name for name, episode in self.open.items() if episode.outage.resets_at is None}

    def downtimes(self) -> dict[str, Downtime]:
        """Returns the downtime of each provider that is not up."""
        rules = self._config.settings.queue
        downtimes = {}
        for name, episode in self.open.copy().items():
            probe_at = 0 if name in self._hurried else episode.outage.next_probe_at(rules)
            downtimes[name] = Downtime(episode.outage, probe_at)
        return downtimes

    def note_failure(self, name: str, failure: Ending, probe: dict[str, Any], setup: str) -> Outage:
        """Begins or extends the provider's outage."""
        now = time.time()
        if episode := self.open.get(name):
            episode = replace(episode, outage=episode.outage.seen_again(failure, now))
        else:
            log.warning("The provider %s is not up: %s", name, failure.detail)
            episode = Episode(name, Outage.begun_by(failure, now), setup, probe)
        self._keep(episode)
        return episode.outage

    def note_failed_probe(self, name: str, failure: Ending, setup: str) -> None:
        if episode := self.open.get(name):
            outage = episode.outage.after_failed_probe(failure, time.time())
            self._hurried.discard(name)
            self._keep(replace(episode, outage=outage, setup=setup))

    def hurry(self, name: str) -> None:
        """Makes the next probe due now."""
        self._hurried.add(name)
        self._events.emit(Topic.QUEUE)

    def end(self, name: str) -> None:
        """Ends the outage, because the provider answers again or no task waits for it."""
        if episode := self.open.pop(name, None):
            self._hurried.discard(name)
            self._past = [*self._past, replace(episode, ended_at=time.time())][-OUTAGES_KEPT:]
            self._problems.clear(_source(name))
            self._changed()

    def _keep(self, episode: Episode) -> None:
        is_news = not episode.told and episode.outage.lasts(self._config.settings.queue)
        self.open[episode.provider] = replace(episode, told=True) if is_news else episode
        if is_news:
            # The attempt that found it works in English, which may not be the user's language.
            contextvars.Context().run(self._tell, episode)
        self._changed()

    def _tell(self, episode: Episode) -> None:
        what = outage_in_full(episode.outage.view(episode.provider))
        reassurance = tr("Its tasks are waiting, and continue automatically when it is back.")
        self._problems.report(_source(episode.provider), f"{what} {reassurance}")
        self._events.emit(Topic.PROVIDER, episode.provider)

    def _changed(self) -> None:
        self._jobs.start("outages", self._save())
        self._events.emit(Topic.QUEUE)

    async def _save(self) -> None:
        async with self._saving:
            await threads.writing.run(write_episodes, self._database, [*self._past, *self.open.values()])


def _source(name: str) -> str:
    return f"provider {name}"
