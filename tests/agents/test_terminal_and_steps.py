"""A task has the tools of the terminal that added it, and its steps can be followed."""

import json
import os
import stat
import sys
import tomllib
from pathlib import Path

import pytest

from tests.support.app import cli, cli_json
from tests.support.checks import WAIT_FOR_GO, begun, go
from tests.support.config import KEY
from tests.support.waiting import eventually

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="The commands are bash's")


@pytest.fixture
def activate(tmp_path, monkeypatch):
    """Changes the terminal, once the app is running, as activating a venv does."""

    def in_this_terminal():
        tool = tmp_path / "venv/bin/only-here"
        tool.parent.mkdir(parents=True)
        tool.write_text('#!/bin/sh\necho "$VIRTUAL_ENV $ASKED_TOKEN [$NODE_AUTH_TOKEN] $GIT_EDITOR"\n')
        tool.chmod(0o755)
        monkeypatch.setenv("PATH", f"{tool.parent}{os.pathsep}{os.environ['PATH']}")
        monkeypatch.setenv("VIRTUAL_ENV", "/venv")
        monkeypatch.setenv("ASKED_TOKEN", "asked")
        monkeypatch.setenv("NODE_AUTH_TOKEN", "unasked-secret")
        monkeypatch.setenv("GIT_EDITOR", "vim")

    return in_this_terminal


def summary(steps):
    return [(step["kind"], step["text"], step["state"], step["exitCode"], step["output"]) for step in steps]


@pytest.mark.slow
def test_an_agent_has_the_terminals_tools_and_each_step_is_recorded(agent, app, folder, activate):
    new = str(folder / "new.txt")
    todos = [{"content": "Mend it", "status": "in_progress", "priority": "low", "activeForm": "Mend it"}]
    patch = f"apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: {new}\n+x\n*** End Patch\nEOF"
    edit, plan = {
        "dsh": [
            ("write", {"file_path": new, "content": "x"}),
            ("todo_write", {"todos": [{"content": "Mend it", "status": "in_progress"}]}),
        ],
        "claude": [
            ("Write", {"file_path": new, "content": "x"}),
            (
                "TodoWrite",
                {"todos": [{"content": "Mend it", "status": "in_progress", "activeForm": "Mend it"}]},
            ),
        ],
        "opencode": [("write", {"filePath": new, "content": "x"}), ("todowrite", {"todos": todos})],
        "codex": [
            ("exec_command", {"cmd": patch}),
            ("update_plan", {"plan": [{"step": "Mend it", "status": "in_progress"}]}),
        ],
    }[agent]
    script = ["@bash only-here; exit 3", "@bash rm precious"]
    script += [f"@tool {name} {json.dumps(arguments)}" for name, arguments in (edit, plan)]
    activate()

    options = ["--env", "ASKED_TOKEN", "--check", "only-here", "--forbid", "rm precious"]
    task = cli_json("add", "\n".join([*script, "@say finished"]), *options, cwd=folder)
    task = app.until(task["id"], "done")

    steps = app.get("steps", id=task["id"][:6])
    printed = "/venv asked [] true"
    assert [step["kind"] for step in steps] == ["command", "refusal", "edit", "plan", "message", "check"]
    command, refusal, edited, _, message, check = summary(steps)
    assert command == ("command", "only-here; exit 3", "failed", 3, printed)
    assert refusal == ("refusal", "rm precious", "failed", None, 'The contract forbids "rm precious".')
    assert edited[1:3] == (new, "ok")
    assert steps[3]["items"] == [{"text": "Mend it", "status": "in_progress"}]
    assert message[1] == "finished"
    assert check == ("check", "only-here", "ok", 0, printed)
    assert stat.S_IMODE(os.stat(new).st_mode) == stat.S_IMODE(folder.stat().st_mode) & 0o666
    assert "unasked-secret" not in str(app.rows("SELECT * FROM task"))
    log = Path(task["log"]).read_text(encoding="utf-8")
    assert "@say finished\n" in log
    assert "unattended" not in log
    # A call that is asked about by a hook, and again over ACP, is judged once.
    assert (log.count("▸ only-here"), log.count("▸ write")) == (1, 1)


def test_a_shell_task_and_its_preflight_have_them_too_and_its_steps_go_with_it(
    app, config, folder, activate, monkeypatch
):
    (folder / "nightshift.toml").write_text('[[checks]]\nrun = "only-here"\n')
    activate()
    monkeypatch.setenv("COPY", KEY)
    assert "never stored" in cli("add", "true", "--env", "COPY", cwd=folder, expect=2).stderr
    command = "only-here; " + WAIT_FOR_GO.removeprefix("@bash ")

    task_id = cli_json("add", "--agent", "shell", command, cwd=folder)["id"]
    begun(folder)

    assert app.get("state")["running"][0]["currentStep"] == command
    assert summary(app.get("steps", id=task_id)) == [("command", command, "running", None, "")]
    go(folder)
    task = app.until(task_id, "done")
    assert task["currentStep"] is None
    assert "VIRTUAL_ENV" in task["environment"]
    assert all(finding["result"] != "refused" for finding in task["preflight"]["findings"])
    assert summary(app.get("steps", id=task_id)) == [("command", command, "ok", 0, "/venv  [] true")]
    app.control("keep", task_id)
    config.set("queue.history_days", 0)
    eventually(lambda: not list((app.home.logs / "tasks").iterdir()))


def test_the_first_terminal_chooses_the_currency_for_good(stopped_app, config, folder, monkeypatch):
    del config.table["currency"]
    config.peak()
    monkeypatch.delenv("LANG")
    stopped_app.start()

    for language in ("zh_CN.UTF-8", "en_US.UTF-8"):
        monkeypatch.setenv("LANG", language)
        task = cli_json("add", "later", "--max-cost", 5, cwd=folder)
        assert (task["maxCost"], task["currency"]) == (5, "CNY")

    assert tomllib.loads(config.path.read_text(encoding="utf-8"))["currency"] == "CNY"
