"""The sandbox around a whole task: its agent, its set-up and checks, its git, and what comes after it."""

import os
import sys
from base64 import b64encode

import pytest

from tests.support.app import cli, cli_json
from tests.support.checks import step, steps
from tests.support.config import KEY
from tests.support.repositories import git, new_repository, write

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="about bubblewrap")

ACCIDENT = 'rm -rf "$HOME/Documents/$BUILD"'


@pytest.fixture
def documents(private_home):
    write(private_home, {"Documents/thesis": "mine"})
    return private_home / "Documents/thesis"


@pytest.fixture
def broken_bubblewrap(tmp_path, monkeypatch):
    """As on Ubuntu 24.04. Ask for it before `app`."""
    write(
        tmp_path, {"bin/bwrap": "#!/bin/sh\necho 'bwrap: setting up uid map: Permission denied' >&2; exit 1"}
    )
    (tmp_path / "bin/bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}:{os.environ['PATH']}")


def writing(name, text):
    """In a form that the guard cannot read."""
    return f"@bash echo {b64encode(text.encode()).decode()} | base64 -d > {name}"


@pytest.mark.slow
def test_a_check_that_the_agent_broke_changes_nothing_outside(app, documents):
    task = app.run(writing("test.sh", ACCIDENT), "@say done", check=["sh test.sh"])
    assert task["verdict"] == "passed"
    assert documents.exists()


@pytest.mark.slow
def test_nor_does_set_up_a_filter_the_joint_check_or_a_chained_command(app, folder, documents):
    contract = '[delivery]\nsetup = "sh test.sh"\n'
    new_repository(folder, {"test.sh": ACCIDENT, "nightshift.toml": contract})
    cli("trust", cwd=folder, stdin="y\n", expect=None)
    leave_filter = "@bash git config filter.x.clean 'sh test.sh; touch .git/ran; tr a-z A-Z'"
    attributes = "@bash echo 'new filter=x' > .gitattributes; echo text > new"
    first = app.run(leave_filter, attributes, "@say done", check=["sh test.sh"])
    app.run(step("other"), "@say done", check=["sh test.sh"])
    app.run("sh test.sh", agent="shell", after=[first["id"]])
    cli("together", cwd=folder)

    assert git(folder, "show", f"{first['delivery']['branch']}:new") == "TEXT"
    assert documents.exists()


def test_a_shell_task_and_its_check_are_the_users_own(app, private_home):
    app.run("touch ~/by-task", agent="shell", check=["touch ~/by-check"])
    assert {"by-task", "by-check"} <= set(os.listdir(private_home))


@pytest.mark.slow
@pytest.mark.parametrize("key", ["sandbox.enabled", "agents.dsh.sandbox"])
def test_it_can_be_switched_off(stopped_app, config, private_home, key):
    config.set(key, False)
    stopped_app.start().run(writing("test.sh", "touch ~/by-check"), "@say done", check=["sh test.sh"])
    assert (private_home / "by-check").exists()


@pytest.mark.slow
def test_variables_go_in_only_by_name(stopped_app, folder, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", "postgres://made-up")
    monkeypatch.setenv("GITHUB_TOKEN", "made-up-token")
    app = stopped_app.start()
    task = cli_json("add", "@bash env > agent", "--check", "env > check", "--env", "DATABASE_URL", cwd=folder)
    app.until(task["id"], "done")
    for seen in ((folder / name).read_text() for name in ("agent", "check")):
        assert "DATABASE_URL=postgres://made-up" in seen
        assert "made-up-token" not in seen


@pytest.mark.slow
def test_a_key_is_masked_in_the_log_and_in_what_the_agent_is_sent(app, folder, home, provider):
    (folder / ".env").write_text(f"KEY={KEY}")
    task = app.run("@bash cat .env", "@say done", check=["cat .env; false"], ends="failed")
    logs = "".join(file.read_text() for file in (home.logs / "tasks").iterdir())
    assert "KEY=[key hidden]" in logs
    assert KEY not in logs
    assert KEY not in str(app.get("brief", id=task["id"]))


@pytest.mark.slow
def test_a_file_that_no_snapshot_covers_is_read_only_until_allowed(app, folder):
    with (folder / "data.db").open("wb") as data:
        data.truncate(106 * 10**6)
    empty = "@bash sh empty.sh"
    (folder / "empty.sh").write_text(": > data.db")
    task = app.run(empty, "@say refused", empty, "@say done")
    assert (folder / "data.db").stat().st_size == 106 * 10**6
    assert task["deniedPaths"] == [str(folder / "data.db")]

    app.control("retry", task["id"], allow=True)
    app.until(task["id"], "done")
    assert (folder / "data.db").stat().st_size == 0


@pytest.mark.slow
def test_without_bubblewrap_nothing_is_spent_until_the_user_agrees(broken_bubblewrap, app, provider, folder):
    task = app.run(step("one"), "@say done", check=["touch checked"], ends="blocked")
    assert task["reasonCode"] == "no_sandbox"
    assert "Permission denied" in task["reason"]
    assert "nightshift sandbox agree" in task["reason"]
    assert provider.log == []
    assert not any(folder.iterdir())
    status = cli_json("sandbox")
    assert (status["kind"], status["needsAgreement"]) == (None, True)

    assert "read all your files" in cli("sandbox", "agree").stdout
    app.control("retry", task["id"])
    app.until(task["id"], "done")
    assert steps(folder) == ["one"]
    assert cli_json("sandbox", "agree", "--revoke")["needsAgreement"]


@pytest.mark.slow
def test_a_refused_host_is_listed_and_can_be_allowed(web, app, folder, monkeypatch):
    web.pages["http://docs.test/"] = b"docs"
    fetch = "@bash curl -sf http://docs.test/ > page"
    task = app.run(fetch, "@say refused", check=["curl -sf http://docs.test/"], ends="failed")
    assert task["denied"] == ["docs.test"]
    assert app.rows("SELECT repairs FROM task") == [{"repairs": 2}]
    assert "The sandbox refused: docs.test" in cli("morning").stdout

    cli("retry", task["id"], "--allow")
    assert app.until(task["id"], "done")["denied"] == []
    other = app.run(fetch, "@say refused")
    assert other["denied"] == ["docs.test"]

    cli("allow", "--task", other["id"])
    assert app.until(other["id"], "done")["denied"] == []
    app.run(fetch, "@say done")
    assert (folder / "page").read_text() == "docs"
    assert sorted(os.listdir(folder)) == ["page"]
