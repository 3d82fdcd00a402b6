"""The service, the wiring, the scheduler and recovery."""
