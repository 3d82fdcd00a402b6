"""The contract outside the queue: `preflight`, `check` and `step` in a folder."""
