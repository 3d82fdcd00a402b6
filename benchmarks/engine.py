"""The commands' start-up, the boundary, and how the engine grows with its queue, ledger and output."""

import asyncio
import sqlite3
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing

from benchmarks.scratch import LINEAR, growth, medians, memory_of, milliseconds, scratch_app
from benchmarks.table import Row, show
from nightshift_desktop.api.server import running
from nightshift_desktop.engine.service import Service
from nightshift_desktop.store.message import PendingMessage
from nightshift_desktop.store.tables import Task
from tests.support.app import NIGHTSHIFT, App


def run(*command: str, app: App) -> None:
    subprocess.run(command, cwd=app.folder, check=True, capture_output=True)


def commands() -> Iterator[Row]:
    with scratch_app() as (app, config):
        config.peak()
        app.start()
        bare, status, add = medians(
            30,
            lambda: run(sys.executable, "-c", "import click, http.client, json", app=app),
            lambda: run(*NIGHTSHIFT, "status", app=app),
            lambda: run(*NIGHTSHIFT, "add", "a task", app=app),
        )
    yield Row("`status`, with the app running", status, bare, "ms", target=1.5)
    yield Row("`add`, with the app running", add, bare, "ms", target=1.5)


def boundary() -> Iterator[Row]:
    with scratch_app() as (app, config):
        config.set("queue.quiet_s", 300)
        app.start()
        delays = []
        for _ in range(5):
            ends_at = config.peak(ends_in_s=3)
            task = app.run("date +%s.%N", agent="shell")
            delays.append((task["startedAt"] - ends_at * 1000, (float(task["answer"]) - ends_at) * 1000))
    yield Row(
        "Boundary until the task is running, worst of 5",
        max(one[0] for one in delays),
        None,
        "ms",
        limit=1000,
    )
    yield Row(
        "Boundary until a shell task's command runs", max(one[1] for one in delays), None, "ms", limit=1000
    )


def queue_of(size: int) -> tuple[float, float]:
    with scratch_app() as (app, config):
        config.peak()
        app.start()
        adding = milliseconds(lambda: [app.add(f"task {number}") for number in range(size)])
        app.stop()
        app.start()
        return adding, medians(9, lambda: app.get("state"))[0]


def longest_stall() -> Iterator[Row]:
    """Of the engine's loop, while it passes over a long queue and answers `/state`."""

    async def measure(app: App) -> float:
        async with running(app.home) as service:
            asking = asyncio.create_task(ask_often(service))
            longest = 0.0
            while not asking.done():
                began = time.perf_counter()
                await asyncio.sleep(0.001)
                longest = max(longest, time.perf_counter() - began)
            await asking
        return longest * 1000

    async def ask_often(service: Service) -> None:
        for _ in range(5):
            await service.resume()
            state = await service.state()
            assert {task["reasonCode"] for task in state["queue"]} == {"folder_kept"}

    with scratch_app() as (app, _):
        fill_queue(app, failed=1000, waiting=2000)
        stall = asyncio.run(measure(app))
    yield Row("The loop's longest stall, with 2,000 waiting and 1,000 failed", stall, None, "ms", limit=100)


def fill_queue(app: App, failed: int, waiting: int) -> None:
    """Each failed task keeps a folder of its own, and each waiting task wants one of those."""
    service = Service(app.home)
    common = {"prompt": "true", "agent": "shell", "provider": "deepseek", "model": ""}
    with service._parts.database.writing() as session:
        for number in range(failed + waiting):
            has_failed = number < failed
            task = Task(
                id=f"a{number:07x}", created_at=time.time(), position=number, currency="CNY", **common
            )
            task.message = PendingMessage("true")
            task.folder = str(app.folder / str(number % failed))
            task.status = "failed" if has_failed else "queued"
            task.keeps_folder = has_failed
            session.add(task)
    service.close()


def ledger_of(size: int) -> tuple[float, float, float]:
    with scratch_app() as (app, _):
        app.start()
        ids = [app.run("true", agent="shell")["id"] for _ in range(3)]
        app.stop()
        rows = ((ids[number % 3], time.time() - 86_400) for number in range(size))
        with closing(sqlite3.connect(app.home.database)) as database, database:
            database.executemany(
                """INSERT INTO request SELECT NULL, ?1, 'deepseek', 'deepseek-flash', 'CNY', 1, 1, ?2, ?2,
                (SELECT coalesce(max(id), 0) + 1 FROM batch),
                200, 10000, 90000, 0, 2000, 19800000000, 19800000000, 0, NULL, NULL""",
                rows,
            )
        reporting = milliseconds(lambda: asyncio.run(Service(app.home).reports.report()))
        assert app.start().get("report")["requests"] == size
        status = medians(30, lambda: run(*NIGHTSHIFT, "status", app=app))[0]
        return reporting, status, memory_of(app)


def output_of(megabytes: int) -> tuple[float, float]:
    with scratch_app() as (app, _):
        app.start().run("true", agent="shell")
        task = app.run(f"yes a line of output | head -c {megabytes}000000", agent="shell")
        showing = medians(9, lambda: run(*NIGHTSHIFT, "show", task["id"], app=app))[0]
        return showing, memory_of(app)


def rows() -> Iterator[Row]:
    yield from commands()
    yield from boundary()
    yield from longest_stall()
    columns = [("adding them", "ms", LINEAR), ("`/state`", "ms", LINEAR)]
    yield from growth(queue_of, 100, "1,000 queued tasks against 100", columns)
    columns = [("a report of them all", "ms", LINEAR), ("`status`", "ms", 1.25), ("memory", "MiB", 1.25)]
    yield from growth(ledger_of, 100_000, "1,000,000 ledger rows against 100,000", columns)
    columns = [("`show`", "ms", 1.25), ("memory", "MiB", 1.25)]
    yield from growth(output_of, 10, "100 MB of output against 10", columns)


if __name__ == "__main__":
    raise SystemExit(not show(rows()))
