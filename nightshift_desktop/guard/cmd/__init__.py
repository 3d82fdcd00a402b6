"""Follows Windows' cmd as it would run, and collects its effects. Nothing is run."""
