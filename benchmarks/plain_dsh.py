"""Runs dsh with no queue, gate, guard or snapshots, as the baseline for a task."""

import json
import os
import subprocess
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from nightshift_desktop.agents.dsh import Dsh
from nightshift_desktop.agents.interface import Launch
from nightshift_desktop.home import Home
from nightshift_desktop.settings.model import AgentSettings
from tests.support.config import KEY


def run_dsh(home: Home, folder: Path, provider_url: str, prompt: str) -> None:
    """It has the same plugins switched off as in a task, and runs in its own sandbox."""
    with TemporaryDirectory() as scratch:
        launch = Launch(
            folder=folder,
            scratch=Path(scratch),
            log=Path(scratch, "log"),
            mark="",
            environment=os.environ | {"DSH_PERMISSION_MODE": "workspace-write"},
            model="deepseek-flash",
            gate_urls={"anthropic": f"{provider_url}/anthropic"},
            token=KEY,
        )
        program = Dsh("dsh", AgentSettings(), home).program(launch)
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(program.command, cwd=folder, env=program.environment, **pipes) as dsh:
            _converse(dsh, folder, prompt)
            dsh.terminate()


def _converse(dsh: subprocess.Popen[bytes], folder: Path, prompt: str) -> None:
    ids = count()

    def call(method: str, **params: object) -> Any:
        request = {"jsonrpc": "2.0", "id": next(ids), "method": method, "params": params}
        dsh.stdin.write(json.dumps(request).encode() + b"\n")
        dsh.stdin.flush()
        return next(one for one in map(json.loads, dsh.stdout) if "method" not in one)["result"]

    call("initialize", protocolVersion=1, clientCapabilities={})
    session = call("session/new", cwd=str(folder), mcpServers=[])["sessionId"]
    call("session/prompt", sessionId=session, prompt=[{"type": "text", "text": prompt}])
    call("session/close", sessionId=session)
