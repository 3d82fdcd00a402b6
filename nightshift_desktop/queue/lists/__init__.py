"""Splits a list of chores into tasks."""
