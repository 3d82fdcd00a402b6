"""Orders that are queued again every night or every week."""
