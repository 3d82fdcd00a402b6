"""`python -m benchmarks` prints every row beside its baseline, and exits with 1 if a target is missed."""

from itertools import chain

from benchmarks import branches, checker, engine, gate, guard, night, sandbox, snapshots, task, tray, window
from benchmarks.table import show

PARTS = (task, sandbox, gate, tray, engine, snapshots, branches, checker, night, guard, window)

raise SystemExit(not show(chain.from_iterable(part.rows() for part in PARTS)))
