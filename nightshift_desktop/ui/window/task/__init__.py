"""A task's page: view.py lists its sections, and each has a file."""
