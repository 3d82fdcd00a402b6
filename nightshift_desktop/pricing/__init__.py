"""Tariffs and cost. No I/O; time is an argument."""
