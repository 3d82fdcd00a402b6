"""Judges each tool call before it runs. It prevents accidents, and tells the agent why. See docs/guard.md."""

from nightshift_desktop.guard.actions import Action, action_of
from nightshift_desktop.guard.judge import Guard
from nightshift_desktop.guard.verdict import Level, Verdict

__all__ = ["Action", "Guard", "Level", "Verdict", "action_of"]
