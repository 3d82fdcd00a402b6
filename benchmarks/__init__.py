"""Each module has `rows()` and runs with `python -m benchmarks.NAME`."""
