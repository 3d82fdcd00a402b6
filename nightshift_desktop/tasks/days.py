"""The user's own days."""

from datetime import datetime, timedelta


def midnight(now: float, days_ahead: int = 0) -> float:
    """The start of today, or of a later day, in the user's time zone."""
    day = datetime.fromtimestamp(now).replace(hour=0, minute=0, second=0, microsecond=0)  # noqa: DTZ006
    return (day + timedelta(days=days_ahead)).timestamp()
