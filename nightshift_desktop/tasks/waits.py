"""The reasons for which a task waits, and their words."""

from dataclasses import dataclass
from enum import StrEnum

from nightshift_desktop.tasks.outages import Outage
from nightshift_desktop.tasks.provider_words import outage_in_full
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import local_time


class WaitsFor(StrEnum):
    """What a task is waiting for. Each value is a `reasonCode` of the API."""

    USER = "paused_by_hand"
    RESUME = "queue_paused"
    NOT_BEFORE = "not_before"
    RETRY = "retry"
    PROVIDER = "provider_blocked"
    OUTAGE = "provider_down"
    DAILY_BUDGET = "daily_budget"
    OFF_PEAK = "peak"
    OWN_HOURS = "outside_hours"
    PARENT = "after"
    PARENT_FAILED = "after_failed"
    PARENT_ASKS = "after_question"
    PARENT_DISCARDED = "after_discarded"
    FOLDER_KEPT = "folder_kept"
    FOLDER_BUSY = "folder_busy"
    SLOT = "slot"
    GAP = "gap"
    QUIET = "folder_edited"
    APP = "app_not_running"


FOR_A_PARENT = frozenset(
    {WaitsFor.PARENT, WaitsFor.PARENT_FAILED, WaitsFor.PARENT_ASKS, WaitsFor.PARENT_DISCARDED}
)
ENDS_SOON = frozenset({WaitsFor.OUTAGE, WaitsFor.GAP, WaitsFor.SLOT, WaitsFor.RETRY, WaitsFor.QUIET})
"""While a task waits for one of these, the night is not over, and no report is made."""
ENDS_BY_ITSELF = ENDS_SOON | {
    WaitsFor.OFF_PEAK,
    WaitsFor.OWN_HOURS,
    WaitsFor.NOT_BEFORE,
    WaitsFor.DAILY_BUDGET,
}
"""These need no person, so they are worth keeping the computer awake for."""


@dataclass(frozen=True)
class Wait:
    """Why a task may not go on, and until when if that is known."""

    cause: WaitsFor
    until: float | None = None
    other: str = ""
    """The task that is in the way, or the provider."""
    outage: Outage | None = None

    def in_words(self, other_title: str = "") -> str:
        if self.cause is WaitsFor.OFF_PEAK and self.until is None:
            return tr("Its tariff has no off-peak hours. Run it now, or change the tariff.")
        if self.cause is WaitsFor.OWN_HOURS and self.until is None:
            return tr("The hours in queue.hours are never off-peak. Run it now, or change them.")
        time = local_time(self.until) if self.until else ""
        words = _words()[self.cause].format(time=time, other=other_title or self.other)
        if self.outage is None:
            return words
        what = outage_in_full(self.outage.view(self.other))
        when = words if self.until else tr("Trying again now.")
        return f"{what} {when}"


def _words() -> dict[WaitsFor, str]:
    return {
        WaitsFor.USER: tr("Held until you resume it."),
        WaitsFor.RESUME: tr("The queue is paused."),
        WaitsFor.NOT_BEFORE: tr("Not before {time}."),
        WaitsFor.RETRY: tr("Trying again at {time}."),
        WaitsFor.OUTAGE: tr("Trying again at {time}."),
        WaitsFor.PROVIDER: tr("Waiting for a new key, or a retry of the blocked task “{other}”."),
        WaitsFor.DAILY_BUDGET: tr("The daily budget is spent. Waiting for tomorrow."),
        WaitsFor.OFF_PEAK: tr("Waiting for off-peak at {time}."),
        WaitsFor.OWN_HOURS: tr("Waiting until {time}, when the hours that you set for tasks begin."),
        WaitsFor.FOLDER_KEPT: tr(
            "“{other}” left unfinished work in this folder. Retry that task, keep its changes, or roll it "
            "back."
        ),
        WaitsFor.FOLDER_BUSY: tr("Waiting for “{other}”, which is working in the same folder."),
        WaitsFor.PARENT: tr("Waiting for “{other}” to finish first."),
        WaitsFor.PARENT_FAILED: tr("It comes after “{other}”, which did not finish. Retry or accept that."),
        WaitsFor.PARENT_ASKS: tr("It comes after “{other}”, which asks a question. Answer that."),
        WaitsFor.PARENT_DISCARDED: tr(
            "It comes after “{other}”, which was discarded. Restore that, or edit or cancel this one."
        ),
        WaitsFor.SLOT: tr("Waiting for the tasks ahead of it."),
        WaitsFor.GAP: tr("Starting in a moment."),
        WaitsFor.QUIET: tr(
            "Files in its folder were just edited. It starts at {time} if there are no more edits."
        ),
        WaitsFor.APP: tr("Waiting for Nightshift to be started."),
    }
