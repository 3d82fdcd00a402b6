"""The requests that wait at the gate, and what the user has said of them."""

import time
from typing import Protocol

from nightshift_desktop.errors import NotFound
from nightshift_desktop.gate.calls import Act, Call, Decision
from nightshift_desktop.settings.config_file import ConfigFile
from nightshift_desktop.settings.model import Settings
from nightshift_desktop.text.language import tr

_FOR_EVER_S = 86_400


def end_of_peak(settings: Settings, provider_name: str, now: float, model: str = "") -> float | None:
    """When the present peak ends, or None if it is off-peak. One that never ends counts as a day."""
    provider = settings.all_providers.get(provider_name)
    opening = provider.tariff.for_model(model).opens_at(now, settings.gate.margin_s) if provider else now
    if opening == now:
        return None
    return opening or now + _FOR_EVER_S


class HoldSnapshots(Protocol):
    """An attempt's part in a hold: it takes a snapshot when one begins, and another before it ends."""

    @property
    def is_leaving(self) -> bool: ...
    def after_snapshots(self, call: Call, decision: Decision) -> Decision: ...


class Holds:
    """The held requests. Only the loop changes them; `all` and `shown` are safe from any thread."""

    def __init__(self, config: ConfigFile) -> None:
        self._config = config
        self.calls: dict[str, Call] = {}
        """The gate's own table, once there is a gate."""
        self.clients_let_through: dict[str, float] = {}
        """Until when each outside client may pay the peak price."""
        self.snapshots: dict[str | None, HoldSnapshots] = {}
        """By task."""

    def all(self) -> list[Call]:
        return list(self.calls.values())

    def shown(self) -> list[Call]:
        """The requests to show as held: a task's only once the user may safely work in its folder."""
        leaving = {task_id for task_id, one in list(self.snapshots.items()) if one.is_leaving}
        return [call for call in self.all() if call.task_id not in leaving]

    def after_snapshots(self, call: Call, decision: Decision) -> Decision:
        snapshots = self.snapshots.get(call.task_id)
        return snapshots.after_snapshots(call, decision) if snapshots else decision

    def of_task(self, task_id: str) -> list[Call]:
        return [call for call in self.all() if call.task_id == task_id]

    def find(self, prefix: str) -> Call | None:
        """The held request whose ID starts so, or None if the ID is a task's."""
        if not prefix.startswith("r"):
            return None
        found = [call for call in self.all() if call.id.startswith(prefix)]
        if len(found) != 1:
            cause = tr('"{id}" matches {count} held requests, but must match exactly one.')
            remedy = tr("`nightshift status` lists them.")
            raise NotFound(cause.format(id=prefix[:40], count=len(found)), remedy)
        return found[0]

    def decide(self, call: Call, act: Act) -> None:
        """Records the user's choice. Sending one request at peak lets its client through for that peak."""
        call.by_hand = act
        if act is Act.SEND and (until := self._end_of_peak(call)):
            self.clients_let_through[call.client] = until

    def release_task(self, task_id: str) -> None:
        for call in self.of_task(task_id):
            call.by_hand = Act.SEND

    def release_off_peak(self) -> None:
        """Releases every held request that would not pay the peak price."""
        for call in self.all():
            if call.by_hand is None and self._end_of_peak(call) is None:
                call.by_hand = Act.SEND

    def _end_of_peak(self, call: Call) -> float | None:
        return end_of_peak(self._config.settings, call.provider, time.time(), call.model)
