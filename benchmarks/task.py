"""A task of 20 commands, beside the same agent with no queue, gate, guard or snapshots."""

import json
import os
import subprocess
import time
from collections.abc import Iterator
from itertools import count
from statistics import median
from typing import Any

from benchmarks.scratch import scratch_app
from benchmarks.table import Row, show
from nightshift_desktop.agents.acp.session import Program
from nightshift_desktop.agents.dsh import Dsh
from nightshift_desktop.agents.interface import Launch
from nightshift_desktop.demo.provider import ScriptedProvider
from nightshift_desktop.settings.model import AgentSettings
from tests.support.app import App, cli
from tests.support.config import KEY

COMMANDS = 20
ROUNDS = 9
SCRIPT = "\n".join([*(f"@bash echo {number} >> steps" for number in range(COMMANDS)), "@say Done."])


def rows() -> Iterator[Row]:
    with ScriptedProvider(KEY) as provider, scratch_app(provider.url) as (app, _):
        app.start()
        program = _dsh_without_nightshift(app, provider.url)
        timings = [(_queued(app), _direct(app, program)) for _ in range(ROUNDS + 1)][1:]
        ran = (app.folder / "steps").read_text().split()
        assert len(ran) == 2 * COMMANDS * (ROUNDS + 1)
    queued, direct = map(median, zip(*timings, strict=True))
    yield Row("A task of 20 commands, from `add` to done", queued, direct, target=1.08)


def _queued(app: App) -> float:
    began = time.time()
    task_id = json.loads(cli("add", SCRIPT, "--json", cwd=app.folder).stdout)["id"]
    # Asking seldom leaves both cores to the task. Its own record has the moment at which it ended.
    while (task := app.task(task_id))["endedAt"] is None:
        time.sleep(0.5)
    assert task["status"] == "done", task["reason"]
    time.sleep(0.5)
    return task["endedAt"] / 1000 - began


def _dsh_without_nightshift(app: App, provider_url: str) -> Program:
    """With the same plugins switched off, and in its own sandbox."""
    scratch = app.home.root / "direct"
    scratch.mkdir()
    launch = Launch(
        folder=app.folder,
        scratch=scratch,
        log=scratch / "log",
        mark="",
        environment=os.environ | {"DSH_PERMISSION_MODE": "workspace-write"},
        model="deepseek-flash",
        gate_urls={"anthropic": f"{provider_url}/anthropic"},
        token=KEY,
    )
    return Dsh("dsh", AgentSettings(), app.home).program(launch)


def _direct(app: App, program: Program) -> float:
    began = time.time()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(program.command, cwd=app.folder, env=program.environment, **pipes) as dsh:
        ids = count()

        def call(method: str, **params: object) -> Any:
            request = {"jsonrpc": "2.0", "id": next(ids), "method": method, "params": params}
            dsh.stdin.write(json.dumps(request).encode() + b"\n")
            dsh.stdin.flush()
            return next(one for one in map(json.loads, dsh.stdout) if "method" not in one)["result"]

        call("initialize", protocolVersion=1, clientCapabilities={})
        session = call("session/new", cwd=str(app.folder), mcpServers=[])["sessionId"]
        call("session/prompt", sessionId=session, prompt=[{"type": "text", "text": SCRIPT}])
        call("session/close", sessionId=session)
        dsh.terminate()
    return time.time() - began


if __name__ == "__main__":
    raise SystemExit(not show(rows()))
