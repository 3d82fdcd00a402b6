"""Nightshift as a user's scripts meet it: a real process, its command line and its HTTP API."""

import json
import os
import sqlite3
import subprocess
import sys
import time
import urllib.error
import urllib.request
from contextlib import closing, suppress
from urllib.parse import urlencode

import psutil

from nightshift_desktop.system.quitting import ask_to_quit
from tests.support.forking import CAN_FORK, ForkedCommand, run_forked
from tests.support.waiting import eventually

NIGHTSHIFT = [sys.executable, "-m", "nightshift_desktop"]
_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))
ASK_ANYWAY_S = 0.3
STOPPED = ("done", "failed", "blocked", "cancelled")


def cli(*arguments, cwd=None, stdin="", expect=0):
    arguments = list(map(str, arguments))
    if CAN_FORK:
        result = run_forked(arguments, cwd, stdin, timeout=180)
    else:
        streams = {"input": stdin, "capture_output": True, "encoding": "utf-8"}
        result = subprocess.run([*NIGHTSHIFT, *arguments], cwd=cwd, timeout=180, **streams)
    assert "Traceback" not in result.stderr, result.stderr
    assert expect is None or result.returncode == expect, result.stdout + result.stderr
    return result


def cli_json(*arguments, **options):
    return json.loads(cli(*arguments, "--json", **options).stdout)


def http(url, body=None, headers=None):
    """The status and the parsed body."""
    data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
    request = urllib.request.Request(url, data, {"Content-Type": "application/json", **(headers or {})})
    try:
        response = _DIRECT.open(request, timeout=120)
    except urllib.error.HTTPError as error:
        response = error
    with response:
        return response.status, json.load(response)


class App:
    def __init__(self, home, folder):
        self.home, self.folder = home, folder
        self.process = None
        self.pid = None

    def start(self, command=None, **options):
        """Runs `nightshift serve`. Given a command or Popen's options, it starts from nothing, unforked."""
        if CAN_FORK and not command and not options:
            self.process = ForkedCommand(["serve"])
        else:
            command = command or [*NIGHTSHIFT, "serve"]
            self.process = subprocess.Popen(command, stdout=subprocess.DEVNULL, **options)
        server = eventually(self._announced, within_s=200)
        self.url, self.token = server["url"], server["token"]
        self.pid = server["pid"]
        return self

    def _announced(self):
        assert self.process.poll() is None, "Nightshift did not start"
        with suppress(OSError, psutil.NoSuchProcess):
            server = json.loads(self.home.server_file.read_bytes())
            return server if self._is_ours(server["pid"]) else None

    def _is_ours(self, pid):
        # On Windows, a virtual environment's python.exe only starts the real one.
        return pid == self.process.pid or psutil.Process(pid).ppid() == self.process.pid

    def stop(self):
        if sys.platform == "win32" and self.pid and self.process.poll() is None:
            ask_to_quit(self.pid)
        else:
            self.process.terminate()
        return self.process.wait(60)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def request(self, route, body=None, **query):
        url = f"{self.url}/api/nightshift/{route}?{urlencode(query)}"
        return http(url, body, {"Authorization": f"Bearer {self.token}"})

    def get(self, route, **query):
        status, value = self.request(route, **query)
        assert status == 200, value
        return value

    def post(self, route, **body):
        status, value = self.request(route, body)
        assert status == 200, value
        return value

    def add(self, *lines, cwd=None, **options):
        target = options.pop("target", {"mode": "fresh", "cwd": str(cwd or self.folder)})
        return self.post("enqueue", prompt="\n".join(lines), target=target, **options)["taskId"]

    def control(self, name, task_id=None, **more):
        return self.post(f"task/{name}", taskId=task_id, **more)["task"]

    def task(self, task_id):
        return self.get("task", id=task_id)

    def until(self, task_id, condition):
        """Fails at once if the task stops in some other state."""
        asked_at = None

        def reached():
            nonlocal asked_at
            # Answering is half of the engine's work in a test, so it is asked when there may be news.
            moment = (self._last_write(), time.monotonic() // ASK_ANYWAY_S)
            if moment == asked_at:
                return None
            asked_at = moment
            task = self.task(task_id)
            if condition(task) if callable(condition) else task["status"] == condition:
                return task
            assert task["status"] not in STOPPED, f"{task['status']}: {task['reason']}"
            return None

        return eventually(reached, within_s=180)

    def _last_write(self):
        with suppress(OSError):
            return os.stat(f"{self.home.database}-wal").st_mtime_ns

    def run(self, *lines, ends="done", **options):
        return self.until(self.add(*lines, **options), ends)

    def held(self, count=1):
        return eventually(lambda: len(held := self.get("state")["held"]) == count and held)

    def rows(self, query, *values):
        with closing(sqlite3.connect(self.home.database, timeout=30)) as connection:
            connection.row_factory = sqlite3.Row
            return [dict(row) for row in connection.execute(query, values)]

    def ledger(self):
        return self.rows("SELECT * FROM request ORDER BY id")
