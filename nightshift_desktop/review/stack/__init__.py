"""Updates conflicting branches so that all can be merged in order, and keeps their earlier versions."""
