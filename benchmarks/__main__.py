"""`python -m benchmarks` prints every row beside its baseline, and exits with 1 if a target is missed."""

from itertools import chain

from benchmarks import branches, engine, gate, guard, snapshots, tray, window
from benchmarks.table import show

raise SystemExit(
    not show(
        chain.from_iterable(part.rows() for part in (gate, tray, engine, snapshots, branches, guard, window))
    )
)
