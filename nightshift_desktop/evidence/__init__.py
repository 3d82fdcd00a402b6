"""What shows that a change works: the runs that prove it, its level, and the findings behind that."""
