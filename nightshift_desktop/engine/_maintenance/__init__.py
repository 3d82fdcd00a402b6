"""The instance lock, recovery after a crash, pruning, and keeping the computer awake."""
