"""A task's state, its lifecycle, the rules for when it may start, and the store that changes it."""
