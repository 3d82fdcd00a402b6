"""Shortens what a check printed to the parts that say why it failed."""

import re

from nightshift_desktop.text.plain import without_colours

# Most runners put their failures at the end. TAP, which Node writes, leaves them where they happen.
_FAILED_IN_TAP = re.compile(r"^ *not ok \d", re.MULTILINE)
_LINES_SHOWN = 25
_CHARACTERS_SHOWN = 3000


def excerpt_of(output: str, characters: int) -> str:
    """About that much of the output: its end, after the first failure if that came earlier."""
    output = without_colours(output)
    failure = _FAILED_IN_TAP.search(output[:-characters])
    if failure is None:
        return output[-characters:]
    half = characters // 2
    return f"{output[failure.start() :][:half]}\n…\n{output[-half:]}"


def part_that_failed(output: str) -> str:
    """A few lines for the user: those from the first failure in TAP, or else the last ones."""
    output = without_colours(output)
    if failure := _FAILED_IN_TAP.search(output):
        return "\n".join(output[failure.start() :].splitlines()[:_LINES_SHOWN])[:_CHARACTERS_SHOWN]
    return "\n".join(output.rstrip().splitlines()[-_LINES_SHOWN:])[-_CHARACTERS_SHOWN:]
