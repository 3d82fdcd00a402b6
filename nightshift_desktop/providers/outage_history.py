"""The latest outages of providers, kept for the report and for the next start."""

from dataclasses import asdict, dataclass
from typing import Any

from sqlmodel import Session

from nightshift_desktop.store.database import Database
from nightshift_desktop.store.tables import Mark
from nightshift_desktop.tasks.outcomes import Outcome
from nightshift_desktop.tasks.provider_standing import Outage

OUTAGES_KEPT = 100

_MARK = "outages"


@dataclass(frozen=True)
class Episode:
    """One outage of one provider."""

    provider: str
    outage: Outage
    setup: str
    """A digest of the provider's URLs, model and key. When that changes, a trial is worth making at once."""
    trial: dict[str, Any]
    """How to try the provider: the fields of the gate's `Trial`."""
    told: bool = False
    ended_at: float | None = None


def read_episodes(session: Session) -> list[Episode]:
    """Oldest first. Blocks."""
    mark = session.get(Mark, _MARK)
    return [_episode(stored) for stored in mark.value] if mark else []


def write_episodes(database: Database, episodes: list[Episode]) -> None:
    """Blocks."""
    database.set_mark(_MARK, [asdict(episode) for episode in episodes])


def _episode(stored: dict[str, Any]) -> Episode:
    outage: dict[str, Any] = {**stored["outage"], "cause": Outcome(stored["outage"]["cause"])}
    fields: dict[str, Any] = {**stored, "outage": Outage(**outage)}
    return Episode(**fields)
