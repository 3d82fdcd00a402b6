"""What an agent was given, in words for the terminal and the window."""

from collections.abc import Sequence

from nightshift_desktop.api_types import GuidanceView
from nightshift_desktop.text.document import Block
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import headline


def guidance_blocks(items: Sequence[GuidanceView]) -> list[Block]:
    """A line for each note, one for each other kind, and one for each thing that it could not be given."""
    given = [item for item in items if not item["problem"]]
    notes = [item["name"] for item in given if item["kind"] == "note"]
    blocks = [Block("line", tr("Note: {text}").format(text=headline(note, 300))) for note in notes]
    lists = {
        "instructions": tr("Instruction files: {names}"),
        "skill": tr("Skills: {names}"),
        "server": tr("MCP servers: {names}"),
    }
    for kind, words in lists.items():
        if names := [item["name"].removesuffix("/SKILL.md") for item in given if item["kind"] == kind]:
            blocks.append(Block("line", words.format(names=headline(", ".join(names), 2000))))
    for item in items:
        if item["problem"]:
            words = tr("Not given: {name}. {problem}")
            blocks.append(
                Block("line", words.format(name=headline(item["name"]), problem=item["problem"]), "warn")
            )
    return blocks
