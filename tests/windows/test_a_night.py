"""The real dsh with PowerShell, under the guard, with no git."""

from pathlib import Path

import psutil
import pytest

from nightshift_desktop.agents import dsh_sandbox
from tests.support.app import cli
from tests.support.checks import WAIT_FOR_GO, assert_ledger_equals_log, begun, task_processes
from tests.support.platforms import PYTHON, windows_only, without_git
from tests.support.waiting import eventually
from tests.windows.test_shell import LEAVES_A_DAEMON

pytestmark = windows_only


@pytest.fixture(autouse=True)
def no_git(monkeypatch):
    monkeypatch.setenv("PATH", without_git())


def test_a_task_is_checked_and_rolled_back(app, config, provider, folder):
    # What the sandbox would set, since Wine has none.
    config.set("agents.dsh.env", dsh_sandbox.prepare("system", None, None)[0])
    (folder / "build.bat").write_text("echo old\n")
    task = app.run(
        "@bash Set-Content build.bat 'echo new'; Set-Content 说明.cmd $env:npm_config_cache",
        "@say Done.",
        check=["findstr new build.bat"],
    )
    assert task["verdict"] == "passed"
    assert_ledger_equals_log(app, provider)
    assert Path((folder / "说明.cmd").read_text("utf-8").strip()).parts[-2:] == ("cache", "npm")
    assert "+echo new" in cli("diff", task["id"]).stdout

    cli("rollback", task["id"], "--yes")
    assert [file.name for file in folder.iterdir()] == ["build.bat"]
    assert (folder / "build.bat").read_text() == "echo old\n"


def test_the_guard_refuses_powershell(app, folder):
    (folder / "nightshift.toml").write_text('[[forbidden]]\npath = "migrations"\n')
    (folder / "migrations").mkdir()
    (folder / "migrations" / "1.sql").write_text("kept")
    commands = ["Remove-Item -Recurse -Force .\\MIGRATIONS", "git push --force origin main"]
    task_id = app.add(*(f"@bash {command}" for command in commands), "@say Done.")
    app.until(task_id, lambda task: task["status"] in ("done", "blocked"))
    assert [refusal["action"] for refusal in app.get("brief", id=task_id)["refused"]] == commands
    assert (folder / "migrations" / "1.sql").read_text() == "kept"


def test_cancel_ends_all_that_the_agent_started(app, home, folder):
    (folder / "daemon.py").write_text(LEAVES_A_DAEMON)
    task_id = app.add(f"@bash Start-Process -NoNewWindow {PYTHON} daemon.py", WAIT_FOR_GO)
    begun(folder)
    daemon = psutil.Process(
        int(eventually(lambda: (folder / "pid").exists() and (folder / "pid").read_text()))
    )
    app.control("cancel", task_id)
    app.until(task_id, "cancelled")
    eventually(lambda: not daemon.is_running() and not task_processes(home), within_s=20)


def test_a_branch_says_that_it_needs_git(config, folder):
    (folder / ".git").mkdir()
    said = cli("add", "--branch", "Tidy up", cwd=folder, expect=2).stderr
    assert "needs git, which is not installed" in said
    assert "run the task in place" in said
