"""The settings page, and the API key."""
