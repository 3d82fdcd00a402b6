"""The groups in which `nightshift --help` lists the commands."""

from collections.abc import Iterable

_GROUPS = {
    "In the evening": ("add", "edit", "tonight", "routines", "checks", "sessions"),
    "While it runs": ("status", "list", "show", "wait", "pause", "resume", "run-now", "cancel"),
    "In the morning": (
        "morning", "brief", "diff", "compare", "together", "accept", "discard", "restore", "update",
        "leave-out", "pr", "reply", "retry", "keep", "rollback", "report",
    ),
    "A contract without the queue": ("init", "preflight", "check", "step", "skill"),
}  # fmt: skip
_THE_REST = "Setting up"


def in_groups(names: Iterable[str]) -> dict[str, list[str]]:
    """The commands under their headings. One that no group names comes under the last."""
    rest = list(names)
    groups = {}
    for heading, members in _GROUPS.items():
        groups[heading] = [name for name in members if name in rest]
        rest = [name for name in rest if name not in members]
    return groups | {_THE_REST: rest}
