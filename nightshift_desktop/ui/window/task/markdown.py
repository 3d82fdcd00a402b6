"""Turns an agent's Markdown into the little HTML that Qt draws. The agent's own HTML stays text."""

import html
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token

from nightshift_desktop.text.plain import printable
from nightshift_desktop.ui.window.parts.documents import in_short_lines

# Qt lays out a whole document at once, and a table most slowly.
_CHARACTERS_SHOWN = 12_000
_LINES_SHOWN = 200
_DEEPEST_NESTING = 12


def is_web_address(target: str) -> bool:
    """Whether a link may be opened."""
    return target.lower().startswith(("http://", "https://"))


def first_part(text: str) -> str:
    """As much of a text as can be drawn without a stall."""
    return "\n".join(text[:_CHARACTERS_SHOWN].split("\n")[:_LINES_SHOWN])


@lru_cache(16)
def rendered(markdown: str) -> str:
    """Markdown as HTML. It is cached, so that another thread can do the work ahead of the window."""
    return str(_parser().render(in_short_lines(markdown)))


def as_typed(text: str) -> str:
    """HTML for text that is not Markdown, such as a prompt."""
    return f'<p style="white-space: pre-wrap">{html.escape(in_short_lines(text))}</p>'


@cache
def _parser() -> "MarkdownIt":
    options = {"html": False, "breaks": True, "maxNesting": _DEEPEST_NESTING}
    parser = MarkdownIt("commonmark", options).enable(["table", "strikethrough"])
    parser.add_render_rule("link_open", _open_link)
    parser.add_render_rule("link_close", _close_link)
    parser.add_render_rule("image", _image)
    parser.add_render_rule("fence", _code)
    parser.add_render_rule("code_block", _code)
    parser.add_render_rule("table_open", lambda *_: '<table class="grid" cellspacing="0" cellpadding="5">')
    return parser


def _open_link(_: Any, tokens: Sequence["Token"], at: int, *__: Any) -> str:
    target = str(tokens[at].attrs["href"])
    return f'<a href="{html.escape(target)}">' if is_web_address(target) else ""


def _close_link(_: Any, tokens: Sequence["Token"], at: int, *__: Any) -> str:
    opening = next(place for place in range(at, -1, -1) if tokens[place].type == "link_open")
    target = str(tokens[opening].attrs["href"])
    words = "".join(token.content for token in tokens[opening:at])
    closing = "</a>" if is_web_address(target) else ""
    return closing if words == target else closing + _target(target)


def _image(_: Any, tokens: Sequence["Token"], at: int, *__: Any) -> str:
    """Renders an image as its name. It is never fetched."""
    return html.escape(tokens[at].content) + _target(str(tokens[at].attrs["src"]))


def _target(target: str) -> str:
    return f' <span class="target">({html.escape(printable(target))})</span>'


def _code(_: Any, tokens: Sequence["Token"], at: int, *__: Any) -> str:
    """Renders a code block in a table, since Qt pads nothing else."""
    code = html.escape(tokens[at].content.rstrip("\n"))
    cell = f'<td class="code"><pre>{code}</pre></td>'
    return f'<table width="100%" cellspacing="0" cellpadding="8"><tr>{cell}</tr></table>'
