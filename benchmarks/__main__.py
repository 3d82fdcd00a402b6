"""`python -m benchmarks PROJECT CHECK` prints every row beside its baseline. It exits with 1 on a miss."""

from itertools import chain

from benchmarks import branches, checker, engine, gate, night, sandbox, snapshots, task, tray, window
from benchmarks.table import show

given = night.parser().parse_args()
night_rows = night.rows(given.project, given.check, not given.only_ten)
other_parts = (task, sandbox, gate, tray, engine, snapshots, branches, checker, window)

raise SystemExit(not show(chain(night_rows, *(part.rows() for part in other_parts))))
