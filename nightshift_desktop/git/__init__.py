"""Runs git: repositories, commits, diffs and merges.

Everything here blocks, and knows nothing of tasks or the database.
"""
