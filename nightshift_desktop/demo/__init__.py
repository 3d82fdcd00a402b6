"""A short night with a scripted model."""
