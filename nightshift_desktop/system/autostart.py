"""Starting at login, and the entry in a Linux desktop's list of applications."""

import os
import plistlib
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from platformdirs.unix import Unix

from nightshift_desktop.bundled import resource
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.system.environment import own_command
from nightshift_desktop.text.language import tr

_DESKTOP_FILE = "nightshift.desktop"


class XdgAutostart:
    def __init__(self) -> None:
        self._file = Unix().user_config_path / "autostart" / _DESKTOP_FILE

    def is_enabled(self) -> bool:
        # A desktop's own settings switch an entry off by adding one of these lines.
        switched_off = rb"(?m)^(Hidden=true|X-GNOME-Autostart-enabled=false)"
        return self._file.is_file() and not re.search(switched_off, self._file.read_bytes())

    def enable(self, command: list[str], variables: dict[str, str]) -> None:
        _write(self._file, _desktop_entry(command, variables))

    def disable(self) -> None:
        self._file.unlink(missing_ok=True)


class LaunchAgent:
    LABEL = "app.nightshift.desktop"

    def __init__(self) -> None:
        self._file = Path.home() / "Library" / "LaunchAgents" / f"{self.LABEL}.plist"

    def is_enabled(self) -> bool:
        return self._file.is_file()

    def enable(self, command: list[str], variables: dict[str, str]) -> None:
        agent = {
            "Label": self.LABEL,
            "ProgramArguments": command,
            "EnvironmentVariables": variables,
            "RunAtLoad": True,
            "ProcessType": "Interactive",
        }
        _write(self._file, plistlib.dumps(agent))

    def disable(self) -> None:
        self._file.unlink(missing_ok=True)


if sys.platform == "win32":
    import winreg

    class RunKey:
        KEY = r"Software\Microsoft\Windows\CurrentVersion\Run"
        NAME = "Nightshift"

        def is_enabled(self) -> bool:
            with suppress(FileNotFoundError), winreg.OpenKey(winreg.HKEY_CURRENT_USER, self.KEY) as key:
                return bool(winreg.QueryValueEx(key, self.NAME)[0])
            return False

        def enable(self, command: list[str], variables: dict[str, str]) -> None:
            # Only cmd could set a variable, and it opens a console. So the home goes by its option.
            variables = dict(variables)
            home = ["--home", variables.pop("NIGHTSHIFT_HOME")] if "NIGHTSHIFT_HOME" in variables else []
            line = f'"{_without_console(command[0])}" {subprocess.list2cmdline([*command[1:], *home])}'
            if variables:
                settings = "".join(f'set "{name}={value}" && ' for name, value in variables.items())
                line = f'cmd.exe /d /c {settings}start "" {line}'
            with winreg.CreateKey(winreg.HKEY_CURRENT_USER, self.KEY) as key:
                winreg.SetValueEx(key, self.NAME, 0, winreg.REG_SZ, line)

        def disable(self) -> None:
            with suppress(FileNotFoundError), winreg.CreateKey(winreg.HKEY_CURRENT_USER, self.KEY) as key:
                winreg.DeleteValue(key, self.NAME)

    def _without_console(program: str) -> str:
        """The variant of a Windows program that opens no console: pythonw.exe or nightshiftw.exe."""
        path = Path(program)
        twin = path.with_name(re.sub(r"(?i)^(python|nightshift)(?!w)", r"\1w", path.name))
        return str(twin) if twin.exists() else program

    _LoginItem = RunKey
elif sys.platform == "darwin":
    _LoginItem = LaunchAgent
else:
    _LoginItem = XdgAutostart


def is_enabled() -> bool:
    return _LoginItem().is_enabled()


def set_enabled(enabled: bool) -> None:
    with _explained():
        if enabled:
            _LoginItem().enable([*own_command(), "--hidden"], _variables_to_keep())
        else:
            _LoginItem().disable()


def install_launcher() -> None:
    """List Nightshift among the user's applications. Only Linux needs this; elsewhere it does nothing."""
    if sys.platform != "linux":
        return
    data = Unix().user_data_path
    with _explained():
        for icon in resource("icons").glob("nightshift-*.png"):
            size = icon.stem.removeprefix("nightshift-")
            _write(data / f"icons/hicolor/{size}x{size}/apps/nightshift.png", icon.read_bytes())
        scalable = resource("icons", "nightshift.svg").read_bytes()
        _write(data / "icons/hicolor/scalable/apps/nightshift.svg", scalable)
        _write(data / "applications" / _DESKTOP_FILE, _desktop_entry(own_command(), _variables_to_keep()))


def _variables_to_keep() -> dict[str, str]:
    home = os.environ.get("NIGHTSHIFT_HOME")
    return {"NIGHTSHIFT_HOME": str(Path(home).expanduser().absolute())} if home else {}


def _desktop_entry(command: list[str], variables: dict[str, str]) -> bytes:
    if variables:
        command = ["env", *(f"{name}={value}" for name, value in variables.items()), *command]
    template = resource(_DESKTOP_FILE).read_text(encoding="utf-8")
    line = " ".join(map(_exec_argument, command))
    return template.replace("Exec=nightshift", f"Exec={line}").encode(errors="surrogateescape")


def _exec_argument(argument: str) -> str:
    """Quotes an argument for a desktop entry.

    The Desktop Entry Specification escapes twice: once as an argument, then as a string value.
    """
    if re.fullmatch(r"[\w./=-]+", argument):
        return argument
    quoted = '"' + re.sub(r'["`$\\]', r"\\\g<0>", argument) + '"'
    return quoted.replace("\\", "\\\\").replace("\n", "\\n").replace("%", "%%")


def _write(file: Path, content: bytes) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(content)


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = tr("Nightshift cannot change how it is started: {error}.").format(error=error)
        raise NightshiftError(cause, tr("Make sure that you may write there, and try again.")) from None
