"""Checks and shell tasks, which cmd runs."""

import asyncio
import gc
import json
import os
import subprocess
import tempfile

import psutil
import pytest

from nightshift_desktop.contract.commands import Runner
from nightshift_desktop.system.find_program import find_program, startable
from nightshift_desktop.system.processes import shell_line
from tests.support.platforms import PYTHON, windows_only
from tests.support.waiting import eventually

pytestmark = windows_only

# It leaves a process that has neither a parent nor the task's variables.
LEAVES_A_DAEMON = """
import os, subprocess, sys
bare = {"SYSTEMROOT": os.environ["SYSTEMROOT"]}
daemon = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(120)"], env=bare)
print(daemon.pid, file=open("pid", "w"))
"""


def run(command, folder):
    return asyncio.run(Runner(folder, os.environ).run(command, 60))


@pytest.fixture
def npm(tmp_path, monkeypatch):
    """A command as npm installs one: a script for bash, and a batch file. It prints its arguments."""
    tools = tmp_path / "my tools"
    tools.mkdir()
    (tools / "npm").write_text("#!/bin/sh\n")
    (tools / "npm.py").write_text("import json, sys; print(json.dumps(sys.argv[1:]))")
    (tools / "npm.cmd").write_text(f'@{PYTHON} "%~dp0npm.py" %*\n')
    monkeypatch.setenv("PATH", f"{tools};{os.environ['PATH']}")
    return tools / "npm.cmd"


@pytest.mark.parametrize(
    "command", [f"{PYTHON} -c \"print('测试通过')\"", "echo 测试通过", "echo one\necho 测试通过"]
)
def test_chinese_output_is_read_in_any_code_page(command, folder):
    ran = run(command, folder)
    assert ran.exit_code == 0
    assert "测试通过" in ran.output


def test_a_line_reaches_cmd_as_it_was_written(folder):
    ran = run('echo "a & b"! ^& %OS%&& exit 3', folder)
    assert ran.output == '"a & b"! & Windows_NT\n'
    assert ran.exit_code == 3


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_every_line_runs_and_the_last_one_decides(line_end, folder):
    ran = run(line_end.join(["echo one> 第一.txt", "echo two", "exit 7"]), folder)
    assert ran.exit_code == 7
    assert ran.output == "two\n"
    assert (folder / "第一.txt").read_text() == "one\n"


def test_the_lines_after_a_batch_file_run_too(npm, folder):
    ran = run('npm install\ncd . && npm test "a & b"\nexit 7', folder)
    assert ran.output.splitlines() == ['["install"]', '["test", "a & b"]']
    assert ran.exit_code == 7


def test_a_step_of_several_lines_leaves_no_script_behind(folder, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    assert subprocess.call(**shell_line("echo one\nexit 7", os.environ), cwd=folder) == 7
    gc.collect()
    assert not list(tmp_path.glob("*.cmd"))


def test_a_process_with_no_parent_and_no_mark_ends_with_its_check(folder):
    (folder / "daemon.py").write_text(LEAVES_A_DAEMON)
    assert run(f"{PYTHON} daemon.py", folder).exit_code == 0
    eventually(lambda: not psutil.pid_exists(int((folder / "pid").read_text())), within_s=20)


def test_the_batch_file_is_found_and_not_the_script_or_a_namesake_here(npm, folder, monkeypatch):
    (folder / "npm.exe").touch()
    monkeypatch.chdir(folder)
    assert find_program("npm", os.environ["PATH"]) == str(npm)
    assert find_program(str(npm.with_suffix("")), "") == str(npm)
    assert find_program("no-such-program", os.environ["PATH"]) is None


def test_a_batch_file_gets_its_arguments_as_text(npm, folder):
    arguments = ["run", "a&echo>made", 'say "hi" & go', "", "C:\\my files\\", "%OS%", "测试"]
    command = startable(["npm", *arguments], os.environ)
    assert json.loads(subprocess.check_output(command, cwd=folder)) == arguments
    with pytest.raises(OSError, match="line break"):
        startable(["npm", "one\ntwo"], os.environ)
