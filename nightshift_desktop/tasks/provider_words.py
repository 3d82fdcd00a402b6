"""A provider's standing and the day's spending, in words that every front end shares."""

from __future__ import annotations

from typing import TYPE_CHECKING

from nightshift_desktop.pricing.words import with_estimate
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import headline, local_time, money, spelled_duration
from nightshift_desktop.text.stored import translated

if TYPE_CHECKING:
    from nightshift_desktop.api_types import State, TariffView
    from nightshift_desktop.api_types.providers import OutageView


def outage_in_brief(outage: OutageView) -> str:
    """Words an outage without the provider's own text, so that it is safe wherever markup would be shown."""
    if outage["endedAt"] is not None:
        text = {
            "unreachable": tr("{provider} could not be reached for {length}, from {time}."),
            "busy": tr("{provider} was busy or down for {length}, from {time}."),
            "out_of_quota": tr("{provider} was out of quota for {length}, from {time}."),
        }[outage["standing"]]
        length = spelled_duration((outage["endedAt"] - outage["since"]) / 1000)
        return text.format(provider=outage["provider"], length=length, time=_at(outage["since"]))
    text = {
        "unreachable": tr("{provider} cannot be reached, since {time}."),
        "busy": tr("{provider} has been busy or down since {time}."),
        "out_of_quota": tr("{provider} has been out of quota or balance since {time}."),
    }[outage["standing"]]
    brief = text.format(provider=outage["provider"], time=_at(outage["since"]))
    if outage["resetsAt"] is None:
        return brief
    return brief + " " + tr("It asks to wait until {time}.").format(time=_at(outage["resetsAt"]))


def outage_in_full(outage: OutageView) -> str:
    """Words an outage with the error that the last failed request met."""
    detail = headline(translated(outage["detail"]), 300)
    return f"{outage_in_brief(outage)} ({detail})" if detail else outage_in_brief(outage)


def provider_states_in_words(state: State, in_full: bool = False) -> list[str]:
    """One line for each provider that is not up."""
    lines = []
    for standing in state["providers"]:
        outage = standing["outage"]
        if outage and in_full:
            length = spelled_duration((state["now"] - outage["since"]) / 1000)
            so_far = tr("Its tasks have waited for {length}.").format(length=length)
            lines.append(f"{outage_in_full(outage)} {so_far}")
        elif outage:
            lines.append(outage_in_brief(outage))
        elif standing["standing"] == "key_refused":
            text = tr("{provider} needs a working key or a top-up.")
            lines.append(text.format(provider=standing["provider"]))
    return lines


def scope_of(tariff: TariffView) -> list[str]:
    """For which models and how long a tariff's hours hold, and where they were read."""
    lines = []
    if tariff["models"] != "*":
        lines.append(tr("These hours apply to {models}.").format(**tariff))
    for glob, peak in tariff["otherHours"].items():
        models = tr("other models") if glob == "*" else glob
        words = tr("Peak for {models}: {hours}") if peak else tr("There is no peak for {models}.")
        lines.append(words.format(models=models, hours=", ".join(peak)))
    if tariff["endsAt"] is not None:
        lines.append(tr("Your own tariff rules end: {time}").format(time=_at(tariff["endsAt"])))
    if tariff["checked"]:
        lines.append(tr("The tariff was last compared with its source on {checked}.").format(**tariff))
    if tariff["source"]:
        lines.append(tr("Source: {source}").format(**tariff))
    return lines


def spent_today(state: State) -> str:
    known = money(state["spentToday"], state["currency"])
    if estimate := state["estimateToday"]:
        return with_estimate(known if state["spentToday"] else "", estimate, state["unpricedToday"])
    return tr("{amount} + unknown").format(amount=known) if state["unpricedToday"] else known


def _at(epoch_ms: int) -> str:
    return local_time(epoch_ms / 1000)
