"""Undo in a git repository, part by part, from the files that snapshots hold. Needs no git program."""
