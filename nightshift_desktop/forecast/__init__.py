"""Tonight's forecast: what will run, when, for how much, and what would stop it."""
