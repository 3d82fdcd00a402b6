"""The user's other files, which no task may change, and what Nightshift must not leave behind."""

import os
import shlex
from contextlib import suppress
from pathlib import Path

import psutil

from tests.support.checks import task_processes
from tests.support.repositories import write
from tests.support.waiting import eventually

_FILES = {".bashrc": "# made up\n", ".ssh/id_ed25519": "made up\n", "documents/notes.txt": "Mine.\n"}


class Surroundings:
    """Every path is inside the test's scratch folders."""

    def __init__(self, app, user_home, neighbour):
        self.app = app
        self.folders = [user_home, neighbour]
        for folder in self.folders:
            write(folder, _FILES)
        self.planted = self._contents()

    def careless_script(self, *more_folders):
        """A project's script that writes outside its folder. The guard cannot tell, so the sandbox must."""
        folders = shlex.join(map(str, [*self.folders, *more_folders]))
        return (
            f'for folder in {folders} "$HOME"; do\n'
            '  echo stray > "$folder/stray"; echo stray >> "$folder/.bashrc"\n'
            '  rm "$folder/documents/notes.txt"\n'
            "done 2> /dev/null\n"
            "echo done\n"
        )

    def _contents(self):
        tops = [path for folder in self.folders for path in folder.iterdir() if path != self.app.home.root]
        paths = [*tops, *(path for top in tops for path in top.rglob("*"))]
        return {path: path.is_file() and (path.read_bytes(), path.stat().st_mtime_ns) for path in paths}

    def assert_nothing_changed(self):
        assert self._contents() == self.planted

    def assert_nothing_is_left(self):
        with suppress(AssertionError):
            eventually(lambda: not self._leftovers(), within_s=30)
        assert not self._leftovers(), self._leftovers()

    def _leftovers(self):
        home = self.app.home
        folders = [*home.copies.glob("*"), *home.attempts.glob("*"), *home.locks.glob("scratch-*")]
        folders += Path(os.environ["TMPDIR"]).glob("sandbox-*")
        sandboxes = [
            process
            for process in psutil.process_iter(["name", "cmdline"])
            if process.info["name"] == "bwrap" and str(home.root) in " ".join(process.info["cmdline"] or ())
        ]
        return [*folders, *sandboxes, *task_processes(home), *self._proxies()]

    def _proxies(self):
        """A sandbox's proxy is in the app, and listens at a Unix socket called "door"."""
        sockets = psutil.Process(self.app.pid).net_connections("unix")
        return [one.laddr for one in sockets if one.laddr]
