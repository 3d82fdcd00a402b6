#!/usr/bin/env python3
"""Sets Nightshift up in .venv, with the system packages it needs on Linux, and then:

python3 bootstrap.py run [ARGUMENTS]     starts it; the arguments go to `nightshift`
python3 bootstrap.py test [ARGUMENTS]    runs the tests; the arguments go to pytest
python3 bootstrap.py install             adds a `nightshift` command and a launcher entry for this user
python3 bootstrap.py develop             stops there, with the tests' and linters' tools installed
"""

# An older Python must get as far as the message about its version.
from __future__ import annotations

import hashlib
import importlib.util
import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
SCRIPTS = VENV / ("Scripts" if sys.platform == "win32" else "bin")
OLDEST_PYTHON = (3, 11)
MOST_WORKERS = 8

APP_PROGRAMS = {"bwrap": "bubblewrap", "xdg-open": "xdg-utils"}
TEST_PROGRAMS = {
    "Xvfb": "xvfb",
    "dbus-daemon": "dbus-daemon",
    "dunst": "dunst",
    "git": "git",
    "git-lfs": "git-lfs",
    "gnome-keyring-daemon": "gnome-keyring",
    "objdump": "binutils",
    "openbox": "openbox",
    "trayer": "trayer",
    "xdotool": "xdotool",
}


def say(message: str) -> None:
    # Standard output belongs to the command that follows, which may be printing JSON.
    print(f"bootstrap: {message}", file=sys.stderr, flush=True)


def succeeds(*command: str | Path) -> bool:
    return subprocess.run(command, cwd=ROOT, stdout=sys.stderr).returncode == 0


def missing_from_system(for_tests: bool) -> dict[str, str]:
    """Each missing library or program, and the Debian package that has it."""
    from nightshift_desktop.system.qt_libraries import loads, missing_libraries

    programs = APP_PROGRAMS | (TEST_PROGRAMS if for_tests else {})
    missing = missing_libraries() | {name: one for name, one in programs.items() if not shutil.which(name)}
    version = sysconfig.get_python_version()
    if not importlib.util.find_spec("ensurepip"):
        missing["ensurepip"] = f"python{version}-venv"
    # PyInstaller needs the shared library, which Debian's own Python does without.
    if for_tests and sys.base_prefix == "/usr" and not loads(library := f"libpython{version}.so.1.0"):
        missing[library] = f"libpython{version}"
    return missing


def way_to_root() -> list[str] | None:
    if os.geteuid() == 0:
        return []
    if not shutil.which("sudo"):
        return None
    can_ask = (
        sys.stdin.isatty() or subprocess.run(["sudo", "-n", "true"], capture_output=True).returncode == 0
    )
    return ["sudo"] if can_ask else None


def install_system_packages(for_tests: bool) -> bool:
    missing = missing_from_system(for_tests) if sys.platform == "linux" else {}
    if not missing:
        return True
    if not shutil.which("apt-get"):
        say(f"Install the packages of your distribution that provide: {', '.join(missing)}")
        return False
    packages = sorted(set(missing.values()))
    install = ["apt-get", "install", "--yes", "--no-install-recommends", *packages]
    if (as_root := way_to_root()) is not None:
        say(f"Installing system packages: {' '.join(packages)}")
        # One unreachable source fails the update, and the packages may still be had from the others.
        succeeds(*as_root, "apt-get", "update", "-qq")
        if succeeds(*as_root, "env", "DEBIAN_FRONTEND=noninteractive", *install, "-qq"):
            return True
    say(f"System packages are missing. Run:\n\n    sudo apt-get update && sudo {shlex.join(install)}\n")
    return False


def install_project(for_tests: bool) -> None:
    """Does nothing while pyproject.toml and the checkout's place are as they were the last time."""
    wanted = hashlib.sha256(os.fsencode(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    stamp = VENV / ("installed-for-tests" if for_tests else "installed")
    has_python = shutil.which("python", path=SCRIPTS)
    if has_python and stamp.is_file() and stamp.read_text() == wanted:
        return
    say(f"Installing Nightshift into {VENV}")
    has_pip = shutil.which("pip", path=SCRIPTS)
    if not (has_python and has_pip) and not succeeds(sys.executable, "-m", "venv", "--clear", VENV):
        sys.exit(f"bootstrap: {VENV} could not be made. The reason is above.")
    pip = [SCRIPTS / "python", "-m", "pip", "install", "--disable-pip-version-check"]
    if not succeeds(*pip, "--editable", ".[dev]" if for_tests else "."):
        sys.exit("bootstrap: pip could not install Nightshift. Check the network, and run this again.")
    for done in (stamp, VENV / "installed"):
        done.write_text(wanted)


def become(*command: str | Path) -> int:
    """Where it can, replaces this process, so that signals reach the command."""
    if sys.platform != "win32":
        os.execv(command[0], command)
    return subprocess.call(command)


def run(arguments: list[str]) -> int:
    return become(SCRIPTS / "nightshift", *arguments)


def test(arguments: list[str]) -> int:
    os.chdir(ROOT)
    workers = min(max(2, os.cpu_count() or 2), MOST_WORKERS)
    return become(SCRIPTS / "python", "-m", "pytest", "-n", str(workers), "--dist", "worksteal", *arguments)


def install(_: list[str]) -> int:
    folder = Path.home() / ".local" / "bin"
    folder.mkdir(parents=True, exist_ok=True)
    if sys.platform == "win32":
        command = folder / "nightshift.cmd"
        command.write_text(f'@"{SCRIPTS / "nightshift.exe"}" %*\n', encoding="oem")
    else:
        command = folder / "nightshift"
        if command.exists() and not command.is_symlink():
            sys.exit(f"bootstrap: {command} is another program's. Move it away, and run this again.")
        command.unlink(missing_ok=True)
        command.symlink_to(SCRIPTS / "nightshift")
    say(f"Installed {command}. It runs from {ROOT}, so keep that folder.")
    if str(folder) not in os.get_exec_path():
        say(f"Add {folder} to your PATH.")
    launcher = "from nightshift_desktop.system.autostart import install_launcher; install_launcher()"
    return 0 if succeeds(SCRIPTS / "python", "-c", launcher) else 1


COMMANDS = {"run": run, "test": test, "install": install, "develop": lambda _: 0}


def main(name: str = "", *arguments: str) -> int:
    if name not in COMMANDS:
        print(__doc__, file=sys.stderr)
        return 0 if name in ("-h", "--help") else 2
    if sys.version_info < OLDEST_PYTHON:
        say(f"Nightshift needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
        return 1
    for_tests = name in ("test", "develop")
    # The command line and `serve` work without the desktop's packages; the tests do not.
    if not install_system_packages(for_tests) and for_tests:
        return 1
    install_project(for_tests)
    return COMMANDS[name](list(arguments))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
