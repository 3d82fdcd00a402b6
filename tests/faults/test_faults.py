"""Each ends with a clear message and nothing lost."""

import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from tests.support.app import NIGHTSHIFT, cli, cli_json, http
from tests.support.checks import begun, go, steps
from tests.support.config import KEY
from tests.support.waiting import eventually

WAITS = "touch begun; until [ -e go ]; do sleep 0.05; done; echo once >> steps; echo finished"
QUESTION = {"model": "deepseek-flash", "messages": [{"role": "user", "content": "@say hi"}]}


def assert_nothing_gets_through_and_nothing_is_lost(app, provider, folder, spoil, mend, words):
    task_id = app.add(WAITS, agent="shell")
    begun(folder)
    spoil()
    status, refusal = app.request("enqueue", {"prompt": "never acknowledged"})
    assert (status, words in refusal["error"]) == (503, True)
    status, refusal = http(f"{app.url}/gate/deepseek/openai/chat/completions", QUESTION, {"x-api-key": KEY})
    assert (status, words in refusal["error"]["message"], provider.log) == (503, True, [])
    go(folder)
    eventually(lambda: any(words in problem for problem in app.get("state")["problems"]))

    mend()

    assert "finished" in app.until(task_id, "done")["answer"]
    assert (steps(folder), len(cli_json("list"))) == (["once"], 1)
    assert app.run("true", agent="shell")["status"] == "done"
    eventually(lambda: not app.get("state")["problems"])


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can limit a running process")
def test_a_full_disk(app, provider, folder):
    process = psutil.Process(app.process.pid)

    def room(size):
        return lambda: process.rlimit(psutil.RLIMIT_FSIZE, (size, psutil.RLIM_INFINITY))

    spoil, mend = room(0), room(psutil.RLIM_INFINITY)
    assert_nothing_gets_through_and_nothing_is_lost(
        app, provider, folder, spoil, mend, "the disk has free space"
    )


@pytest.mark.slow
def test_a_locked_database(app, provider, folder):
    with closing(sqlite3.connect(app.home.database, isolation_level=None)) as other:
        spoil, mend = lambda: other.execute("BEGIN IMMEDIATE"), other.rollback
        assert_nothing_gets_through_and_nothing_is_lost(app, provider, folder, spoil, mend, "has locked")


@pytest.mark.slow
@pytest.mark.parametrize("offset", [0, 4096])
def test_a_damaged_database_is_never_replaced(app, offset):
    app.run("true", agent="shell")
    app.stop()
    with app.home.database.open("r+b") as file:
        file.seek(offset)
        file.write(b"\xff" * 60_000)
    damaged = app.home.database.read_bytes()
    for command in ("serve", "list"):
        assert "is damaged" in cli(command, expect=1).stderr
    assert "is damaged" in cli("doctor", expect=1).stdout
    assert app.home.database.read_bytes() == damaged


def test_a_locked_keyring(stopped_app, monkeypatch):
    monkeypatch.delenv("DEEPSEEK_API_KEY")
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[1] / "support"))
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "locked_keyring.Locked")
    reason = stopped_app.start().run("@say hi", ends="blocked")["reason"]
    assert "keyring is locked" in reason
    assert "Unlock it" in reason


@pytest.mark.slow
def test_of_three_launches_at_once_into_a_new_home_one_runs(home, config):
    launches = [
        subprocess.Popen([*NIGHTSHIFT, "serve"], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
        for _ in range(3)
    ]
    try:
        eventually(lambda: sum(one.poll() is None for one in launches) == 1 and home.server_file.exists())
        assert cli_json("status")["appRunning"]
    finally:
        for launch in launches:
            launch.terminate()
    told = [launch.communicate()[1] for launch in launches]
    assert sorted("already running" in words for words in told) == [False, True, True]
