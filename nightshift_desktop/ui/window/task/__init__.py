"""One task in full, and what can be done to it."""
