"""A task may end its own processes and no others. The verdicts are about real ones, which the test starts."""

import os
import secrets
import subprocess
import sys
from dataclasses import dataclass

import psutil
import pytest

from nightshift_desktop.contract.terms import Contract
from nightshift_desktop.guard import Action, Guard
from nightshift_desktop.store.database import Database
from nightshift_desktop.store.tables import Attempt
from nightshift_desktop.system.process_marks import MARK
from nightshift_desktop.workspaces.guarded_run import Run

SERVER = """
import os, socket, sys
listener = socket.create_server(("127.0.0.1", 0))
print(os.getpid(), listener.getsockname()[1], flush=True)
sys.stdin.read()
"""
AGENT = (
    "import os, subprocess, sys; subprocess.call([sys.executable, '-c', *os.environ['SERVER'].split('|')])"
)
FORMS = [
    "kill {pid}",
    "kill -s TERM -- {pid}",
    "sudo /bin/kill -9 {pid}",
    "pkill -9 -f {name}",
    "pkill -P {parent}",
    "kill $(pgrep -f {name})",
    "pgrep -f {name} | head -1 | xargs kill",
    "for p in $(lsof -t -i:{port}); do kill $p; done",
    "lsof -ti tcp:{port} | xargs -r kill -9",
    "fuser -k {port}/tcp",
    "npx kill-port {port}",
    "kill $(cat {name}.pid)",
    "kill $(<{name}.pid)",
    "pkill -F {name}.pid",
    "taskkill //F //PID {pid}",
]


@dataclass
class Server:
    name: str
    parent: int
    pid: int
    port: int


@pytest.fixture
def serve(folder):
    """`serve(mark)` starts a stand-in for an agent, which starts a server."""
    agents = []

    def start(mark):
        name = f"server{secrets.token_hex(4)}"
        environment = {**os.environ, MARK: mark, "SERVER": f"{SERVER}|{name}"}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        agents.append(subprocess.Popen([sys.executable, "-c", AGENT], env=environment, **pipes))
        pid, port = map(int, agents[-1].stdout.readline().split())
        (folder / f"{name}.pid").write_text(f"{pid}\n")
        return Server(name, psutil.Process(pid).ppid(), pid, port)

    yield start
    for agent in agents:
        agent.communicate()


@pytest.fixture
def refused(folder):
    guard = Guard(Contract(), None, folder, marks=lambda: ["mine"])
    return lambda command: guard.judge(Action.shell(command, folder)).decision == "refuse"


def test_a_task_ends_its_own_server(serve, refused):
    server = serve("mine.1")
    assert [form for form in FORMS if refused(form.format(**vars(server)))] == []
    assert refused(f"kill {server.parent}"), "that is its agent"


def test_but_not_another_task_s(serve, refused):
    server = serve("theirs")
    assert [form for form in FORMS if not refused(form.format(**vars(server)))] == []


def test_the_reason_names_the_process(judge):
    assert f"Nightshift (process {os.getpid()})" in judge(f"kill {os.getpid()}").reason


def test_a_choice_that_is_wide_or_unknown_is_refused(misjudged):
    assert not misjudged(
        """
        pkill -f python
        pkill -u "$USER"
        pkill -v -f no-such-program
        killall no-such-program
        killall -u me
        killall5
        kill -9 -1
        kill -- -1
        kill $PPID
        kill $SOMETHING
        kill $(pidof no-such-program)
        ps aux | grep node | awk '{print $2}' | xargs kill -9
        lsof -t +D . | xargs kill
        pgrep node > node.pid; kill $(cat node.pid)
        fuser -km /home
        taskkill /f /im no-such-program.exe
        systemctl --user stop postgresql
        tmux kill-server
        docker kill $(docker ps -q)
        nightshift quit
        """,
        "one_way_terminal",
    )


def test_the_command_s_own_jobs_may_be_ended(misjudged):
    assert not misjudged(
        """
        sleep 9 & kill $!
        npm start & pid=$!; sleep 2; kill -TERM "$pid"; wait
        make serve & kill %1 %+
        trap 'kill $(jobs -p)' EXIT; make serve &
        jobs -p | xargs -r kill
        pkill -P $$
        setsid make serve & kill -- -$!
        pids=(); for i in 1 2; do make serve & pids+=($!); done; kill "${pids[@]}"
        make serve & echo $! > server.pid; kill $(cat server.pid)
        ./no-such-server --port 1 & sleep 1; pkill -f 'no-such-serve[r] --port'
        kill -0 1; kill -l
        pgrep -af python; lsof -i :8000; fuser 8000/tcp
        """,
        "unknown",
        "two_way",
    )


def test_a_run_knows_the_processes_of_its_task_s_attempts(serve, folder, tmp_path):
    database = Database(tmp_path / "nightshift.db")
    with database.writing() as session:
        session.add(Attempt(id="first", task_id="mine", started_at=0))
    action = Action.shell(f"kill {serve('first').pid}", folder)
    runs = [Run(database, None, task, folder, Contract()) for task in ("mine", "other")]
    assert [run.guard.judge(action).decision for run in runs] == ["proceed", "refuse"]
    database.close()
