"""Runs `nightshift` in a process of its own without paying for its imports, which take most of a second.

The process is forked from a server that has loaded everything and done nothing. It has its own pid,
environment and streams, so it can be signalled and killed like any other.
"""

import atexit
import locale
import multiprocessing
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from functools import cache
from multiprocessing import forkserver
from pathlib import Path
from unittest.mock import patch

# Windows has no fork, and macOS's system libraries do not survive one.
CAN_FORK = sys.platform == "linux"

_ROOT = Path(__file__).parents[2]


@cache
def fork_context():
    """A multiprocessing context whose processes start with Nightshift loaded, where that can be."""
    if not CAN_FORK:
        return multiprocessing.get_context("spawn")
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["tests.support.preloaded"])
    # The server outlives the test that starts it, so it gets nothing of that test's.
    neutral = {"PATH": os.defpath, "PYTHONPATH": str(_ROOT), "LANG": "C.UTF-8", "HOME": os.devnull}
    with patch.dict(os.environ, neutral, clear=True):
        forkserver.ensure_running()
    return context


class ForkedCommand:
    """A running `nightshift ARGUMENTS`, with the methods of Popen. Each stream is the path of a file."""

    def __init__(self, arguments, cwd=None, stdin=os.devnull, stdout=os.devnull, stderr=None):
        self.args = list(arguments)
        setting = (dict(os.environ), os.path.abspath(cwd or "."), (stdin, stdout, stderr))
        self._process = fork_context().Process(target=_be_nightshift, args=(self.args, *setting))
        self._process.start()
        self.pid = self._process.pid
        self.terminate = self._process.terminate
        self.kill = self._process.kill

    @property
    def returncode(self):
        return self._process.exitcode

    def poll(self):
        return self.returncode

    def send_signal(self, number):
        os.kill(self.pid, number)

    def wait(self, timeout=None):
        self._process.join(timeout)
        if self.returncode is None:
            raise subprocess.TimeoutExpired(self.args, timeout)
        return self.returncode


def run_forked(arguments, cwd, stdin, timeout):
    """As subprocess.run, with the output captured as text."""
    with tempfile.TemporaryDirectory() as scratch:
        given, printed, errors = (Path(scratch, name) for name in ("stdin", "stdout", "stderr"))
        given.write_text(stdin, encoding="utf-8")
        command = ForkedCommand(arguments, cwd, given, printed, errors)
        try:
            code = command.wait(timeout)
        finally:
            command.kill()
        output = [path.read_text(encoding="utf-8") for path in (printed, errors)]
        return subprocess.CompletedProcess(arguments, code, *output)


def _be_nightshift(arguments, environment, cwd, streams):
    from nightshift_desktop.cli import main

    os.environ.clear()
    os.environ.update(environment)
    os.chdir(cwd)
    _redirect(*streams)
    _read_environment_again()
    signal.signal(signal.SIGINT, signal.default_int_handler)
    sys.argv = ["nightshift", *arguments]
    try:
        main()
    finally:
        # What Python does as it exits, and multiprocessing leaves out.
        threading._shutdown()
        atexit._run_exitfuncs()


def _redirect(stdin, stdout, stderr):
    writing = os.O_WRONLY | os.O_CREAT | os.O_APPEND
    for number, (path, flags) in enumerate([(stdin, os.O_RDONLY), (stdout, writing), (stderr, writing)]):
        if path is not None:
            opened = os.open(path, flags)
            os.dup2(opened, number)
            os.close(opened)
    sys.stdin = open(0, encoding="utf-8", closefd=False)  # noqa: SIM115


def _read_environment_again():
    sys.path[:0] = filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
    time.tzset()
    tempfile.tempdir = None
    try:
        locale.setlocale(locale.LC_CTYPE, "")
    except locale.Error:
        locale.setlocale(locale.LC_CTYPE, "C")
