"""Lengths of time and coverage as a person would say them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from nightshift_desktop.text.language import joined, tr

if TYPE_CHECKING:
    from nightshift_desktop.api_types import CoverageView


def spelled_duration(seconds: float) -> str:
    """Such as "4 hours" or "1 minute 30 seconds": the largest unit, and the next unless it is zero."""
    units = [
        (86_400, tr("1 day"), tr("{count} days")),
        (3600, tr("1 hour"), tr("{count} hours")),
        (60, tr("1 minute"), tr("{count} minutes")),
        (1, tr("1 second"), tr("{count} seconds")),
    ]
    left = max(0, round(seconds))
    fitting = [unit for unit in units if unit[0] <= left]
    parts = []
    for size, one, several in fitting[:2]:
        count, left = divmod(left, size)
        if count:
            parts.append(one if count == 1 else several.format(count=count))
    return joined(*parts) or tr("{count} seconds").format(count=0)


def spelled_coverage(coverage: CoverageView) -> str:
    """Whether every check could be run. Whether they passed is another matter."""
    if not coverage["missing"]:
        return tr("No check was skipped")
    message = tr("{ran} of {total} checks could be run; missing: {missing}")
    return message.format(
        ran=coverage["ran"], total=coverage["total"], missing=", ".join(coverage["missing"])
    )
