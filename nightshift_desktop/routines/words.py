"""A routine in words, for the terminal and the window."""

from nightshift_desktop.api_types import RoutineView
from nightshift_desktop.routines.periods import every_in_words
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import local_time, money


def routine_in_words(routine: RoutineView) -> list[str]:
    """How often, when next, and within what budget."""
    parts = [every_in_words(routine["every"])]
    if routine["nextAt"] is None:
        parts.append(tr("paused"))
    else:
        parts.append(tr("next queued {time}").format(time=local_time(routine["nextAt"] / 1000)))
    if routine["maxCost"] is not None:
        parts.append(
            tr("at most {amount} a run").format(amount=money(routine["maxCost"], routine["currency"]))
        )
    return parts


def skipped_in_words(routine: RoutineView) -> str:
    """When and why its latest run was skipped, or nothing if it was not."""
    skipped = routine["skipped"]
    if skipped is None:
        return ""
    text = tr("Skipped {time}: {reason}")
    return text.format(time=local_time(skipped["at"] / 1000), reason=skipped["reason"])
