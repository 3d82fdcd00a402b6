"""A task's changes, read as in a pull request. Only the lines in sight are coloured and painted."""
