"""Lengths of time as a person would say them."""

from nightshift_desktop.text.language import joined, tr


def spelled_duration(seconds: float) -> str:
    """Spells out a duration, such as "1 minute 30 seconds".

    The largest unit, and the next unless it is zero.
    """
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
