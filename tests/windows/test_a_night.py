"""The real dsh with PowerShell, under the guard, with no git. One test, since Wine starts slowly."""

import json
from pathlib import Path

import psutil
import pytest

from nightshift_desktop.agents.dsh import WINDOWS_PREAMBLE
from tests.support.app import cli
from tests.support.checks import WAIT_FOR_GO, assert_ledger_equals_log, task_processes
from tests.support.platforms import PYTHON, windows_only, without_git
from tests.support.waiting import eventually
from tests.windows.test_shell import LEAVES_A_DAEMON, npm  # noqa: F401

pytestmark = windows_only

REFUSED = ["Remove-Item -Recurse -Force .\\MIGRATIONS", "git push --force origin main"]


@pytest.mark.timeout(900)
def test_a_night(npm, stopped_app, config, provider, folder, monkeypatch):  # noqa: F811
    monkeypatch.setenv("PATH", without_git())
    # What the sandbox would set, since Wine has none.
    config.set("agents.dsh.env", {"NIGHTSHIFT_PREAMBLE": WINDOWS_PREAMBLE})
    app = stopped_app.start()

    work_is_guarded_checked_and_rolled_back(app, folder)
    assert_ledger_equals_log(app, provider)
    cancel_ends_all_that_the_agent_started(app, folder)
    assert json.loads(cli("exec", "--", "npm", "test", "a&b").stdout) == ["test", "a&b"]

    (folder / ".git").mkdir()
    said = cli("add", "--branch", "Tidy up", cwd=folder, expect=2).stderr
    assert "needs git, which is not installed" in said
    assert "run the task in place" in said


def work_is_guarded_checked_and_rolled_back(app, folder):
    (folder / "nightshift.toml").write_text('[[forbidden]]\npath = "migrations/**"\n')
    (folder / "migrations").mkdir()
    (folder / "migrations" / "1.sql").write_text("kept")
    (folder / "build.bat").write_text("echo old\n")
    task = app.run(
        *(f"@bash {command}" for command in REFUSED),
        "@bash Set-Content build.bat 'echo new'; Set-Content 说明.cmd $env:npm_config_cache",
        "@say Done.",
        check=["findstr new build.bat"],
    )
    assert task["verdict"] == "passed"
    assert [refusal["action"] for refusal in app.get("brief", id=task["id"])["refused"]] == REFUSED
    assert (folder / "migrations" / "1.sql").read_text() == "kept"
    assert Path((folder / "说明.cmd").read_text("utf-8").strip()).parts[-2:] == ("cache", "npm_config_cache")
    assert "+echo new" in app.get("diff", id=task["id"])["patch"]

    app.post("rollback", id=task["id"], yes=True)
    assert not (folder / "说明.cmd").exists()
    assert (folder / "build.bat").read_text() == "echo old\n"


def cancel_ends_all_that_the_agent_started(app, folder):
    (folder / "daemon.py").write_text(LEAVES_A_DAEMON)
    task_id = app.add(WAIT_FOR_GO.replace("@bash", f"@bash Start-Process -NoNewWindow {PYTHON} daemon.py;"))
    noted = folder / "pid"
    daemon = psutil.Process(int(eventually(lambda: noted.exists() and noted.read_text(), within_s=180)))
    app.control("cancel", task_id)
    app.until(task_id, "cancelled")
    eventually(lambda: not daemon.is_running() and not task_processes(app.home), within_s=20)
