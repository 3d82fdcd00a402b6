import os
import re
import subprocess
import time

import pytest

from tests.support.app import NIGHTSHIFT, cli, cli_json
from tests.support.checks import begun, go
from tests.support.waiting import eventually


@pytest.fixture(autouse=True)
def in_folder(config, folder, monkeypatch):
    monkeypatch.chdir(folder)


@pytest.mark.slow
def test_a_run_from_init_to_rollback(folder):
    cli("init")
    assert "already exists" in cli("init", expect=2).stderr
    with (folder / "nightshift.toml").open("a") as contract:
        contract.write('[[acceptance]]\nrun = "test -e made"\n[[forbidden]]\npattern = "touch secret"\n')
    (folder / "old").write_text("old")
    assert cli_json("preflight")["decision"] == "proceed"

    assert cli_json("check", "rm old")["level"] == "one_way_recoverable"
    assert cli_json("check", "rm -rf ../elsewhere", expect=5)["decision"] == "refuse"
    assert "nothing was run" in cli("step", "--", "touch", "secret", expect=5).stderr
    cli("step", "--", "rm", "old")
    assert cli("step", "--", "echo", "a; b", "$HOME").stdout == "a; b $HOME\n"
    (folder / "made").touch()
    assert cli_json("status")["run"]["budget"]["steps"]["spent"] == 2
    assert "missing: test -e made" in cli("brief", expect=3).stdout

    brief = cli_json("brief", "--close")
    assert (brief["verdict"], brief["counts"]["refusedAtBoundary"]) == ("passed", 1)
    assert brief["changes"] == [{"path": "made", "kind": "added"}, {"path": "old", "kind": "deleted"}]
    (folder / "afterwards").touch()
    cli("rollback", "--yes")
    assert sorted(os.listdir(folder)) == ["afterwards", "nightshift.toml", "old"]


def test_a_run_that_a_step_opened_owns_only_its_steps_and_a_failed_one_is_undone(folder):
    cli("step", "--", "echo one > first")
    (folder / "mine").touch()
    assert "rolled back" in cli("step", "--verify", "false", "--", "touch second; rm first", expect=1).stderr
    cli("step", "--", "touch third; exit 9", expect=1)
    assert sorted(os.listdir(folder)) == ["first", "mine"]
    assert len(cli_json("brief")["undoneSteps"]) == 2
    cli("rollback", "--yes")
    assert os.listdir(folder) == ["mine"]


@pytest.mark.parametrize(
    ("check", "exit_code", "words"),
    [
        ('run = "no-such-tool"', 3, "8/9 ran, missing: no-such-tool"),
        ('run = "exit 4"\nexit_codes = { 4 = "refused" }', 5, "refuse"),
        ('run = "exit 3"\nexit_codes = { 3 = "attention" }', 0, "warn: 9/9 ran"),
    ],
)
def test_outside_checks_by_their_own_exit_codes(folder, check, exit_code, words):
    (folder / "nightshift.toml").write_text(f'[policy]\nattention = "warn"\n[[checks]]\n{check}')
    assert words in cli("preflight", expect=exit_code).stdout


def test_the_skill_names_only_commands_that_exist():
    named = set(re.findall(r"nightshift ([a-z-]+)", cli("skill").stdout))
    assert {"preflight", "step", "brief"} <= named <= set(cli("--help").stdout.split())


def test_instructions_that_do_not_fit_the_context_are_refused(folder):
    (folder / "nightshift.toml").write_text("budget.context_tokens = 100")
    (folder / "AGENTS.md").write_text("word " * 1000)
    assert "context_tokens" in cli("preflight", expect=5).stdout
    assert "Nothing has run" in cli("brief", expect=2).stderr


def test_a_regex_that_backtracks_without_end_refuses_and_does_not_hang(folder):
    (folder / "nightshift.toml").write_text("[[forbidden]]\npattern = '(a|aa)+(a|aa)+\\1$'")
    assert cli_json("check", "echo " + "a" * 5000 + "!", expect=5)["decision"] == "refuse"


@pytest.mark.parametrize("end", ["terminate", "kill"])
@pytest.mark.slow
def test_edits_after_an_interrupted_step_are_the_users(folder, end):
    waits = "touch begun; until [ -e ../go ]; do sleep 0.05; done"
    with subprocess.Popen([*NIGHTSHIFT, "step", "--", waits]) as stepping:
        begun(folder)
        ended_at = time.time()
        getattr(stepping, end)()
    go(folder.parent)
    eventually(lambda: time.time() > ended_at + 2.5)
    (folder / "mine").touch()
    cli("step", "--", "true")
    cli("rollback", "--yes")
    assert os.listdir(folder) == ["mine"]


def test_an_empty_check_is_refused_before_the_step_runs(folder):
    assert "--verify" in cli("step", "--verify", "", "--", "touch made", expect=2).stderr
    assert os.listdir(folder) == []
    assert cli_json("check", "rm", "-rf", "../elsewhere", expect=5)["level"] == "one_way_terminal"
