"""The queue page: the composer and the list of tasks."""
