"""How many runs of the checks it takes the joint check to find one culprit among many branches."""

import asyncio
from collections.abc import Iterator

from benchmarks.scratch import scratch_app
from benchmarks.table import Row, show
from tests.support.branch_bench import BranchBench
from tests.support.repositories import new_repository

BRANCHES = 32


def rows() -> Iterator[Row]:
    with scratch_app() as (app, config):
        folder = new_repository(app.folder, {"README": ""})
        runs = folder.parent / "runs"
        # The sandbox changes no count, and would keep the check from writing it down.
        config.set("sandbox.enabled", False)
        bench = BranchBench(app.home, folder)
        check = f"echo >> '{runs}'; test ! -f 1 -o ! -f 23"
        tasks = [bench.run(f"Task {number}", {str(number): ""}, check=[check]) for number in range(BRANCHES)]
        runs.write_text("")
        (view,) = asyncio.run(bench.service.branches.together(wait=True))
        bench.service.close()
        assert view["breaks"] == tasks[23]
        count = len(runs.read_text())
    yield Row(
        f"Runs of the checks to find one culprit among {BRANCHES} branches", count, unit="runs", limit=8
    )


if __name__ == "__main__":
    raise SystemExit(not show(rows()))
