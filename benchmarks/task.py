"""A task of 20 commands, beside the same agent with no queue, gate, guard or snapshots."""

import json
import time
from collections.abc import Iterator
from functools import partial
from statistics import median

from benchmarks.plain_dsh import run_dsh
from benchmarks.scratch import run_nightshift, scratch_app, seconds
from benchmarks.table import Row, show
from nightshift_desktop.demo.provider import ScriptedProvider
from tests.support.app import App
from tests.support.config import KEY

COMMANDS = 20
ROUNDS = 7
SCRIPT = "\n".join([*(f"@bash echo {number} >> steps" for number in range(COMMANDS)), "@say Done."])


def rows() -> Iterator[Row]:
    with ScriptedProvider(KEY) as provider, scratch_app(provider.url) as (app, _):
        app.start()
        alone = partial(run_dsh, app.home, app.folder, provider.url, SCRIPT)
        timings = [(_queued(app), seconds(alone)) for _ in range(ROUNDS + 1)][1:]
        ran = (app.folder / "steps").read_text().split()
        assert len(ran) == 2 * COMMANDS * (ROUNDS + 1)
    queued, direct = map(median, zip(*timings, strict=True))
    yield Row("A task of 20 commands, from `add` to done", queued, direct, target=1.1)


def _queued(app: App) -> float:
    began = time.time()
    task_id = json.loads(run_nightshift(app, "add", SCRIPT, "--json"))["id"]
    # Asking seldom leaves both cores to the task. Its own record has the moment at which it ended.
    while (task := app.task(task_id))["endedAt"] is None:
        time.sleep(0.5)
    assert task["status"] == "done", task["reason"]
    time.sleep(0.5)
    return task["endedAt"] / 1000 - began


if __name__ == "__main__":
    raise SystemExit(not show(rows()))
