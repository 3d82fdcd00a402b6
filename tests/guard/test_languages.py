"""`step`, `check`, preflight and `doctor` go by the shell that will run a command."""

import asyncio
import sys
from types import SimpleNamespace

import pytest

from nightshift_desktop.cli.client import own_service
from nightshift_desktop.errors import BadInput, Forbidden
from nightshift_desktop.guard import action_of, languages
from nightshift_desktop.guard.powershell.syntax import grammar
from nightshift_desktop.preflight import doctor

OVERWRITES = r"echo gone> migrations\0001.sql"


@pytest.fixture
def on_windows(monkeypatch):
    monkeypatch.setattr(languages, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setenv("COMSPEC", r"C:\Windows\System32\CMD.EXE")


@pytest.fixture
def runs(config, folder):
    terms = f"[intent]\ncommands = ['{OVERWRITES}']\n[[forbidden]]\npath = 'migrations/**'\n"
    (folder / "nightshift.toml").write_text(terms)
    return own_service().runs


def commands_finding(runs, folder):
    result, _ = asyncio.run(runs.preflight(folder))
    return next(finding for finding in result["findings"] if finding["check"] == "commands")


def test_on_windows_a_step_is_judged_as_cmd(on_windows, runs, folder):
    assert runs.verdict_on(OVERWRITES, folder)["decision"] == "refuse"
    assert runs.verdict_on('pwsh -c "ls migrations | ri"', folder)["decision"] == "refuse"
    assert commands_finding(runs, folder)["result"] == "refused"
    (folder / "nightshift.toml").write_text("[[forbidden]]\npath = 'migrations/**'\n")
    with pytest.raises(Forbidden, match="migrations"):
        runs.step(folder, OVERWRITES, None)


def test_a_shell_that_the_guard_does_not_know_is_named(on_windows, runs, folder, monkeypatch):
    monkeypatch.setenv("COMSPEC", r"C:\Tools\nu.exe")
    with pytest.raises(BadInput, match="cannot read commands for nu"):
        runs.step(folder, "echo a", None)
    assert "cannot read commands for nu" in commands_finding(runs, folder)["detail"]
    assert [(one.check, one.result) for one in doctor._guard("dsh")] == [("guard nu", "attention")]


def test_without_its_grammar_powershell_is_refused_and_doctor_says_why(
    on_windows, judge, folder, monkeypatch
):
    assert doctor._guard("dsh") == []
    grammar.cache_clear()
    monkeypatch.setitem(sys.modules, "tree_sitter_powershell", None)
    verdict = judge(action_of("pwsh", {"command": "ls"}, folder))
    assert verdict.decision == "refuse"
    assert [(one.result, one.detail) for one in doctor._guard("dsh")] == [("error", verdict.reason)]
