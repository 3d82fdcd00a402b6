"""Runs checks on a commit."""
