"""Copies of a repository, apart from the user's checkout, with the ignored files that they need."""
