"""How a check's result compares with the one before the agent began."""

from nightshift_desktop.api_types import CheckView
from nightshift_desktop.text.language import tr


def before_in_words(check: CheckView) -> str:
    """Empty if there is nothing to tell."""
    comparisons = {
        ("failed", "passed"): tr("was failing, now passes"),
        ("failed", "failed"): tr("was already failing"),
        ("passed", "failed"): tr("passed before"),
    }
    return comparisons.get((check.get("before") or "", check["result"]), "")
