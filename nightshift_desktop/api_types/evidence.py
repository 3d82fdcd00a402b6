"""What shows that a task's change works."""

from typing import NotRequired, TypedDict


class EvidenceFindingView(TypedDict):
    """One reason for a level, or something else in the change that is worth knowing."""

    kind: str
    detail: str
    paths: list[str]
    output: NotRequired[str]
    """Of the check that the finding is about. Lists of tasks leave it out."""


class EvidenceView(TypedDict):
    """`level` is proven, passed or doubtful. The findings that decide it come first."""

    level: str
    findings: list[EvidenceFindingView]
