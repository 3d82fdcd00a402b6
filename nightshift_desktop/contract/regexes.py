"""Validates the regexes that users write, and searches with them within a time limit."""

import math

import regex

from nightshift_desktop.text.language import tr

TIME_LIMIT_S = 0.25
MAX_PATTERN_REPEATS = 10_000


def found(pattern: str, text: str) -> bool | None:
    """Whether the text contains a match; None if the search ran out of time or memory."""
    try:
        return regex.search(pattern, text, timeout=TIME_LIMIT_S) is not None
    except (TimeoutError, MemoryError):
        return None


def valid_regex(pattern: str) -> str:
    if "\b" in pattern:
        raise ValueError(tr("In double quotes, \\b means a backspace. Put the regex in single quotes."))
    if "\u00a0" in pattern:
        raise ValueError(tr("The regex has a no-break space, which would not match an ordinary one."))
    # Compiling unrolls counted repeats, and nested ones multiply.
    of_groups = math.prod(max(1, int(count)) for count in regex.findall(r"\)\s*\{(\d+)", pattern))
    of_atoms = max(map(int, regex.findall(r"(?<!\)\s*)\{(\d+)", pattern)), default=0)
    if of_groups * max(1, of_atoms) > MAX_PATTERN_REPEATS:
        raise ValueError(tr("The regex has more than {limit} repeats.").format(limit=MAX_PATTERN_REPEATS))
    try:
        regex.compile(pattern)
    except (regex.error, RecursionError) as error:
        message = tr('"{pattern}" is not a valid regex: {error}.')
        raise ValueError(message.format(pattern=pattern, error=error)) from None
    return pattern
