"""Making and reading real folders, without any of the code under test."""

import os
import stat
import subprocess
import sys
from contextlib import contextmanager

import pytest

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX modes and links")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs names of arbitrary bytes")


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())


def contents(folder):
    found = {}
    for parent, directories, files in os.walk(folder):
        for path in (folder / parent / name for name in directories + files):
            mode = path.lstat().st_mode
            data = os.readlink(path) if path.is_symlink() else stat.S_ISREG(mode) and path.read_bytes()
            found[path.relative_to(folder).as_posix()] = (mode, data)
    return found


def texts(folder):
    return {path: data.decode() for path, (mode, data) in contents(folder).items() if stat.S_ISREG(mode)}


def changed(history):
    return {change.path: change.kind for change in history.changes()}


@contextmanager
def attempt(history):
    yield history.take("start")
    history.take("end")


def git(folder, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    command = ["git", *identity, *arguments]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


def commit(folder, files):
    write(folder, files)
    git(folder, "init", "--template=")
    git(folder, "add", "-A")
    git(folder, "commit", "-m", "Work")
