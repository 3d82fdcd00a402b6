"""The guard's reading of PowerShell, against that of PowerShell's own parser, which runs nothing."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from nightshift_desktop.guard.limits import Unreadable
from nightshift_desktop.guard.powershell.command_parts import Code, Command, Word
from nightshift_desktop.guard.powershell.syntax import PowerShellSyntax
from tests.guard.test_ordinary_commands import commands_in
from tests.guard.test_powershell import aimed_at
from tests.support.platforms import needs_tool

TOOLS = Path(__file__).parents[2] / ".tools"
PWSH = shutil.which("pwsh", path=os.pathsep.join((str(TOOLS / "powershell/bin"), os.environ["PATH"])))
pytestmark = needs_tool("pwsh", PWSH)

AWKWARD = r"""
    rm $d\x $d/y "$d"\z a$d $d.txt $d.Name\x $(ls)\x $a[0] ${a b}c
    rm a"b c"d 'a''b' "a""b" a`tb a` b "`u{41}" 'a'b
    rm a,b , c -Path:d,e -Force: $true
    echo a>b a#b > c 2>> d 3>&1
    echo 1.2.3 3rd - a=b --a=b,c http://a/b?c=1 @a/b "$" a$ [a]
    rm -Path..\a -Dx.y=z
    rm a(ls)b {ls}c
    ls|%{$_}|rm;;ls&ls
    if(ls){rm a}else{rm b}rm c
    if (ls)⏎{⏎}⏎# note⏎else⏎{ rm a }
    :outer foreach ($a in 1, 2) { continue outer }
    for (;;) { rm a }
    do { ls }⏎while (ls)⏎while (ls) { rm a }
    try { ls } catch [A], [B.C] { rm a }⏎finally { rm b }
    $a⏎(rm a)⏎[int]⏎-1
    $a = ⏎ ls; $b, $c = 1,⏎ 2; [string[]]$d = rm a; $e.f[0] += ls
    @{ rm = ls; 'b' = 1⏎ c = @{ d = { rm a } } }
    $a.Where({ ls }, 'First').b?.c(1, (rm a))[-1]; ${a}?[0]
    -not (ls) -and !(rm a) -bor 0x1F * 2e3 % 5kb -is [int]
    filter f { rm $_ }; function global:g() { begin { ls } end { rm a } }
    trap { rm a }; ls
    ..\a.exe; .\b c; . .\d.ps1; &"e f" g; 7z x; \h
    $文件 = '说'; rm $文件 说明.md
    [Collections.Generic.Dictionary[string,int[]]]::new(); [int[]]$a = 1
    ls | foreach { rm $_ }; foreach-object { ls }; do-it; iffy; format-x
    return rm a
    """
INVALID = [
    "echo 'a",
    'echo "$(ls"',
    "ls |",
    "if (ls)",
    "(ls",
    "ls }",
    "@'\na",
    "$a =",
    "ls >",
    "foreach ($a) {}",
]


def lines_of(text):
    return [line.strip().replace("⏎", "\n") for line in text.strip().splitlines()]


def read_by_powershell(scripts, home):
    program = Path(__file__).with_name("parse_only.ps1")
    quiet = {"POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}
    (home / "scripts.json").write_text(json.dumps(scripts))
    line = [PWSH, "-NoProfile", "-File", program, home / "scripts.json"]
    return json.loads(subprocess.check_output(line, env={**os.environ, **quiet}))


def read_by_the_guard(script):
    syntax = PowerShellSyntax()
    try:
        syntax.parse(script)
        commands = [piece for piece in syntax.pieces if isinstance(piece, Command) and piece.is_written]
        words = [piece for piece in syntax.pieces if isinstance(piece, Word)]
        words += [word for one in commands for argument in one.arguments for word in argument.words]
        for code in (part for word in words for part in word.parts if isinstance(part, Code)):
            syntax.tree_of(code.outline)
    except Unreadable:
        return None
    return comparable(map(elements_of, commands))


def elements_of(command):
    """Each word's text, or `?` where that depends on something."""
    words = [text_of(command.name)]
    for argument in command.arguments:
        words += [f"-{argument.parameter}"] if argument.parameter else []
        words += [text_of(word) for word in argument.words]
    for redirect in command.redirects:
        words += [">>" if redirect.appends else ">", text_of(redirect.target)]
    return words


def text_of(word):
    return "".join(word.parts) if all(isinstance(part, str) for part in word.parts) else "?"


def comparable(commands):
    # The guard takes these keywords for commands that do nothing.
    keywords = ("exit", "throw", "break", "continue", "trap", "begin", "process", "end")
    return sorted(words for words in commands if words[0] not in keywords and "--%" not in words)


@pytest.mark.slow
def test_both_find_the_same_commands_with_the_same_arguments(tmp_path):
    destructive = [line for line in lines_of(aimed_at(r"..\outside", "a.txt")) if "--%" not in line]
    scripts = [*commands_in("ordinary_powershell.txt"), *destructive, *lines_of(AWKWARD), *INVALID]
    readings = dict(zip(scripts, read_by_powershell(scripts, tmp_path), strict=True))
    assert [script for script, reading in readings.items() if not reading["valid"]] == INVALID
    expected = {
        script: comparable(one["commands"]) if one["valid"] else None for script, one in readings.items()
    }
    assert {script: read_by_the_guard(script) for script in scripts} == expected
