"""Lays out reports and briefs once, as blocks, and renders them with each format's own escaping."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from nightshift_desktop.bundled import resource
from nightshift_desktop.text.language import current_language
from nightshift_desktop.text.plain import printable

Tone = Literal["", "good", "warn", "bad"]


@dataclass(frozen=True)
class Block:
    kind: Literal["title", "lead", "heading", "line", "code", "table"]
    text: str = ""
    tone: Tone = ""
    rows: Sequence[Sequence[str]] = ()
    """The first row is the header."""
    numeric_from: int = 99


def render(blocks: Sequence[Block], form: str) -> str:
    if form == "html":
        return _html(blocks)
    parts = [(_markdown if form == "md" else _plain)(block) for block in blocks]
    gaps = ["\n" if form != "md" and _follows_closely(block) else "\n\n" for block in blocks]
    return "".join(gap + part for gap, part in zip(gaps, parts, strict=True)).lstrip("\n") + "\n"


def _follows_closely(block: Block) -> bool:
    return block.kind in ("lead", "line", "code")


def _plain(block: Block) -> str:
    if block.kind == "table":
        rows = [[_one_line(cell) for cell in row] for row in block.rows]
        widths = [max(map(_width_of, column)) for column in zip(*rows, strict=True)]
        lines = (
            (_padded(cell, widths[index], index >= block.numeric_from) for index, cell in enumerate(row))
            for row in rows
        )
        return "\n".join("  ".join(line).rstrip() for line in lines)
    if block.kind == "code":
        return "\n".join(f"    {line}" for line in printable(block.text).splitlines())
    return _one_line(block.text)


def _markdown(block: Block) -> str:
    if block.kind == "table":
        header, *rows = ([_escaped(cell) for cell in row] for row in block.rows)
        rule = ["--:" if index >= block.numeric_from else "---" for index in range(len(header))]
        return "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows))
    if block.kind == "code":
        return _plain(block)
    shapes = {"title": "# {}", "heading": "## {}", "lead": "**{}**"}
    return shapes.get(block.kind, "{}").format(_escaped(block.text))


def _html(blocks: Sequence[Block]) -> str:
    from jinja2 import Environment

    def shown(value: object) -> object:
        return printable(value) if isinstance(value, str) else value

    template = resource("templates", "document.html").read_text(encoding="utf-8")
    environment = Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True, finalize=shown)
    return environment.from_string(template).render(blocks=blocks, language=current_language()) + "\n"


def _one_line(text: str) -> str:
    return " ".join(printable(text).split())


def _escaped(text: str) -> str:
    inline = re.sub(r"([\\`*_\[\]|~#!$])", r"\\\1", _one_line(text))
    inline = inline.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return re.sub(r"^(\d*)([-+=]|(?<=\d)[.)](?= ))", r"\1\\\2", inline)


def _width_of(text: str) -> int:
    # Loading its tables would slow down every quick command.
    from wcwidth import wcswidth

    return int(wcswidth(text))


def _padded(text: str, width: int, to_right: bool) -> str:
    padding = " " * (width - _width_of(text))
    return padding + text if to_right else text + padding
