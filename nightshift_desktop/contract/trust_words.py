"""Trust in words, for the terminal and the window."""

from collections.abc import Iterator, Mapping
from typing import Any

from nightshift_desktop.api_types import TrustView
from nightshift_desktop.text.document import Block
from nightshift_desktop.text.language import tr


def term_blocks(view: TrustView) -> Iterator[Block]:
    """All that trusting the project allows. Each term is shown whole."""
    if view["runs"]:
        yield Block("line", tr("It runs these commands, which for a shell task have your own rights:"))
        yield Block("code", "\n".join(view["runs"]))
    if view["loosens"]:
        yield Block(
            "line", tr("It loosens these limits. Hosts and ports include its own package registries:")
        )
        yield Block("code", "\n".join(view["loosens"]))
    if not view["runs"] and not view["loosens"]:
        yield Block("line", tr("It runs nothing and loosens nothing, so it needs no trust."))


def untrusted_in_words(untrusted: Mapping[str, Any]) -> str:
    """What a task goes without. `untrusted` is that part of its contract."""
    lines = [tr("{file} is not trusted, so it can only tighten.").format(file=untrusted["file"])]
    if untrusted["commands"]:
        lines.append(tr("Its commands run in the sandbox."))
    if untrusted["waiting"]:
        lines.append(tr("These settings wait: {keys}.").format(keys=", ".join(untrusted["waiting"])))
    if untrusted.get("servers"):
        lines.append(tr("The servers in its .mcp.json do not start."))
    lines.append(tr("Read it, and run `nightshift trust` there to allow all that it asks."))
    return " ".join(lines)
