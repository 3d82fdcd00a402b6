"""Turns a policy into a profile for macOS's Seatbelt.

Seatbelt can only allow and deny; it cannot put one folder in the place of another. So a command is given
another home, made of links to what it may have from the real one.
"""

import json
import os
import subprocess
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.sandbox.policy import Kind, Policy, Rule
from nightshift_desktop.text.language import tr

PROGRAM = "/usr/bin/sandbox-exec"

_TRIAL_LIMIT_S = 30
# Names of users, logging, and the check of certificates, which Go's TLS asks trustd for. Not the keychain.
_SERVICES = (
    "com.apple.system.opendirectoryd.libinfo",
    "com.apple.system.opendirectoryd.membership",
    "com.apple.system.notification_center",
    "com.apple.system.logger",
    "com.apple.logd",
    "com.apple.bsd.dirhelper",
    "com.apple.trustd.agent",
    "com.apple.FSEvents",
)
_START = """(version 1)
(deny default)
(allow process-exec process-fork sysctl-read ipc-posix-shm ipc-posix-sem pseudo-tty system-socket)
(allow signal process-info* (target same-sandbox))
(allow file-read*)
(allow file-write-data file-ioctl (regex #"^/dev/(null|zero|tty|ptmx|ttys[0-9]+|fd/[0-9]+|dtracehelper)$"))"""
_LOOPBACK = """(allow network-bind network-inbound (local ip "localhost:*"))
(allow network-outbound (remote ip "localhost:*"))"""


def profile(policy: Policy, scratch: Path, has_network: bool) -> str:
    """The profile's text. Of two lines that match, Seatbelt obeys the later."""
    services = " ".join(f'(global-name "{name}")' for name in _SERVICES)
    lines = [_START, f"(allow mach-lookup {services})"]
    lines += [_LOOPBACK] if has_network else []
    lines += [_line(rule) for rule in policy.rules]
    lines += [_writable(rule.source) for rule in policy.rules if rule.source]
    lines.append(_writable(scratch))
    # A path is resolved through its parents, hidden or not. This shows no content and no names.
    lines.append("(allow file-read-metadata)")
    return "\n".join(lines) + "\n"


def make_home(policy: Policy, links: Mapping[Path, str], real_home: Path, scratch: Path) -> dict[str, str]:
    """Makes a home and a temporary folder in `scratch`, and gives the variables that lead to them."""
    home, temporary = scratch / "home", scratch / "tmp"
    home.mkdir()
    temporary.mkdir()
    named = [Rule(link, Kind.READ) for link in links]
    for rule in (*policy.rules, *named):
        if real_home in rule.path.parents and rule.kind not in (Kind.HIDDEN, Kind.SCRATCH):
            _put(rule, home / rule.path.relative_to(real_home), policy, home)
    return {"HOME": str(home), "TMPDIR": str(temporary)}


def prove() -> None:
    """Runs a command in the sandbox. Raises NightshiftError with the remedy. Blocks."""
    trial = [PROGRAM, "-p", profile(Policy(()), Path(os.devnull), True), "/bin/sh", "-c", ":"]
    with suppress(OSError, subprocess.TimeoutExpired):
        if subprocess.run(trial, capture_output=True, timeout=_TRIAL_LIMIT_S).returncode == 0:
            return
    cause = tr("The sandbox needs `sandbox-exec`, which macOS refuses inside another sandbox.")
    raise NightshiftError(cause, tr("Start Nightshift from Finder or Terminal."))


def _line(rule: Rule) -> str:
    place = _subpath(rule.path)
    match rule.kind:
        case Kind.WRITE | Kind.OPENED:
            return _writable(rule.path)
        case Kind.READ | Kind.SHOWN | Kind.PROTECTED | Kind.OVERLAY:
            return f"(allow file-read* {place})\n(deny file-write* {place})"
        case Kind.FILE if rule.path.name == "config" and rule.path.parent.name == ".git":
            # Git cannot work without it, and Seatbelt cannot give it other content.
            return f"(deny file-write* {place})"
        case _:
            return f"(deny file-read* file-write* {place})"


def _writable(folder: Path) -> str:
    """Returns the rules that let a command write in a folder.

    A command may also have Unix sockets of its own there.
    """
    place = _subpath(folder)
    return f"(allow file-read* file-write* network-bind network-outbound {place})"


def _subpath(path: Path) -> str:
    return f"(subpath {json.dumps(path.as_posix(), ensure_ascii=False)})"


def _put(rule: Rule, place: Path, policy: Policy, home: Path) -> None:
    # Below a link to one of the user's own folders, nothing may be made.
    parent = Path(os.path.realpath(place.parent))
    caches = [one.source for one in policy.rules if one.source]
    if not any(map(parent.is_relative_to, (home, *caches))):
        return
    parent.mkdir(parents=True, exist_ok=True)
    if rule.kind is Kind.FILE and not place.is_symlink():
        place.write_bytes(rule.content)
    elif not os.path.lexists(place):
        if rule.source:
            rule.source.mkdir(parents=True, exist_ok=True)
        with suppress(FileExistsError):
            place.symlink_to(rule.source or rule.path)
