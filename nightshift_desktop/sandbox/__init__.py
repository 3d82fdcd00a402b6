"""The sandbox around every agent, and around whatever runs on an agent's unaccepted work."""
