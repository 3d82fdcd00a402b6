"""Turns a policy into a command line for Linux's bubblewrap."""

import os
import re
import shutil
import subprocess
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.sandbox.policy import Kind, Policy, Rule
from nightshift_desktop.text.language import tr
from nightshift_desktop.text.plain import headline

# What it writes first when it cannot build the sandbox.
FAILURE_PREFIX = "bwrap: "

_TRIAL_LIMIT_S = 30
_APPARMOR_SWITCH = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")
_APPARMOR_REMEDY = (
    "echo 'abi <abi/4.0>, profile bwrap {program} flags=(unconfined) {{ userns, }}' "
    "| sudo tee /etc/apparmor.d/bwrap && sudo apparmor_parser -r /etc/apparmor.d/bwrap"
)
# Root keeps what it needs to work on other users' files, and loses what could undo a mount.
_ROOT_KEEPS = ("CAP_DAC_OVERRIDE", "CAP_FOWNER", "CAP_CHOWN")


@dataclass(frozen=True)
class Bubblewrap:
    """A bubblewrap that has been seen to work."""

    start: tuple[str, ...]
    """The program, and the options that every sandbox has."""
    has_overlays: bool

    def command_line(
        self, policy: Policy, links: Mapping[Path, str], scratch: Path, in_memory: bool = False
    ) -> list[str]:
        """The program with its options. Makes the folders and files that they name in `scratch`.

        With `in_memory` the command's own empty folders are not on the disk, which saves removing them.
        """
        words = list(self.start)
        sources = {}
        for number, rule in enumerate(policy.rules):
            sources[rule.path] = source = scratch / str(number)
            outer = policy.rule_for(rule.path.parent)
            if rule.kind is Kind.SCRATCH and in_memory:
                words += ["--tmpfs", str(rule.path)]
            elif rule.kind is Kind.FILE and outer and outer.kind is Kind.SCRATCH and not in_memory:
                # A real file and not a mount, since programs save their settings by renaming.
                _write(sources[outer.path] / rule.path.relative_to(outer.path), rule.content)
            elif rule.kind is Kind.OPENED and outer and outer.kind is Kind.WRITE:
                # It is writable already, and a mount could be neither replaced nor deleted.
                continue
            else:
                words += self._mount(rule, source)
        for link, target in links.items():
            outer = policy.rule_for(link)
            if outer and outer.kind in (Kind.HIDDEN, Kind.SCRATCH):
                words += ["--symlink", target, str(link)]
            elif outer and outer.kind is Kind.CACHE and outer.source:
                _link(outer.source, link.relative_to(outer.path), target)
        for rule in policy.rules:
            if rule.kind is Kind.HIDDEN and rule.path.is_dir():
                words += ["--remount-ro", str(rule.path)]
        return words

    def _mount(self, rule: Rule, source: Path) -> list[str]:
        path = str(rule.path)
        match rule.kind:
            case Kind.HIDDEN:
                return ["--tmpfs", path] if rule.path.is_dir() else ["--ro-bind", os.devnull, path]
            case Kind.SCRATCH:
                source.mkdir()
                return ["--bind", str(source), path]
            case Kind.READ | Kind.SHOWN | Kind.PROTECTED:
                return ["--ro-bind-try", path, path]
            case Kind.WRITE | Kind.OPENED:
                return ["--bind-try", path, path]
            case Kind.OVERLAY if self.has_overlays:
                return ["--overlay-src", path, "--tmp-overlay", path]
            case Kind.OVERLAY | Kind.CACHE:
                assert rule.source is not None
                # Caches lie inside one another, and an earlier task may have made this one a link.
                if os.path.realpath(rule.source) != str(rule.source):
                    return ["--tmpfs", path]
                rule.source.mkdir(parents=True, exist_ok=True)
                return ["--bind", str(rule.source), path]
            case Kind.FILE:
                _write(source, rule.content)
                return ["--ro-bind", str(source), path]


def find_bubblewrap(search_path: str) -> Bubblewrap:
    """Proves it by running a command in it. Raises NightshiftError with the remedy. Blocks."""
    program = shutil.which("bwrap", path=search_path)
    if program is None:
        remedy = tr("Install it, as with `sudo apt install bubblewrap`.")
        raise NightshiftError(tr("The sandbox needs bubblewrap, which is not installed."), remedy)
    start = (*_without_ambient_capabilities(), program, *_common_options())
    with TemporaryDirectory() as empty:
        if _failure_of([*start, "--overlay-src", empty, "--tmp-overlay", empty]) is None:
            return Bubblewrap(start, has_overlays=True)
    if (failure := _failure_of(list(start))) is None:
        return Bubblewrap(start, has_overlays=False)
    cause = tr("The sandbox cannot start: {error}.").format(error=failure.rstrip("."))
    raise NightshiftError(cause, _remedy(program))


def _common_options() -> list[str]:
    # Not --die-with-parent, which would give a command no time to end in order. Its mark finds it.
    options = ["--ro-bind", "/", "/", "--dev", "/dev", "--unshare-pid", "--proc", "/proc"]
    options += ["--unshare-net", "--unshare-ipc"]
    if Path("/proc/self").stat().st_uid == 0:
        options += ["--cap-drop", "ALL"]
        options += [word for capability in _ROOT_KEEPS for word in ("--cap-add", capability)]
    return options


def _without_ambient_capabilities() -> list[str]:
    """Has bubblewrap start without ambient capabilities.

    Some desktops pass CAP_WAKE_ALARM on to every program, and bubblewrap refuses to start with it.
    """
    status = Path("/proc/self/status").read_bytes()
    setpriv = shutil.which("setpriv", path=os.defpath)
    if setpriv and re.search(rb"^CapAmb:\s*0*[1-9a-f]", status, re.MULTILINE):
        return [setpriv, "--ambient-caps=-all", "--inh-caps=-all"]
    return []


def _failure_of(start: list[str]) -> str | None:
    try:
        done = subprocess.run(
            [*start, "/bin/sh", "-c", ":"],
            env={"PATH": os.defpath},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_TRIAL_LIMIT_S,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return headline(str(error), 200)
    return headline(done.stderr.decode(errors="replace"), 200) if done.returncode else None


def _remedy(program: str) -> str:
    if _APPARMOR_SWITCH.exists() and _APPARMOR_SWITCH.read_text(encoding="ascii").strip() == "1":
        command = _APPARMOR_REMEDY.format(program=os.path.realpath(program))
        return tr("AppArmor blocks bubblewrap. To let it run: `{command}`").format(command=command)
    return tr("Allow user namespaces: in a container, with its options; elsewhere, with sysctl.")


def _write(file: Path, content: bytes) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(content)


def _link(folder: Path, name: Path, target: str) -> None:
    """Puts a link in a folder that lasts, where an earlier command may have left one of its own."""
    place = folder / name
    if Path(os.path.realpath(place.parent)).is_relative_to(os.path.realpath(folder)):
        with suppress(OSError):
            place.parent.mkdir(parents=True, exist_ok=True)
            place.symlink_to(target)
