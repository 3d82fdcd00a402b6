"""What a sandboxed command may reach, as plain data. Nothing here touches the disk."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from enum import Enum, auto
from functools import cached_property
from pathlib import Path

from nightshift_desktop.settings.sandbox import ANY_HOST

# Other users' files, other disks, and the folders that hold sockets: a read-only socket can still be used.
_PRIVATE_PLACES = (
    "/home", "/Users", "/root", "/var/home", "/mnt", "/media", "/Volumes", "/tmp", "/var/tmp", "/run",
    "/var/run", "/var/snap", "/var/lib/docker", "/var/lib/lxd", "/var/lib/incus", "/var/lib/mysql",
    "/nix/var/nix/daemon-socket", "/etc/shadow", "/etc/gshadow", "/etc/ssh", "/etc/ssl/private",
)  # fmt: skip
PRIVATE_PLACES = tuple(map(Path, _PRIVATE_PLACES))


class Kind(Enum):
    """What a command finds at a path. Of two rules for one path, the later kind here wins."""

    HIDDEN = auto()
    """Nothing."""
    SCRATCH = auto()
    """An empty folder of its own, which is deleted when the command ends."""
    READ = auto()
    CACHE = auto()
    """Nightshift's own cache, in the place of the user's."""
    OVERLAY = auto()
    """The user's cache. What the command writes there is dropped when it ends."""
    FILE = auto()
    """A file with other content, such as settings without their credentials."""
    SHOWN = auto()
    """The real thing, read-only, because the user said so."""
    WRITE = auto()
    PROTECTED = auto()
    """The real thing, read-only, inside a folder that is writable."""
    OPENED = auto()
    """The real thing, writable, because the user said so."""


@dataclass(frozen=True)
class Rule:
    """What is at one path and below it, unless a rule for a deeper path says otherwise."""

    path: Path
    kind: Kind
    source: Path | None = None
    """Nightshift's own cache, for CACHE and OVERLAY."""
    content: bytes = field(default=b"", repr=False)


@dataclass(frozen=True)
class Access:
    """What one party needs, such as a toolchain, an agent or a repository."""

    rules: tuple[Rule, ...] = ()
    hosts: tuple[str, ...] = ()
    ports: tuple[int, ...] = ()
    """Of services on this computer."""
    variables: tuple[tuple[str, str], ...] = ()

    def __or__(self, other: "Access") -> "Access":
        return Access(*(getattr(self, one.name) + getattr(other, one.name) for one in fields(self)))


def paths(kind: Kind, places: Iterable[Path | str]) -> Access:
    return Access(tuple(Rule(Path(place), kind) for place in places))


def file_with(path: Path, content: bytes) -> Access:
    return Access((Rule(path, Kind.FILE, content=content),))


@dataclass(frozen=True)
class Policy:
    """Whatever no rule covers is the system, which can be read."""

    rules: tuple[Rule, ...]
    """One for each path, with folders before what is in them."""
    hosts: frozenset[str] = frozenset()
    ports: frozenset[int] = frozenset()
    variables: Mapping[str, str] = field(default_factory=dict)

    def rule_for(self, path: Path) -> Rule | None:
        """The deepest rule that covers the path."""
        return _nearest(self._by_parts, path.parts)

    @cached_property
    def _by_parts(self) -> dict[tuple[str, ...], Rule]:
        return {rule.path.parts: rule for rule in self.rules}

    def hides(self, path: Path) -> bool:
        rule = self.rule_for(path)
        return rule is not None and rule.kind in (Kind.HIDDEN, Kind.SCRATCH, Kind.CACHE)

    def lets_write(self, path: Path) -> bool:
        """Whether a command can change the real thing."""
        rule = self.rule_for(path)
        return rule is not None and rule.kind in (Kind.WRITE, Kind.OPENED)


def make_policy(access: Access) -> Policy:
    """Settles what the parties need into one rule for each path. Their paths must have no links in them."""
    strongest = {rule.path.parts: rule for rule in sorted(access.rules, key=lambda rule: rule.kind.value)}
    kept: dict[tuple[str, ...], Rule] = {}
    for parts in sorted(strongest):
        if _adds_something(strongest[parts], _nearest(kept, parts[:-1])):
            kept[parts] = strongest[parts]
    return Policy(
        tuple(kept.values()), frozenset(access.hosts), frozenset(access.ports), dict(access.variables)
    )


def covers_host(patterns: Iterable[str], host: str) -> bool:
    """Whether one of them is the host, or is "*.domain" for a domain above it, or "*"."""
    return any(
        pattern in (host, ANY_HOST) or (pattern.startswith("*.") and host.endswith(pattern[1:]))
        for pattern in patterns
    )


def _nearest(rules: Mapping[tuple[str, ...], Rule], parts: tuple[str, ...]) -> Rule | None:
    return next((rules[parts[:end]] for end in range(len(parts), 0, -1) if parts[:end] in rules), None)


def _adds_something(rule: Rule, outer: Rule | None) -> bool:
    is_hidden = outer is not None and outer.kind in (Kind.HIDDEN, Kind.SCRATCH, Kind.CACHE)
    if rule.kind is Kind.READ:
        # A toolchain inside the task's folder, such as a venv, stays writable.
        return is_hidden
    if rule.kind is Kind.HIDDEN:
        return not is_hidden
    if rule.kind is Kind.PROTECTED:
        return outer is not None and outer.kind is Kind.WRITE
    if rule.kind is Kind.FILE:
        return outer is None or outer.kind not in (Kind.SHOWN, Kind.OPENED)
    if rule.kind is Kind.CACHE and outer is not None and outer.kind is Kind.CACHE and outer.source:
        return rule.source != outer.source / rule.path.relative_to(outer.path)
    if rule.kind in (Kind.CACHE, Kind.OVERLAY):
        return outer is None or outer.kind is not Kind.OPENED
    return True
