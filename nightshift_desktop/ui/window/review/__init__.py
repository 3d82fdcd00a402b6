"""The parts of a task's page, and the inbox that leads to it."""
