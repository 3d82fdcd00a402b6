"""Model providers: presets, keys, connections, the ledger, refusals and outages."""
