"""What only Windows needs. Import these modules under `if sys.platform == "win32"`."""
