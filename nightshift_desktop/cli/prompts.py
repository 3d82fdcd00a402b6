"""Where `add` gets its prompt."""

import os
import re
import sys
from pathlib import Path

import click

from nightshift_desktop.errors import BadInput
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import MAX_PROMPT_BYTES, checked_prompt, decoded, read_text_file

_LIST_ITEM = re.compile(r"-(?!-)\S*\s")


def given_prompt(text: str | None, file: str | None, chore: str | None = None) -> str:
    """Checked, but not stripped: a list is read by its first line's indentation too."""
    if [text, file, chore].count(None) != 2:
        remedy = tr("Give it as text, as - for standard input, or by --file.")
        raise BadInput(tr("A task needs one prompt."), remedy)
    if chore is not None:
        from nightshift_desktop.routines.templates import chore_named

        return chore_named(chore).prompt
    if file is not None:
        prompt = read_text_file(Path(os.path.expanduser(file)), MAX_PROMPT_BYTES)
    elif text == "-":
        prompt = decoded(sys.stdin.buffer.read(MAX_PROMPT_BYTES + 1), MAX_PROMPT_BYTES, tr("The prompt"))
    else:
        prompt = text or ""
    checked_prompt(prompt)
    return prompt


class TakingLists(click.Command):
    """A command whose TEXT may begin with a dash, as a list does. click would take that for an option."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        options = [one for one in self.params if isinstance(one, click.Option) and not one.is_flag]
        take_a_value = {name for option in options for name in option.opts}
        guarded = [
            f"\n{argument}" if _LIST_ITEM.match(argument) and before not in take_a_value else argument
            for before, argument in zip(["", *args], args, strict=False)
        ]
        return super().parse_args(ctx, guarded)
