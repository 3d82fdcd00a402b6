"""The ways in which a command picks the processes that it ends."""

from dataclasses import dataclass
from enum import Enum, auto

# What `$$`, `$!` and `jobs -p` give: a process of the command's own. To `kill`, 0 is its own group.
OWN_PROCESS = "0"
# In a word, stands for the ids that a search such as `pgrep` prints.
FOUND_MARK = "\ue005"


class By(Enum):
    """What a selection's value is."""

    ID = auto()
    GROUP = auto()
    PARENT = auto()
    PORT = auto()
    NAME = auto()  # a regular expression
    COMMAND_LINE = auto()  # a regular expression
    ANY = auto()  # every process, or a choice that the guard cannot follow


@dataclass(frozen=True)
class ProcessSelection:
    """A selection of processes. Who they are is looked up only when the verdict is made."""

    by: By
    value: str = ""
