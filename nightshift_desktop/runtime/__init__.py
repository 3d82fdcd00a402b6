"""What every part of the engine may use: threads, settings, problems and background chores."""
