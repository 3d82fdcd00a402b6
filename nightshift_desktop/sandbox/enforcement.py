"""What this computer can enforce, and whether the user has agreed to run without the rest."""

import sys
from dataclasses import dataclass
from enum import StrEnum

from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.sandbox import seatbelt
from nightshift_desktop.sandbox.bubblewrap import Bubblewrap, find_bubblewrap
from nightshift_desktop.settings.model import Settings
from nightshift_desktop.settings.sandbox import SandboxSettings
from nightshift_desktop.system.environment import child_environment
from nightshift_desktop.text.language import tr

BUBBLEWRAP = "bubblewrap"
SEATBELT = "Seatbelt"


class Protection(StrEnum):
    """A part of the policy. Variables are not among them, since any system can withhold those."""

    WRITING = "writing"
    READING = "reading"
    NETWORK = "network"
    LOOPBACK = "loopback"

    def risk(self) -> str:
        """What a task can do without it."""
        return {
            Protection.WRITING: tr("A task can change files outside its folder."),
            Protection.READING: tr("A task can read all your files."),
            Protection.NETWORK: tr("A task can reach any host."),
            Protection.LOOPBACK: tr("A task can reach the services on this computer."),
        }[self]


class NoSandbox(NightshiftError):
    """A protection is missing, and the user has not agreed to run without it."""


@dataclass(frozen=True)
class Enforcement:
    """The sandbox that this computer has."""

    kind: str | None = None
    missing: tuple[Protection, ...] = tuple(Protection)
    problem: str = ""
    """Why something is missing, and how to mend that."""
    bubblewrap: Bubblewrap | None = None

    def unagreed(self, settings: SandboxSettings) -> list[Protection]:
        return [one for one in self.missing if one not in settings.agreed]

    def require_agreement(self, settings: SandboxSettings) -> None:
        """Raises NoSandbox if a protection is missing and the user has not agreed to run without it."""
        if unagreed := self.unagreed(settings):
            risks = " ".join(one.risk() for one in unagreed)
            remedy = tr("To run tasks anyway, agree in Settings or with `nightshift sandbox agree`.")
            raise NoSandbox(f"{self.problem} {risks}", remedy)


_proven: dict[str, Enforcement] = {}


def find_enforcement(afresh: bool = False) -> Enforcement:
    """Proves the sandbox by running a command in it. Only a success is remembered. Blocks."""
    search_path = child_environment()["PATH"]
    if afresh:
        _proven.clear()
    if search_path not in _proven:
        try:
            _proven[search_path] = _prove(search_path)
        except NightshiftError as error:
            return Enforcement(problem=str(error))
    return _proven[search_path]


def _prove(search_path: str) -> Enforcement:
    if sys.platform == "linux":
        return Enforcement(BUBBLEWRAP, missing=(), bubblewrap=find_bubblewrap(search_path))
    if sys.platform == "darwin":
        seatbelt.prove()
        return Enforcement(
            SEATBELT, (Protection.LOOPBACK,), tr("macOS cannot give a task a private network.")
        )
    raise NightshiftError(
        tr("Nightshift has no sandbox on Windows. Only dsh and Codex limit what their own commands write.")
    )


def is_switched_on(settings: Settings, agent: str) -> bool:
    return settings.sandbox.enabled and (agent not in settings.agents or settings.agents[agent].sandbox)


def required_for(settings: Settings, agent: str) -> Enforcement | None:
    """What an agent's task would run in, or None if that is switched off. Raises NoSandbox. Blocks."""
    if not is_switched_on(settings, agent):
        return None
    enforcement = find_enforcement()
    enforcement.require_agreement(settings.sandbox)
    return enforcement
