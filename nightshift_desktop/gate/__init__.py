"""The loopback relay that meters and holds model requests."""
