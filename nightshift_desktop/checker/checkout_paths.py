"""Finds the commands of a branch task that would leave its copy for the user's own checkout."""

import os
import re
from pathlib import Path

from nightshift_desktop.git.repository import Repository

_WORD = r"""(?:"[^"]*"|'[^']*'|\\ |[^\s;&|()<>"'=])+"""
# What a shell and the usual build tools take to mean "work in this folder".
_ENTERING = re.compile(
    r"(?:^|[\s;&|(\"'])(?:(?i:cd|chdir|pushd|Set-Location)\s+(?:(?:--|-[LP]|/[dD])\s+)?"
    r"|-C\s*|--(?:prefix|cwd|dir|directory|chdir|project|rootdir|manifest-path)[=\s]+)"
    rf"({_WORD})"
)
_HOME = re.compile(r"^(~|\$HOME|\$\{HOME\}|%USERPROFILE%)(?=[/\\]|$)")
_PATH_START = re.compile(r"""(?<![\w./\\~$}])["']?(?:/|~|\$\{?HOME|%USERPROFILE%|[A-Za-z]:[/\\])""")


def enters_checkout(command: str, repository: Repository) -> bool:
    """Whether it changes into the checkout, and so would judge other files than the task's."""
    return any(_is_in_checkout(word, repository) for word in _ENTERING.findall(command))


def names_checkout(command: str, repository: Repository) -> bool:
    """Whether any path in it leads into the checkout, however that is spelled."""
    words = (re.match(_WORD, command[start.start() :]) for start in _PATH_START.finditer(command))
    is_named = any(word and _is_in_checkout(word[0], repository) for word in words)
    return is_named or str(repository.root) in command


def _is_in_checkout(word: str, repository: Repository) -> bool:
    home = repository.git.environment.get("HOME") or str(Path.home())
    path = _HOME.sub(lambda _: home, re.sub(r"""["']|\\(?= )""", "", word))
    if not os.path.isabs(path) or "\0" in path:
        return False
    place = Path(os.path.realpath(path))
    return any(place.is_relative_to(root) for root in (repository.root, repository.main_root))
