"""Any script or batch job. The prompt is its command line, and its exit code decides."""

import asyncio
import subprocess
from functools import partial

from nightshift_desktop.agents.client_variables import through_gate
from nightshift_desktop.agents.interface import Agent, Launch, Supervisor, TurnEnd
from nightshift_desktop.system.process_marks import MARK
from nightshift_desktop.system.processes import Confined, Process, start_shell, unconfined
from nightshift_desktop.text.plain import tail_of

ANSWER_BYTES = 4000


class Shell(Agent):
    converses = False

    def session(self, launch: Launch, supervisor: Supervisor) -> "ShellSession":
        # Python holds back its output when that is not a terminal, which would leave nothing to follow.
        environment = {"PYTHONUNBUFFERED": "1", **launch.environment, **self.settings.env, MARK: launch.mark}
        routed = through_gate(environment, launch.gate_urls, launch.token, launch.provider, launch.model)
        return ShellSession(launch, routed)


class ShellSession:
    """Runs a shell task's command as its one turn."""

    def __init__(self, launch: Launch, environment: dict[str, str]) -> None:
        self._launch = launch
        self._environment = environment
        self._output_starts_at = 0
        self._process: Process | None = None

    async def open(self) -> None:
        return None

    async def turn(self, message: str) -> TurnEnd:
        launch = self._launch
        if launch.steps:
            launch.steps.begin(launch.mark, "command", message)
        confine = launch.sandbox.confine if launch.sandbox else unconfined
        self._process = await Process.start(
            partial(self._start, message), launch.folder, self._environment, confine
        )
        exit_code = await self._process.wait()
        output = await asyncio.to_thread(tail_of, launch.log, ANSWER_BYTES, self._output_starts_at)
        if launch.steps:
            launch.steps.end(launch.mark, exit_code != 0, exit_code, output)
        return TurnEnd("end_turn", output, exit_code=exit_code)

    async def interrupt(self) -> None:
        await self.close()

    async def close(self) -> None:
        if self._process is not None:
            await self._process.end()

    def _start(self, command: str, confined: Confined) -> subprocess.Popen[bytes]:
        # The output goes straight to the file, so its size costs Nightshift nothing.
        with self._launch.log.open("ab") as log:
            self._output_starts_at = log.tell()
            return start_shell(command, self._launch.folder, confined.environment, log, confined.prefix)
