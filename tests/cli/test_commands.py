import socket
import subprocess
import sys

import pytest

from tests.support.app import cli, cli_json
from tests.support.config import KEY
from tests.support.waiting import eventually


@pytest.mark.slow
def test_adding_and_reading_work_while_the_app_is_not_running(stopped_app, folder, tmp_path):
    added = cli("add", "echo hi > out", "--agent", "shell", cwd=folder)
    assert "nothing will run" in added.stderr
    (tmp_path / "prompt.txt").write_bytes("\ufeff第一行\r\nsecond\r\n".encode())
    from_file = cli_json("add", "--file", tmp_path / "prompt.txt", "--not-before", "in 9h", cwd=folder)
    from_stdin = cli_json("add", "-", "--not-before", "in 9h", stdin="第一行\nsecond", cwd=folder)
    assert from_file["prompt"] == from_stdin["prompt"] == "第一行\nsecond"
    assert cli_json("cancel", from_file["id"][:6])["status"] == "cancelled"
    assert [task["status"] for task in cli_json("list")] == ["queued", "queued", "cancelled"]
    assert "Waiting for Nightshift to be started" in cli("status").stdout

    stopped_app.start()

    assert cli_json("wait", added.stdout.split()[0])["status"] == "done"
    assert (folder / "out").read_text() == "hi\n"
    cli("wait", from_file["id"], expect=1)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["add", " "], "prompt is empty"),
        (["add"], "needs one prompt"),
        (["add", "x" * 102_401], "larger than 100 KB"),
        (["add", "--file", "nowhere.txt"], "not a file"),
        (["add", "--file", "~" + "x" * 300], "not a file"),
        (["add", "x", "--cwd", "nowhere"], "does not exist"),
        (["add", "x", "--provider", "nobody"], "Use one of deepseek"),
        (["add", "x", "--agent", "nobody"], "Use one of dsh"),
        (["add", "x", "--forbid", "("], "not a valid regex"),
        (["show", "zzz"], "no task"),
        (["tariff", "--at", "someday"], "not a time"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_input_gets_one_line(config, folder, arguments, words):
    [line] = cli(*arguments, cwd=folder, expect=2).stderr.splitlines()
    assert words in line


def test_a_bad_contract_and_a_missing_wire_are_refused_when_the_task_is_added(config, folder):
    config.set("providers.local", {"openai_url": "http://127.0.0.1:1", "model": "m"})
    assert (
        "anthropic_url"
        in cli("add", "x", "--agent", "claude", "--provider", "local", cwd=folder, expect=2).stderr
    )
    (folder / "nightshift.toml").write_text("[budget]\ncots = 5")
    assert 'budget: Unknown key "cots"' in cli("add", "x", cwd=folder, expect=2).stderr
    assert cli_json("list") == []


def test_serve_refuses_a_port_in_use_and_a_second_instance(stopped_app, config):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        config.set("port", taken.getsockname()[1])
        assert "Set another port" in cli("serve", expect=1).stderr
    config.set("port", 0)
    stopped_app.start()
    assert "already running" in cli("serve", expect=1).stderr
    assert cli_json("status")["appRunning"]


def test_a_broken_config_is_told_and_changes_nothing(app, config):
    config.peak()
    app.get("state")
    config.path.write_text("[queue\n")
    status = cli("status")
    assert "Peak hours" in status.stdout
    assert "last valid settings" in status.stderr
    config.off_peak()
    eventually(lambda: not app.get("state")["problems"])


@pytest.mark.slow
def test_doctor_and_key_say_what_to_do(config, monkeypatch):
    assert "Balance: ¥110.00" in cli("doctor").stdout
    monkeypatch.setenv("DEEPSEEK_API_KEY", "wrong")
    assert "refused this key" in cli("doctor", expect=1).stdout
    refusal = cli("key", "set", "deepseek", stdin=KEY, expect=1).stderr
    assert "no keyring" in refusal
    assert "DEEPSEEK_API_KEY" in refusal


def test_the_built_in_tariff_is_in_beijing_time_wherever_the_user_lives(monkeypatch):
    monkeypatch.setenv("TZ", "America/Los_Angeles")
    tariff = cli_json("tariff", "--at", "2026-12-23T18:00")
    assert [tariff[key] for key in ("window", "tariff", "matchedBy")] == ["peak", "deepseek", "endpoint"]
    assert tariff["prices"]["deepseek-flash"]["output"] == 8
    assert "chosen by the host in its URL" in cli("tariff").stdout


@pytest.mark.parametrize("arguments", [["status"], ["add", "x", "--not-before", "in 1h"]])
def test_quick_commands_load_nothing_heavy(app, folder, arguments):
    command = [sys.executable, "-X", "importtime", "-m", "nightshift_desktop", *arguments]
    loaded = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stderr
    assert [
        name for name in ("pydantic", "sqlalchemy", "aiohttp", "asyncio", "PySide6") if name in loaded
    ] == []
