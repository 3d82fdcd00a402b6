"""How each provider stands, as the service gives it."""

from nightshift_desktop.api_types.providers import StandingView
from nightshift_desktop.queue.views.values import ms
from nightshift_desktop.settings.model import Settings
from nightshift_desktop.tasks.eligibility import Picture


def standings_of(settings: Settings, picture: Picture) -> list[StandingView]:
    return [_standing(name, picture) for name in settings.all_providers]


def _standing(name: str, picture: Picture) -> StandingView:
    downtime = picture.downtimes.get(name)
    if downtime is None:
        standing = "key_refused" if name in picture.refused_keys else "up"
        return {"provider": name, "standing": standing, "outage": None, "nextTryAt": None}
    outage = downtime.outage.view(name)
    next_try_at = ms(max(downtime.trial_at, picture.now))
    return {"provider": name, "standing": outage["standing"], "outage": outage, "nextTryAt": next_try_at}
