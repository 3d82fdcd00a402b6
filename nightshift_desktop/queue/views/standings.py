"""How each provider stands, as the service gives it."""

from nightshift_desktop.api_types.providers import StandingView
from nightshift_desktop.queue.views.values import ms
from nightshift_desktop.settings.model import Settings
from nightshift_desktop.tasks.eligibility import QueueState


def standings_of(settings: Settings, queue_state: QueueState) -> list[StandingView]:
    return [_standing(name, queue_state) for name in settings.all_providers]


def _standing(name: str, queue_state: QueueState) -> StandingView:
    downtime = queue_state.downtimes.get(name)
    if downtime is None:
        standing = "key_refused" if name in queue_state.refused_keys else "up"
        return {"provider": name, "standing": standing, "outage": None, "nextTryAt": None}
    outage = downtime.outage.view(name)
    next_try_at = ms(max(downtime.probe_at, queue_state.now))
    return {"provider": name, "standing": outage["standing"], "outage": outage, "nextTryAt": next_try_at}
