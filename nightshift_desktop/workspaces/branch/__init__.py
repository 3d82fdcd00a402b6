"""The parts of a task's private copy: making it, checking it, and delivering its work."""
