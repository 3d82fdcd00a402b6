import asyncio
import os
import secrets
import sys
import threading
from contextlib import suppress

import psutil
import pytest

from nightshift_desktop.contract.commands import Runner
from nightshift_desktop.system.process_marks import MARK, end_marked
from nightshift_desktop.system.processes import PipedProcess, Process, start_shell
from tests.support.waiting import eventually

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="about Linux's resource limits")

# As redis does: no parent, no session, no environment and no open file in common with the task.
DAEMON = (
    "(env -i setsid sh -c 'echo $$ > pid; exec sleep 60' >/dev/null 2>&1 &); until [ -s pid ]; do :; done"
)


def is_running(pid):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    return False


@linux_only
def test_a_daemon_ends_with_the_check_that_started_it(folder):
    ran = asyncio.run(Runner(folder, os.environ).run(DAEMON, 30))
    assert ran.exit_code == 0
    assert not is_running(int((folder / "pid").read_text()))


@linux_only
def test_a_daemon_is_found_by_its_mark_alone_and_by_no_other(folder):
    attempt = secrets.token_hex(8)
    with (folder / "output").open("wb") as output:
        start_shell(DAEMON, folder, {**os.environ, MARK: f"{attempt}.one"}, output).wait()
    daemon = int((folder / "pid").read_text())

    end_marked(secrets.token_hex(8))
    end_marked(f"{attempt}.two")
    assert is_running(daemon)
    end_marked(attempt)
    assert not is_running(daemon)


def test_a_slow_start_leaves_the_loop_free_and_if_cancelled_leaves_no_process(folder):
    mark = secrets.token_hex(8)
    disk_answers = threading.Event()
    started = []

    def start(confined):
        assert disk_answers.wait(30)
        with (folder / "output").open("wb") as output:
            command = f'"{sys.executable}" -c "import time; time.sleep(60)"'
            started.append(start_shell(command, folder, {**os.environ, MARK: mark}, output))
        return started[0]

    async def cancel_meanwhile():
        starting = asyncio.create_task(Process.start(start, folder, {MARK: mark}))
        await asyncio.sleep(0)
        starting.cancel()
        disk_answers.set()
        await asyncio.wait([starting])

    asyncio.run(cancel_meanwhile())
    eventually(lambda: not is_running(started[0].pid))


@linux_only
def test_a_process_whose_threads_outlive_its_first_leaves_no_zombie(folder):
    # Node ends in this order. Giving back the memory keeps the last thread busy for a moment.
    program = (
        "import threading, time;"
        "ballast = b'x' * 2**29;"
        "[threading.Thread(target=time.sleep, args=[60]).start() for _ in range(20)];"
        "import os; print(os.getpid(), flush=True); time.sleep(60)"
    )

    async def start_and_end():
        environment = {**os.environ, MARK: secrets.token_hex(8)}
        piped = await PipedProcess.start([sys.executable, "-c", program], folder, environment, folder / "err")
        pid = int(await piped.stdout.readline())
        await piped.end()
        return psutil.pid_exists(pid)

    assert not asyncio.run(start_and_end())
