"""What is known of a project's folder."""

from typing import TypedDict


class ProjectChoices(TypedDict):
    """The options that the composer keeps for a folder, under their names in an order."""

    check: list[str]
    maxCost: float | None
    agent: str | None
    delivery: str | None


class TrustView(TypedDict):
    """What a project's nightshift.toml needs consent for. Each term is a line like `key = value`."""

    project: str
    file: str | None
    trusted: bool
    runs: list[str]
    loosens: list[str]
    waiting: list[str]
    """Those of `runs` and `loosens` that have no consent."""


class ProjectView(TypedDict):
    """What is known of a folder before a task is written for it."""

    folder: str
    remembered: ProjectChoices
    suggestedChecks: list[str]
    hasContract: bool
    contractFile: str | None
    """The nightshift.toml that applies, which may be in a folder above."""
    contractChecks: list[str]
    contractBudget: float | None
    contractWarnings: list[str]
    trust: TrustView
    canBranch: bool
    bases: list[str]
    """The local branches, and then the remote ones."""
    notes: list[str]
    delivery: str
    defaultDelivery: dict[str, str]
    """Where a task works if nothing is chosen, for an "agent" and for the "shell"."""


class NotesView(TypedDict):
    """A project's standing notes, oldest first. They are numbered from 1."""

    project: str
    notes: list[str]


class GuidanceView(TypedDict):
    """One thing that an agent was given or, with a `problem`, could not be."""

    kind: str
    """One of "note", "instructions", "skill" and "server"."""
    name: str
    """For a note, its text."""
    problem: str | None
