"""Task states, outcomes and backoff. No I/O; time is an argument."""
