"""The service, the scheduler and the run of a task."""
