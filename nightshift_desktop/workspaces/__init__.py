"""Where work is done. A workspace owns its folder's lock, and every snapshot write."""
