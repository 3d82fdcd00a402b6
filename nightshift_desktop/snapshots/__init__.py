"""Snapshots of working folders."""
