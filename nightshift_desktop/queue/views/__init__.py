"""Turns what is stored into the service's results. Nothing here writes."""
