"""Points installed dependencies, and the variables of a process, at a copy in place of the user's checkout.

A copied virtual environment still starts the original's Python and imports the original's code, so a check
would pass on code that the task never changed.
"""

import ast
import os
import re
import shlex
import shutil
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from nightshift_desktop.git.program import GitError, run_program

MAX_SCRIPT_BYTES = 1024**2
PYTHON_PROJECT = ("pyproject.toml", "setup.py", "setup.cfg", "requirements.txt")
SCRIPTS = "Scripts" if sys.platform == "win32" else "bin"

_SITE_PACKAGES = ("lib/*/site-packages", "Lib/site-packages")
# Where pip, uv, Poetry, Hatch and PDM write down the place of an editable project.
_EDITABLE_FILES = ("*.pth", "*.egg-link", "_*editable*.py", "_*.py", "*.dist-info/direct_url.json")
# A repository of dotfiles is the home folder itself.
_HOMES = ("HOME", "USERPROFILE")
_ASK_FOR_SITES = "import site; print(ascii([*site.getsitepackages(), site.getusersitepackages()]))"
_END_OF_PATH = rb"""(?=[/\\'"\r\n:;]|$)"""
_QUOTED_PATH = re.compile(r"""['"]((?:/|[A-Za-z]:\\)[^'"\n]+)['"]""")

# A task asks for them some twenty times, and each answer starts a Python.
_known_sites: dict[tuple[object, ...], tuple[Path, ...]] = {}


class Relocation:
    """Folders that have been copied, each with the place of its copy."""

    def __init__(self, moves: Mapping[Path, Path]) -> None:
        self._moves = dict(moves)

    def moved(self, path: Path) -> Path:
        """The copy's counterpart of a path, or the same path if it has none."""
        if any(map(path.is_relative_to, self._moves.values())):
            return path
        # The checkout may be reached through a link, as /tmp is on a Mac.
        for folder in (path, *path.parents):
            if new := self._moves.get(folder):
                return new / path.relative_to(folder)
        for folder in reversed((path, *path.parents)):
            if new := self._moves.get(Path(os.path.realpath(folder))):
                self._moves[folder] = new
                return new / path.relative_to(folder)
        return path

    def rewrite_python_environment(self, environment: Path) -> None:
        sites = sites_in(environment)
        for path in editable_folders(sites):
            # This learns how the checkout was spelled when the project was installed.
            self.moved(path)
        self.rewrite_launchers(environment / SCRIPTS)
        self.rewrite_text(environment / "pyvenv.cfg")
        for file in _files_in(sites, *_EDITABLE_FILES):
            self.rewrite_text(file)

    def rewrite_launchers(self, folder: Path) -> None:
        for file in folder.glob("*"):
            self.rewrite_text(file)

    def rewrite_text(self, file: Path) -> None:
        if file.is_symlink() or not file.is_file() or file.stat().st_size > MAX_SCRIPT_BYTES:
            return
        data = file.read_bytes()
        if b"\0" not in data:
            mended = self._replaced(self._with_new_interpreter(data), in_literals=file.match("_*.py"))
        elif file.suffix == ".exe":
            mended = re.sub(rb'#!"?([A-Za-z]:\\[^"\r\n\0]+\.exe)"?', self._new_exe_line, data)
        else:
            return
        if mended != data:
            mode = file.stat().st_mode
            file.unlink()
            file.write_bytes(mended)
            file.chmod(mode)

    def variables(self, environment: Mapping[str, str]) -> dict[str, str]:
        """The same variables, with each path into the checkout leading into the copy."""
        return {
            name: value if name in _HOMES else os.pathsep.join(map(self._moved_text, value.split(os.pathsep)))
            for name, value in environment.items()
        }

    def _moved_text(self, text: str) -> str:
        if not os.path.isabs(text):
            return text
        moved = self.moved(Path(text))
        # A folder of tools that was not brought is still needed.
        is_left_behind = os.path.isdir(text) and not os.path.exists(moved)
        return text if moved == Path(text) or is_left_behind else str(moved)

    def _replaced(self, data: bytes, in_literals: bool) -> bytes:
        spellings = {}
        for old, new in self._moves.items():
            for spell in (_escaped,) if in_literals else (Path.as_uri, _escaped, Path.as_posix, str):
                spellings[os.fsencode(spell(old))] = os.fsencode(spell(new))
            # A path that has been mended already is left as it is.
            spellings[os.fsencode(new)] = os.fsencode(new)
        choices = b"|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))
        pattern = rb"(?<![\w.-])(?:" + choices + b")" + _END_OF_PATH
        return re.sub(pattern, lambda found: spellings[found[0]], data)

    def _with_new_interpreter(self, data: bytes) -> bytes:
        """Points a script at the copy's interpreter.

        The first line of a script cannot hold a space or be long, so sh starts the interpreter.
        """
        line = re.match(rb"#!(/[^\n]*/python[\d.]*)( -\w+)?\n", data)
        if line is None:
            # One that sh starts already, with a path that may not be in quotes.
            line = re.match(rb"#!/bin/sh\n'''exec' (/\S+)() \"\$0\" \"\$@\"\n' '''\n", data)
        if line is None:
            return data
        old = Path(os.fsdecode(line[1]))
        new = self.moved(old)
        if new == old:
            return data
        command = os.fsencode(shlex.quote(str(new))) + (line[2] or b"")
        return b"#!/bin/sh\n'''exec' " + command + b""" "$0" "$@"\n' '''\n""" + data[line.end() :]

    def _new_exe_line(self, line: re.Match[bytes]) -> bytes:
        old = Path(os.fsdecode(line[1]))
        new = self.moved(old)
        return line[0] if new == old else b'#!"' + os.fsencode(new) + b'"'


def is_python_environment(folder: Path) -> bool:
    return os.path.isfile(folder / "pyvenv.cfg")


def sites_in(environment: Path) -> list[Path]:
    return [site for pattern in _SITE_PACKAGES for site in environment.glob(pattern)]


def editable_folders(sites: Sequence[Path]) -> list[Path]:
    """The folders from which these site-packages import projects that were installed editable."""
    folders = []
    for file in _files_in(sites, "*.pth"):
        lines = os.fsdecode(file.read_bytes()).splitlines()
        folders += [Path(line) for line in lines if os.path.isabs(line)]
    for file in _files_in(sites, "_*editable*.py"):
        packages = _QUOTED_PATH.findall(os.fsdecode(file.read_bytes()))
        folders += [Path(package.replace("\\\\", "\\")).parent for package in packages]
    return list(dict.fromkeys(folders))


def active_environment(variables: Mapping[str, str]) -> Path | None:
    """The Python environment that was activated in the user's terminal."""
    folder = variables.get("VIRTUAL_ENV") or variables.get("CONDA_PREFIX")
    return Path(folder) if folder else None


def sites_of_python(folder: Path, variables: Mapping[str, str]) -> list[Path]:
    """The site-packages of the Python that a command in this folder would start."""
    found = (shutil.which(name, path=variables.get("PATH")) for name in ("python", "python3"))
    python = next(filter(None, found), None)
    if python is None:
        return []
    with suppress(GitError, ValueError, SyntaxError):
        key = _interpreter_key(python, variables)
        if key and key in _known_sites:
            return list(_known_sites[key])
        said = run_program("python", [python, "-I", "-c", _ASK_FOR_SITES], folder, variables).stdout
        sites = [Path(site) for site in ast.literal_eval(said.decode())]
        if key:
            _known_sites[key] = tuple(sites)
        return sites
    return []


def _interpreter_key(python: str, variables: Mapping[str, str]) -> tuple[object, ...] | None:
    """What its sites depend on. None for a version manager's shim, which chooses a Python by the folder."""
    real = Path(os.path.realpath(python))
    if not real.name.startswith("python") or any(one.name == "shims" for one in real.parents):
        return None
    with suppress(OSError), real.open("rb") as program:
        if program.read(2) != b"#!":
            installed_at = (os.lstat(python).st_ctime_ns, real.stat().st_ctime_ns)
            return python, installed_at, *map(variables.get, (*_HOMES, "APPDATA", "PYTHONUSERBASE"))
    return None


def _files_in(sites: Sequence[Path], *patterns: str) -> Iterator[Path]:
    for site in sites:
        for pattern in patterns:
            yield from site.glob(pattern)


def _escaped(path: Path) -> str:
    """Returns a path as it is written inside a Python string."""
    return str(path).replace("\\", "\\\\").replace("'", "\\'")
