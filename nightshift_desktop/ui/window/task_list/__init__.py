"""The list of tasks, on Queue and in Morning."""
