#!/usr/bin/env python3
"""Sets Nightshift up in .venv, with the system packages it needs on Linux, and then:

python3 bootstrap.py run [ARGUMENTS]     starts it; the arguments go to `nightshift`
python3 bootstrap.py test [ARGUMENTS]    runs the tests, and with --all the slow ones; the rest go to pytest
python3 bootstrap.py install             adds a `nightshift` command and a launcher entry for this user
python3 bootstrap.py develop             stops there, with the tests' and linters' tools installed
"""

# An older Python must get as far as the message about its version.
from __future__ import annotations

import hashlib
import importlib.util
import os
import platform
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
SCRIPTS = VENV / ("Scripts" if sys.platform == "win32" else "bin")
LOG = ROOT / "setup.log"
OLDEST_PYTHON = (3, 11)
MOST_WORKERS = 8
LINES_SHOWN_ON_FAILURE = 25
LARGE_DOWNLOAD_MB = 30

# The agent (deepseek-harness-runtime-bin) and Qt (PySide6) are built for nothing older.
OLDEST_MACOS = "14"
OLDEST_GLIBC = {"x86_64": "2.34", "aarch64": "2.39"}
OLDEST_WINDOWS = "10.0.17763"

NETWORK_TROUBLE = re.compile(r"Retrying \(|ConnectionError|ProxyError|SSLError|timed out|Connection broken")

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
SLOW_TESTS_INSTALLERS = (".ci/install-agents", ".ci/install-package-managers", ".ci/install-wayland")


def say(message: str) -> None:
    # Standard output belongs to the command that follows, which may be printing JSON.
    print(f"bootstrap: {message}", file=sys.stderr, flush=True)


def succeeds(*command: str | Path) -> bool:
    return subprocess.run(command, cwd=ROOT, stdout=sys.stderr).returncode == 0


def failure_of(*command: str | Path, on_line: Callable[[str], None] = lambda line: None) -> str | None:
    """Runs it with its output going to the log. Returns that output if it failed."""
    lines = [f"$ {shlex.join(map(str, command))}\n"]
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    process = subprocess.Popen(command, cwd=ROOT, text=True, errors="replace", **streams)
    with process, LOG.open("a", encoding="utf-8", buffering=1) as log:
        log.write(lines[0])
        for line in process.stdout:
            log.write(line)
            lines.append(line)
            on_line(line)
    return "".join(lines) if process.returncode else None


def show_failure(output: str) -> None:
    print(*output.splitlines()[-LINES_SHOWN_ON_FAILURE:], sep="\n", file=sys.stderr)
    say(f"The whole log is in {LOG}")


def is_older(version: str, oldest: str) -> bool:
    def numbers(text: str) -> list[int]:
        return [int(number) for number in re.findall(r"\d+", text)]

    return numbers(version) < numbers(oldest)


def unmet_need() -> str | None:
    """What Nightshift needs and this system is not, which pip would only call a missing package."""
    if sys.platform == "darwin":
        version = platform.mac_ver()[0]
        # A Python built for an old macOS is told that every later one is 10.16.
        if version != "10.16" and is_older(version, OLDEST_MACOS):
            return f"macOS {OLDEST_MACOS} or newer, and this is {version}"
        return None
    if sys.platform == "win32":
        if sysconfig.get_platform() != "win-amd64":
            return f"the x64 build of Python, on an ARM computer too, and this is {sysconfig.get_platform()}"
        if is_older(platform.version(), OLDEST_WINDOWS):
            return f"Windows 10 version 1809 or newer, and this is {platform.version()}"
        return None
    if sys.platform == "linux":
        return unmet_need_of_linux()
    return f"Linux, macOS or Windows, and this is {sys.platform}"


def unmet_need_of_linux() -> str | None:
    machine = platform.machine()
    if machine not in OLDEST_GLIBC:
        return f"a 64-bit x86 or ARM processor, and this is {machine}"
    library, version = platform.libc_ver()
    if library != "glibc":
        return "a Linux with glibc. This one has another C library, as Alpine does"
    if is_older(version, OLDEST_GLIBC[machine]):
        examples = "Debian 12 and Ubuntu 22.04" if machine == "x86_64" else "Debian 13 and Ubuntu 24.04"
        return f"glibc {OLDEST_GLIBC[machine]} or newer, as in {examples}, and this is {version}"
    return None


def speaks_chinese() -> bool:
    """As the app will decide: by config.toml, or else by the locale."""
    import tomllib

    usual_folder = Path(os.environ.get("XDG_CONFIG_HOME") or "~/.config", "nightshift")
    config = Path(os.environ.get("NIGHTSHIFT_HOME") or usual_folder).expanduser() / "config.toml"
    try:
        language = tomllib.loads(config.read_text(encoding="utf-8-sig")).get("language", "auto")
    except (OSError, ValueError):
        language = "auto"
    if language == "auto":
        language = os.environ.get("LC_ALL") or os.environ.get("LC_MESSAGES") or os.environ.get("LANG")
    return str(language).lower().startswith("zh")


def missing_for_chinese() -> dict[str, str]:
    font = {"a Chinese font": "fonts-noto-cjk"}
    if not shutil.which("fc-list"):
        return font | {"fc-list": "fontconfig"}
    installed = subprocess.run(["fc-list", ":lang=zh-cn"], capture_output=True).stdout
    return {} if installed else font


def missing_from_system(for_tests: bool) -> dict[str, str]:
    """Each missing library or program, and the Debian package that has it."""
    from nightshift_desktop.system.qt_libraries import loads, missing_libraries

    programs = APP_PROGRAMS | (TEST_PROGRAMS if for_tests else {})
    missing = missing_libraries() | {name: one for name, one in programs.items() if not shutil.which(name)}
    if speaks_chinese():
        missing |= missing_for_chinese()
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
        failure_of(*as_root, "apt-get", "update", "-qq")
        failure = failure_of(*as_root, "env", "DEBIAN_FRONTEND=noninteractive", *install, "-qq")
        if failure is None:
            return True
        show_failure(failure)
    say(f"System packages are missing. Run:\n\n    sudo apt-get update && sudo {shlex.join(install)}\n")
    return False


def tell_progress(line: str) -> None:
    """Picks from pip's lines the few that come before a wait."""
    if download := re.search(r"Downloading (?:\S*/)?(\w+)-\S+ \((\d+)[.\d]* MB\)", line):
        if int(download[2]) >= LARGE_DOWNLOAD_MB:
            say(f"Downloading {download[1]} ({download[2]} MB)")
    elif line.startswith("Installing collected packages"):
        say(f"Unpacking {line.count(',') + 1} packages")


def run_pip(*arguments: str) -> None:
    pip = [SCRIPTS / "python", "-m", "pip", "install", "--disable-pip-version-check", "--no-input"]
    if failure := failure_of(*pip, *arguments, on_line=tell_progress):
        show_failure(failure)
        if NETWORK_TROUBLE.search(failure):
            sys.exit("bootstrap: pip could not reach its packages. Check the network, and run this again.")
        sys.exit("bootstrap: pip could not install Nightshift. Its reason is above.")


def install_project(for_tests: bool) -> None:
    """Does nothing while pyproject.toml and the checkout's place are as they were the last time."""
    wanted = hashlib.sha256(os.fsencode(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    stamp = VENV / ("installed-for-tests" if for_tests else "installed")
    has_python = shutil.which("python", path=SCRIPTS)
    if has_python and stamp.is_file() and stamp.read_text() == wanted:
        return
    say(f"Installing Nightshift into {VENV}. This can take a few minutes.")
    has_pip = shutil.which("pip", path=SCRIPTS)
    if not (has_python and has_pip) and not succeeds(sys.executable, "-m", "venv", "--clear", VENV):
        sys.exit(f"bootstrap: {VENV} could not be made. The reason is above.")
    run_pip("--editable", ".[dev]" if for_tests else ".")
    for done in (stamp, VENV / "installed"):
        done.write_text(wanted)
    say("Nightshift is set up.")


def become(*command: str | Path) -> int:
    """Where it can, replaces this process, so that signals reach the command."""
    if sys.platform != "win32":
        os.execv(command[0], command)
    return subprocess.call(command)


def run(arguments: list[str]) -> int:
    return become(SCRIPTS / "nightshift", *arguments)


def test(arguments: list[str]) -> int:
    os.chdir(ROOT)
    if "--all" in arguments and sys.platform == "linux":
        for installer in SLOW_TESTS_INSTALLERS:
            if not succeeds("bash", installer):
                say(f"{installer} failed, so the tests that need its programs will fail too.")
    # Many tests mostly wait for an agent or a desktop, so a core serves two.
    workers = min(2 * (os.cpu_count() or 1), MOST_WORKERS)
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
    if need := unmet_need():
        say(f"Nightshift needs {need}.")
        return 1
    for_tests = name in ("test", "develop")
    # The command line and `serve` work without the desktop's packages; the tests do not.
    if not install_system_packages(for_tests) and for_tests:
        return 1
    install_project(for_tests)
    return COMMANDS[name](list(arguments))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
