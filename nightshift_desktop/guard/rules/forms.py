"""A small notation for the forms of a command, such as `compose down -v|--volumes`."""

import re
from fnmatch import fnmatchcase


class Forms:
    """A list of the forms of a command.

    Each form is subcommands in order, then options that may stand anywhere.

    `a|b` is either, `*` is a wildcard within a word, and `...` is any number of words.
    """

    def __init__(self, *forms: str) -> None:
        self._forms = [[part.split("|") for part in form.split()] for form in forms]

    def match(self, words: list[str]) -> bool:
        return any(_matches(form, words) for form in self._forms)


def _matches(form: list[list[str]], words: list[str]) -> bool:
    subcommands = [part for part in form if not part[0].startswith("-")]
    options = [part for part in form if part[0].startswith("-")]
    return _starts_with(subcommands, words) and all(_has_option(names, words) for names in options)


def _starts_with(subcommands: list[list[str]], words: list[str]) -> bool:
    matched, may_be_value = {0}, False
    for word in words:
        if not matched or len(subcommands) in matched:
            break
        if word.startswith("-"):
            may_be_value = "=" not in word
            continue
        gaps = {count for count in matched if subcommands[count] == ["..."]}
        advanced = {
            count + 1
            for count in matched | {gap + 1 for gap in gaps}
            if any(fnmatchcase(word, choice) for choice in subcommands[count])
        }
        # The word after an option may be its value, as in `kubectl -n staging delete`.
        matched, may_be_value = advanced | gaps | (matched if may_be_value else set()), False
    return len(subcommands) in matched


def _has_option(names: list[str], words: list[str]) -> bool:
    return any(
        word in names
        or word.partition("=")[0] in names
        or (re.fullmatch(r"-[a-zA-Z]+", word) and any(f"-{letter}" in names for letter in word[1:]))
        for word in words
    )
