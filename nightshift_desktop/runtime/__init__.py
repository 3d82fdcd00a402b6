"""What every part of the engine may use: threads, events, problems and background jobs."""
