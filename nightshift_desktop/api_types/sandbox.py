"""The sandbox: what this computer enforces, and what the user has opened."""

from typing import TypedDict


class MissingProtection(TypedDict):
    """A part of the sandbox that this computer lacks: writing, reading, network or loopback."""

    protection: str
    risk: str
    agreed: bool


class OpeningsView(TypedDict):
    """What is open beyond the defaults, in one project or, if `project` is None, in all."""

    project: str | None
    hosts: list[str]
    ports: list[int]
    read: list[str]
    write: list[str]


class SandboxView(TypedDict):
    """`kind` is None if there is no sandbox. `problem` says why something is missing, with the remedy."""

    enabled: bool
    kind: str | None
    problem: str
    missing: list[MissingProtection]
    needsAgreement: bool
    opened: list[OpeningsView]
