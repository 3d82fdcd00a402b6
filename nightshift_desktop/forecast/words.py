"""Tonight's forecast in words, for the terminal, the window and the tray alike."""

import time
from pathlib import Path

from nightshift_desktop.api_types import RehearsalView, Tonight
from nightshift_desktop.evidence.failures import failed_tests
from nightshift_desktop.sandbox.words import refused_in_words
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import headline, local_time, money

_AS_GOOD_AS_NOW_S = 60


def tonight_headline(tonight: Tonight) -> str:
    """Sums up the night, such as "Tonight: 7 tasks, from 23:00 until about 01:40"."""
    if not tonight["tasks"] or tonight["startsAt"] is None:
        return tr("Nothing will run tonight")
    count = tr("1 task") if tonight["tasks"] == 1 else tr("{count} tasks").format(count=tonight["tasks"])
    starts_at = tonight["startsAt"] / 1000
    start = tr("now") if starts_at < time.time() + _AS_GOOD_AS_NOW_S else local_time(starts_at)
    end = None if tonight["endsAbout"] is None else local_time(tonight["endsAbout"] / 1000)
    if end in (None, start):
        return tr("Tonight: {tasks}, from {start}").format(tasks=count, start=start)
    text = tr("Tonight: {tasks}, from {start} until about {end}")
    return text.format(tasks=count, start=start, end=end)


def estimate_in_words(tonight: Tonight) -> str:
    """Words the estimated cost, such as "About ¥1.20 to ¥3.40"."""
    if tonight["estimate"] is None and tonight["endsAbout"] is not None:
        return tr("Cost unknown, as it was for the earlier tasks")
    if tonight["estimate"] is None:
        return tr("No estimate yet: no similar task has finished")
    low = money(tonight["estimate"]["low"], tonight["currency"])
    high = money(tonight["estimate"]["high"], tonight["currency"])
    text = tr("About {low}") if low == high else tr("About {low} to {high}")
    return text.format(low=low, high=high)


def costs_in_words(tonight: Tonight) -> list[str]:
    """The estimate, the ceiling and the balance."""
    parts = [estimate_in_words(tonight)]
    if tonight["ceiling"] is None:
        parts.append(tr("no budget limit"))
    else:
        parts.append(tr("at most {amount}").format(amount=money(tonight["ceiling"], tonight["currency"])))
    parts.append(tr("balance {amount}").format(amount=money(tonight["balance"], tonight["currency"])))
    return parts


def readiness_in_words(tonight: Tonight) -> str:
    """Either "Ready" or the number of warnings."""
    count = len(tonight["findings"])
    if tonight["ready"]:
        return tr("Ready")
    return tr("1 warning") if count == 1 else tr("{count} warnings").format(count=count)


def went_wrong(rehearsal: RehearsalView) -> bool:
    """Whether it is among the warnings too."""
    return rehearsal["result"] not in ("passed", "running")


def rehearsal_in_words(rehearsal: RehearsalView) -> str:
    """Words a rehearsal, such as "In shop, `pytest` passes in 12 s."."""
    sentences = {
        "running": tr("In {folder}, `{check}` is being tried on the base…"),
        "passed": tr("In {folder}, `{check}` passes in {seconds} s."),
        "failed": tr("In {folder}, `{check}` already fails before the task ({detail})."),
        "unverified": tr("In {folder}, `{check}` could not be run: {detail}."),
    }
    words = sentences[rehearsal["result"]].format(
        folder=headline(Path(rehearsal["folder"]).name, 40),
        check=headline(rehearsal["check"]),
        seconds=max(1, round(rehearsal["seconds"] or 0)),
        detail=headline(", ".join(failed_tests(rehearsal["output"])) or rehearsal["detail"], 300).rstrip("."),
    )
    if refused := headline(refused_in_words(rehearsal["denied"]), 200):
        words += " " + tr("The sandbox refused {things}.").format(things=refused)
    return words


def good_rehearsals_in_words(tonight: Tonight) -> list[str]:
    """Words the rehearsals that passed or still run. The others are among the findings."""
    return [rehearsal_in_words(one) for one in tonight["rehearsals"] if not went_wrong(one)]


def tonight_in_a_line(tonight: Tonight) -> str:
    """The forecast in one line for the tray, without what is not known."""
    estimate = estimate_in_words(tonight) if tonight["estimate"] else ""
    return " · ".join(filter(None, [tonight_headline(tonight), estimate, readiness_in_words(tonight)]))


def later_in_words(tonight: Tonight) -> str:
    """How many waiting tasks will not run tonight, or nothing if all will."""
    text = tr("Not tonight, since they wait for a later time or for you: {count}")
    return text.format(count=tonight["later"]) if tonight["later"] else ""
