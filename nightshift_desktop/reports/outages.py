"""The providers' outages in a report."""

from collections.abc import Sequence

from sqlmodel import Session, func, select

from nightshift_desktop.api_types.providers import OutageView
from nightshift_desktop.providers.outages import read_episodes
from nightshift_desktop.store.tables import Report
from nightshift_desktop.tasks.provider_words import outage_in_full
from nightshift_desktop.text.document import Block
from nightshift_desktop.text.language import tr

MAX_LISTED = 10


def outages_for(session: Session, date: str) -> list[OutageView]:
    """The outages that were not over when the report before this date's was made. Blocks."""
    before = session.exec(select(func.max(Report.generated_at)).where(Report.date < date)).one() or 0
    episodes = (one for one in read_episodes(session) if one.ended_at is None or one.ended_at > before)
    return [episode.outage.view(episode.provider, episode.ended_at) for episode in episodes]


def outage_blocks(outages: Sequence[OutageView]) -> list[Block]:
    blocks = [Block("line", outage_in_full(outage), "warn") for outage in outages[:MAX_LISTED]]
    if len(outages) > MAX_LISTED:
        blocks.append(Block("line", tr("…and {count} more").format(count=len(outages) - MAX_LISTED)))
    return blocks
