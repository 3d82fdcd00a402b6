"""Where `add` gets its prompt."""

import os
import sys
from pathlib import Path

from nightshift_desktop.errors import BadInput
from nightshift_desktop.language import tr
from nightshift_desktop.text import MAX_PROMPT_BYTES, checked_prompt, decoded, read_text_file


def given_prompt(text: str | None, file: str | None, chore: str | None = None) -> str:
    """Checked, but not stripped: a list is read by its first line's indentation too."""
    if [text, file, chore].count(None) != 2:
        remedy = tr("Give it as text, as - for standard input, or by --file.")
        raise BadInput(tr("A task needs one prompt."), remedy)
    if chore is not None:
        from nightshift_desktop.tasks._chores import chore_named

        return chore_named(chore).prompt
    if file is not None:
        prompt = read_text_file(Path(os.path.expanduser(file)), MAX_PROMPT_BYTES)
    elif text == "-":
        prompt = decoded(sys.stdin.buffer.read(MAX_PROMPT_BYTES + 1), MAX_PROMPT_BYTES, tr("The prompt"))
    else:
        prompt = text or ""
    checked_prompt(prompt)
    return prompt
