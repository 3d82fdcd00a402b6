"""The commands' start-up, how soon a task starts off-peak, and the engine with a long queue."""

import asyncio
import subprocess
import sys
import time
from collections.abc import Iterator

from benchmarks.scratch import medians, run_nightshift, scratch_app
from benchmarks.table import Row, show
from nightshift_desktop.api.server import running
from nightshift_desktop.engine.service import Service
from nightshift_desktop.store.message import PendingMessage
from nightshift_desktop.store.tables import Task
from tests.support.app import App


def commands() -> Iterator[Row]:
    with scratch_app() as (app, config):
        config.peak()
        app.start()
        bare, status, add = medians(
            30,
            lambda: subprocess.run([sys.executable, "-c", "import click, http.client, json"], check=True),
            lambda: run_nightshift(app, "status"),
            lambda: run_nightshift(app, "add", "a task"),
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
            delays.append((float(task["answer"]) - ends_at) * 1000)
    yield Row("End of peak until a command runs, worst of 5", max(delays), None, "ms", limit=1000)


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


def rows() -> Iterator[Row]:
    yield from commands()
    yield from boundary()
    yield from longest_stall()


if __name__ == "__main__":
    raise SystemExit(not show(rows()))
