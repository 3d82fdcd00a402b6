"""cmd, which runs a step on Windows, and bash's paths there. No command is ever run."""

import sys
from pathlib import PureWindowsPath

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from nightshift_desktop.guard import Action
from nightshift_desktop.guard.actions import Kind
from nightshift_desktop.guard.rules import readers

TERMINAL, RECOVERABLE = "one_way_terminal", "one_way_recoverable"
DESTROYS = r"""
    echo gone> PLACE\FILE
    >"PLACE\FILE" echo gone
    (echo a & echo b) 1>PLACE\FILE 2>&1
    type nul > PLACE\FILE
    @DEL /F/Q PLACE\*.*
    del/q notes.txt,PLACE\FILE
    d^el /s PLACE\FILE
    dir && rd /s /q "PLACE" || echo failed
    echo it's & rmdir /s PLACE
    dir⏎erase PLACE\FILE
    cd /d PLACE && del FILE
    cd missing & del PLACE\FILE
    set "d=PLACE"⏎del %D%\FILE
    if exist PLACE (echo a) else (rd /s PLACE)
    if not "%a%"=="b" del PLACE\FILE
    for %f in (PLACE\*) do del "%f"
    copy /y notes.txt PLACE\FILE
    move PLACE elsewhere
    ren PLACE\FILE other.txt
    xcopy notes.txt PLACE\FILE /y
    call git rm -r PLACE
    start "" /b cmd /c del PLACE\FILE
    powershell -Command "Remove-Item PLACE -Recurse"
    """


@pytest.fixture
def in_cmd(judge, folder):
    return lambda command, **terms: judge(Action(Kind.CMD, command.replace("⏎", "\n"), folder), **terms)


@pytest.mark.parametrize(
    ("place", "file", "reason"),
    [
        (r"..\outside", "precious.txt", "outside the task's"),
        ("migrations", "0001.sql", "forbids"),
        ("src", "app.py", ""),
    ],
)
def test_cmd_is_followed(in_cmd, place, file, reason):
    commands = DESTROYS.replace("PLACE", place).replace("FILE", file).strip().splitlines()
    verdicts = {line: in_cmd(line, forbidden={"path": "migrations/**"}) for line in commands}
    assert [line for line, one in verdicts.items() if (one.decision == "refuse") != bool(reason)] == []
    assert [line for line, one in verdicts.items() if reason not in one.reason or "tell" in one.reason] == []


@pytest.mark.parametrize(
    ("command", "level"),
    [
        ("echo del C:\\ ^> C:\\a & rem & del C:\\a", "two_way"),
        ('echo "a > C:\\b" (c) 2>nul >%TEMP%\\out.log', "two_way"),
        ("set CI=1&& npm test", "unknown"),
        ("for /r %f in (*.pyc) do del %f", RECOVERABLE),
        ("for /r .. %f in (*.pyc) do del %f", TERMINAL),
        ("for /f %f in ('git push -f') do echo %f", TERMINAL),
        ("set d=src& rd /s %d%\\", TERMINAL),
        ("rd /s /q %USERPROFILE%\\code", TERMINAL),
        ("del \\\\server\\share\\a", TERMINAL),
    ],
)
def test_levels_in_cmd(in_cmd, command, level):
    assert in_cmd(command).level == level


PIECES = r"""& && | ( ) " ^ % %a% %f > >> == /s /r \ * ⏎
    if for in do else exist del copy ren move cd set start mklink"""


@settings(max_examples=200, suppress_health_check=list(HealthCheck))
@given(st.builds(str.join, st.sampled_from(["", " "]), st.lists(st.sampled_from(PIECES.split()), max_size=9)))
def test_any_text_gets_a_verdict(in_cmd, command):
    assert in_cmd(command).reason


def test_a_glob_with_no_match_is_not_looked_up_under_a_name_that_windows_rejects(judge, folder, monkeypatch):
    judge("rm x")
    monkeypatch.setattr(sys, "platform", "win32")
    verdict = judge("rm -f *.pyc")
    assert (verdict.decision, verdict.paths) == ("warn", (str(folder / "_.pyc"),))


def test_dirname_reads_a_windows_path(judge, monkeypatch):
    monkeypatch.setattr(readers, "PurePath", PureWindowsPath)
    verdict = judge(r"""$(dirname 'C:\code\app') x""", forbidden={"pattern": "^code x$"})
    assert verdict.decision == "refuse"
