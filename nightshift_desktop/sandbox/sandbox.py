"""Runs a command inside a policy. Every sandboxed process starts through `Sandbox.confine`."""

import os
import re
import shlex
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path

from nightshift_desktop.bundled import resource
from nightshift_desktop.sandbox import listeners, seatbelt
from nightshift_desktop.sandbox.bubblewrap import FAILURE_PREFIX, Bubblewrap
from nightshift_desktop.sandbox.closed_ports import unreached_ports
from nightshift_desktop.sandbox.enforcement import SEATBELT, Enforcement, Protection
from nightshift_desktop.sandbox.policy import PRIVATE_PLACES, Access, Kind, Policy, Rule, make_policy, paths
from nightshift_desktop.sandbox.proxy import Network, ProxyServer
from nightshift_desktop.sandbox.variables import allowed_variables, proxy_variables
from nightshift_desktop.system.environment import own_command
from nightshift_desktop.system.processes import Confined

_FIRST_PROXY_PORT = 17749
_DOOR_INSIDE = "/dev/.nightshift"
_READ_ONLY = re.compile(r"read-only file system|readonly database|resource busy|\bEROFS\b|\bEBUSY\b", re.I)
_DATABASES = (".db", ".sqlite", ".sqlite3")
_MADE_IF_MISSING = (Kind.SCRATCH, Kind.CACHE, Kind.FILE)


@dataclass(frozen=True)
class Sandbox:
    """What some commands may reach, and what enforces it. It holds no resource between commands."""

    enforcement: Enforcement
    access: Access
    project: str = ""
    """Without a loopback of their own, commands of one project take turns."""
    scratch_root: Path | None = None
    """Where each command's temporary folder and home are made. By default, in the system's."""
    given: tuple[str, ...] | None = ()
    """The variables that go in besides those on the allow-list. None lets all in."""
    only: frozenset[str] | None = None
    """The command lines that it is for, if the others are the user's own."""
    irreplaceable: tuple[Path, ...] = ()
    """The files in the folder that are read-only because no snapshot covers them."""
    has_network: bool = True
    scratch_in_memory: bool = False
    """For short commands that write little to their temporary folder and home. Only bubblewrap can do it."""
    is_registry: Callable[[str], bool] = field(default=lambda host: False, repr=False)
    refused: Callable[[str], None] = field(default=lambda host: None, repr=False)
    """Told each host, local port or path that was refused, on any thread."""
    after_command: Callable[[], None] = field(default=lambda: None, repr=False)

    @property
    def is_enforced(self) -> bool:
        return self.enforcement.kind is not None

    @property
    def has_own_loopback(self) -> bool:
        return Protection.LOOPBACK not in self.enforcement.missing

    @property
    def opened_paths(self) -> list[Path]:
        """What the user has opened for writing."""
        return [rule.path for rule in self.access.rules if rule.kind is Kind.OPENED]

    def allowing(self, access: Access) -> "Sandbox":
        return replace(self, access=self.access | access)

    def variables(self, environment: Mapping[str, str]) -> dict[str, str]:
        """Those of the user's variables that may go in."""
        if self.given is None:
            return dict(environment)
        return allowed_variables(environment, self.given, has_own_proxy=self.is_enforced)

    def policy(self) -> Policy:
        """The policy for the disk as it is now. Blocks."""
        return _resolved(self.access)[0]

    def notice_refusals(self, output: str) -> None:
        """Looks in a command's output for a failed write to one of the irreplaceable files."""
        if not self.irreplaceable or not (complaint := _READ_ONLY.search(output)):
            return
        named = [path for path in self.irreplaceable if path.name in output]
        # SQLite does not say which database it means.
        databases = [path for path in self.irreplaceable if path.suffix in _DATABASES]
        for path in named or (databases if "database" in complaint[0] else []):
            self.refused(str(path))

    def notice_closed_ports(self, output: str) -> None:
        """Looks in a failed command's output for local ports that the sandbox keeps closed. Blocks."""
        if self.is_enforced and self.has_own_loopback:
            for port in sorted(unreached_ports(output).difference(self.access.ports)):
                self.refused(str(port))

    def failed_to_start(self, output: str) -> bool:
        """Whether this output of a failed command is the sandbox's own complaint."""
        return self.is_enforced and output.startswith((FAILURE_PREFIX, "sandbox-exec: "))

    @contextmanager
    def confine(self, folder: Path, environment: Mapping[str, str]) -> Iterator[Confined]:
        """Gives the words to put before one command, and its variables. Leave it when the command has ended.

        Blocks, and raises OSError.
        """
        if not self.is_enforced:
            yield Confined([], dict(environment))
            return
        if self.scratch_root:
            self.scratch_root.mkdir(parents=True, exist_ok=True)
        with ExitStack() as stack:
            stack.callback(self.after_command)
            made = tempfile.TemporaryDirectory("", "sandbox-", self.scratch_root, ignore_cleanup_errors=True)
            scratch = Path(os.path.realpath(stack.enter_context(made)))
            if self.enforcement.kind == SEATBELT:
                yield self._in_seatbelt(environment, scratch, stack)
            else:
                assert self.enforcement.bubblewrap is not None
                yield self._in_bubblewrap(self.enforcement.bubblewrap, folder, environment, scratch, stack)

    def _in_bubblewrap(
        self,
        bubblewrap: Bubblewrap,
        folder: Path,
        environment: Mapping[str, str],
        scratch: Path,
        stack: ExitStack,
    ) -> Confined:
        access = self.access
        environment = {**environment, "TMPDIR": "/tmp"}
        last = ["--chdir", str(folder), "--"]
        if self.has_network:
            door = scratch / "door"
            ports = set(access.ports)
            proxy_port = next(port for port in count(_FIRST_PROXY_PORT) if port not in ports)
            stack.enter_context(self._proxy().behind(door, proxy_port))
            access |= own_installation()
            environment |= proxy_variables(proxy_port, environment)
            last = ["--ro-bind", str(door), _DOOR_INSIDE, *last, *_listening_first([proxy_port, *ports])]
        policy, links = _resolved(access)
        words = bubblewrap.command_line(policy, links, scratch, self.scratch_in_memory)
        return Confined([*words, *last], {**environment, **policy.variables})

    def _in_seatbelt(self, environment: Mapping[str, str], scratch: Path, stack: ExitStack) -> Confined:
        policy, links = _resolved(self.access)
        home = Path(os.path.realpath(environment.get("HOME") or Path.home()))
        variables = {**environment, **seatbelt.make_home(policy, links, home, scratch)}
        if self.has_network:
            variables |= proxy_variables(stack.enter_context(self._proxy().on_shared_loopback()), variables)
        return Confined(
            [seatbelt.PROGRAM, "-p", seatbelt.profile(policy, scratch, self.has_network)], variables
        )

    def _proxy(self) -> ProxyServer:
        access = self.access
        network = Network(frozenset(access.hosts), frozenset(access.ports), self.is_registry, self.refused)
        return ProxyServer(network)


def private_places(environment: Mapping[str, str]) -> Access:
    """Hides the user's files and sockets, and gives a command an empty home and temporary folder."""
    home = Path(environment.get("HOME") or Path.home())
    sockets = [os.environ.get(name, "") for name in ("XDG_RUNTIME_DIR", "SSH_AUTH_SOCK", "TMPDIR")]
    sockets.append(environment.get("DOCKER_HOST", "").removeprefix("unix://"))
    hidden = [*PRIVATE_PLACES, *map(Path, filter(os.path.isabs, sockets))]
    # A service's account may have the root folder for its home.
    scratch = [Path("/tmp"), *([home] if home.parent != home else [])]
    return paths(Kind.HIDDEN, hidden) | paths(Kind.SCRATCH, scratch)


def own_installation() -> Access:
    """Nightshift's code, its Python, and the agent that comes with it."""
    package = Path(listeners.__file__).parents[1]
    frozen = [Path(sys.executable).parent] if getattr(sys, "frozen", False) else []
    prefixes = [Path(prefix) for prefix in (sys.prefix, sys.base_prefix)]
    # Python may have been installed straight into ~/.local, which holds much else.
    parts = [prefix / part for prefix in prefixes for part in ("bin", "lib", "lib64", "pyvenv.cfg")]
    return paths(Kind.READ, [package, resource(), sys.executable, *frozen, *parts])


def _listening_first(ports: list[int]) -> list[str]:
    """Words that open the sandbox's ports, and then become the command that follows them."""
    if getattr(sys, "frozen", False):
        script = [*own_command(), listeners.COMMAND]
    else:
        script = [sys.executable, "-I", "-S", listeners.__file__]
    opening = shlex.join([*script, _DOOR_INSIDE, *map(str, ports)])
    return ["/bin/sh", "-c", f'{opening} && exec "$@"', "sh"]


def _resolved(access: Access) -> tuple[Policy, dict[Path, str]]:
    """The policy for the real paths, and the links on the way to them, which a hidden folder would lose."""
    shown, hidden = _Resolver(), _Resolver()
    rules: list[Rule] = []
    missing: set[Path] = set()
    for rule in dict.fromkeys(access.rules):
        exists = os.path.exists(rule.path)
        if exists or rule.kind in _MADE_IF_MISSING:
            real = (hidden if rule.kind is Kind.HIDDEN else shown).real_path(str(rule.path))
            rules.append(rule if real == str(rule.path) else replace(rule, path=Path(real)))
            missing |= set() if exists else {rules[-1].path}
    whole = make_policy(replace(access, rules=tuple(rules)))
    # A mount needs a place, and none may be made among the user's real files.
    kept = [rule for rule in whole.rules if rule.path not in missing or whole.hides(rule.path.parent)]
    return replace(whole, rules=tuple(kept)), shown.links


class _Resolver:
    """Resolves paths like os.path.realpath, notes each link that it follows, and looks at a folder once."""

    def __init__(self) -> None:
        self.links: dict[Path, str] = {}
        self._known: dict[str, str] = {}

    def real_path(self, path: str) -> str:
        if path not in self._known:
            # This ends a loop of links.
            self._known[path] = path
            self._known[path] = self._resolve(path)
        return self._known[path]

    def _resolve(self, path: str) -> str:
        parent, name = os.path.split(path.rstrip(os.sep))
        if not name:
            return path
        folder = self.real_path(parent)
        place = os.path.normpath(os.path.join(folder, name))
        if not os.path.islink(place):
            return place
        self.links[Path(place)] = target = os.readlink(place)
        return self.real_path(os.path.join(folder, target))
