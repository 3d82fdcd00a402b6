"""Reading, translating and showing text."""
