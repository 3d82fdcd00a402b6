"""How a night grows with its branches, routines and chains, and what it leaves behind."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from benchmarks.scratch import LINEAR, growth, medians, memory_of, milliseconds, scratch_app
from benchmarks.table import Row, show
from tests.support.app import App
from tests.support.config import Config
from tests.support.repositories import new_repository

FLAT = 1.25


@contextmanager
def app_at_peak() -> Iterator[tuple[App, Config]]:
    with scratch_app() as (app, config):
        new_repository(app.folder, {"README.md": "A project\n"})
        config.set("queue.max_parallel", 2)
        config.peak()
        yield app.start(), config


def add_chore(app: App, number: int, **options: object) -> str:
    return app.add(f"echo > file-{number}", agent="shell", delivery="branch", check=["true"], **options)


def run_queue(app: App, config: Config) -> None:
    config.off_peak()
    # Asking the database costs the app nothing, however long its queue.
    while app.rows("SELECT id FROM task WHERE ended_at IS NULL LIMIT 1"):
        time.sleep(0.05)
    assert app.rows("SELECT DISTINCT status FROM task") == [{"status": "done"}]


def accept(app: App, expected: int, **which: object) -> None:
    decisions = app.post("accept", **which)
    assert [one["ok"] for one in decisions] == [True] * expected


def branches_of(size: int) -> tuple[float, ...]:
    with app_at_peak() as (app, config):
        for number in range(size):
            add_chore(app, number)
        running = milliseconds(partial(run_queue, app, config))
        while app.post("together")[0]["verdict"] is None:
            time.sleep(0.5)
        [listing] = medians(9, lambda: app.get("morning"))
        accepting = milliseconds(partial(accept, app, size, all=True, cwd=str(app.folder)))
        return running, listing, accepting, memory_of(app)


def routines_of(size: int) -> tuple[float, ...]:
    with app_at_peak() as (app, config):
        adding = milliseconds(lambda: [add_chore(app, number, every="night") for number in range(size)])
        listing, forecasting = medians(9, lambda: app.get("routines"), lambda: app.get("tonight"))
        running = milliseconds(partial(run_queue, app, config))
        return adding, listing, forecasting, running, memory_of(app)


def chain_of(size: int) -> tuple[float, ...]:
    with app_at_peak() as (app, config):
        chain: list[str] = []

        def add_all() -> None:
            for number in range(size):
                chain.append(add_chore(app, number, after=chain[-1:]))

        adding = milliseconds(add_all)
        [listing] = medians(9, lambda: app.get("state"))
        running = milliseconds(partial(run_queue, app, config))
        accepting = milliseconds(partial(accept, app, size, taskId=chain[-1]))
        return adding, listing, running, accepting, memory_of(app)


def copies_left() -> Row:
    with app_at_peak() as (app, config):
        for number in range(10):
            add_chore(app, number)
        run_queue(app, config)
        accept(app, 10, all=True, cwd=str(app.folder))
        left = list(app.home.copies.iterdir())
    return Row("Copies on disk once ten branches are accepted", len(left), unit="copies", limit=0)


def memory_over_many_tasks() -> Row:
    """Ten at a time, and every second ten on branches, each batch reviewed before the next."""
    with app_at_peak() as (app, config):
        sizes = []
        for batch in range(110):
            delivery = "branch" if batch % 2 else "in-place"
            commands = [f"echo {batch} > {delivery}-{number}" for number in range(10)]
            ids = [app.add(command, agent="shell", delivery=delivery) for command in commands]
            run_queue(app, config)
            accept(app, 10, taskIds=ids)
            sizes.append(memory_of(app))
    return Row("Memory after 1,000 more tasks, against after 100", sizes[-1], sizes[9], "MiB", target=1.5)


def rows() -> Iterator[Row]:
    def times(*names: str) -> list[tuple[str, str, float]]:
        return [*((name, "ms", LINEAR) for name in names), ("memory", "MiB", FLAT)]

    columns = times("running them", "`/morning`", "`accept --all`")
    yield from growth(branches_of, 10, "100 unreviewed branches against 10", columns)
    columns = times("adding them", "`/routines`", "`/tonight`", "running them")
    yield from growth(routines_of, 20, "200 routines against 20", columns)
    columns = times("adding it", "`/state`", "running it", "accepting its last task")
    yield from growth(chain_of, 10, "A chain of 100 against 10", columns)
    yield copies_left()
    yield memory_over_many_tasks()


if __name__ == "__main__":
    raise SystemExit(not show(rows()))
