"""Keeps a base's finished branches in one stack: updates those that clash, and keeps what they were."""
