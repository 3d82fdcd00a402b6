"""Nightshift runs agent tasks when the model is cheap."""

__version__ = "0.1.0"
