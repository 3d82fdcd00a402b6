"""Finds dsh's sandbox, and makes room in it for package managers.

Inside, only the task's folder and the temporary folder are writable, so caches must move out of the home.
"""

import ctypes
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

from nightshift_desktop.agents.interface import Launch
from nightshift_desktop.bundled import resource
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.home import Home
from nightshift_desktop.system.environment import child_environment
from nightshift_desktop.text.language import tr

BUBBLEWRAP = "bubblewrap"

_CACHES = {
    "XDG_CACHE_HOME": "xdg",
    "npm_config_cache": "npm",
    "npm_config_devdir": "node-gyp",
    "npm_config_store_dir": "pnpm",
    "YARN_CACHE_FOLDER": "yarn",
    "YARN_GLOBAL_FOLDER": "yarn-global",
    "BUN_INSTALL_CACHE_DIR": "bun",
    "PIP_CACHE_DIR": "pip",
    "UV_CACHE_DIR": "uv",
    "GOCACHE": "go-build",
    "GOPATH": "go",
    "GOMODCACHE": "go/pkg/mod",
    "CARGO_HOME": "cargo",
    "GRADLE_USER_HOME": "gradle",
}
_LANDLOCK_CREATE_RULESET, _LANDLOCK_ASK_VERSION = 444, 1


def find() -> str:
    if _is_wine():
        raise NightshiftError(unavailable())
    if sys.platform != "linux":
        return "system"
    if _bubblewrap_works():
        return BUBBLEWRAP
    if ctypes.CDLL(None).syscall(_LANDLOCK_CREATE_RULESET, None, 0, _LANDLOCK_ASK_VERSION) > 0:
        return "Landlock"
    raise NightshiftError(unavailable())


def unavailable() -> str:
    """Why the sandbox does not work on this system, and what to do."""
    if sys.platform == "darwin":
        return tr(
            "The agent's sandbox cannot work here. It needs `sandbox-exec`, which macOS refuses inside "
            "another sandbox. Start Nightshift from Finder or Terminal, or set `sandbox = false` under "
            "[agents.dsh] to run without one."
        )
    if sys.platform == "win32":
        return tr(
            "The agent's sandbox cannot work here. "
            "Set `sandbox = false` under [agents.dsh] to run without one."
        )
    return tr(
        "The agent's sandbox cannot work here. Install bubblewrap (`sudo apt install bubblewrap`) and allow "
        "user namespaces, or set `sandbox = false` under [agents.dsh] to run without one."
    )


def prepare(kind: str, launch: Launch, home: Home) -> tuple[dict[str, str], dict[str, Any] | None]:
    """The variables for the agent, and the settings of its sandbox plugin."""
    if sys.platform == "win32":
        return {"NIGHTSHIFT_PREAMBLE": _caches_in_private_temp()}, None
    runner = None
    if kind == BUBBLEWRAP:
        cache, temporary = home.cache, launch.scratch / "tmp"
        temporary.mkdir(exist_ok=True)
        places = map(str, (temporary, cache, home.server_file))
        command = ["/bin/sh", str(resource("dsh", "bwrap.sh")), str(_bubblewrap()), *places]
        runner = {"runnerCommand": command, "runnerFailureSignatures": ["bwrap: "]}
    else:
        cache = Path(tempfile.gettempdir()) / f"nightshift-cache-{Path.home().name}"
    cache.mkdir(mode=0o700, exist_ok=True)
    _share_cargo_settings(
        Path(launch.environment.get("CARGO_HOME") or Path.home() / ".cargo"), cache / "cargo"
    )
    variables = {name: str(cache / folder) for name, folder in _CACHES.items()}
    return variables | ({"TMPDIR": "/tmp"} if runner else {}), runner


def _caches_in_private_temp() -> str:
    """PowerShell that runs before each command: only there is the sandbox's temporary folder known."""
    return "".join(f'$env:{name} = "$env:TEMP/cache/{folder}"; ' for name, folder in _CACHES.items())


def _share_cargo_settings(own: Path, moved: Path) -> None:
    # Cargo keeps its cache and its settings, such as a mirror, in the same folder.
    moved.mkdir(exist_ok=True)
    with suppress(OSError):
        if (own / "config.toml").is_file():
            os.symlink(own / "config.toml", moved / "config.toml")


def _is_wine() -> bool:
    """Wine refuses the change of permissions by which the sandbox works on Windows."""
    if sys.platform == "win32":
        return hasattr(ctypes.windll.ntdll, "wine_get_version")
    return False


def _bubblewrap() -> str | None:
    return shutil.which("bwrap", path=child_environment()["PATH"])


def _bubblewrap_works() -> bool:
    if (program := _bubblewrap()) is None:
        return False
    trial = [
        program,
        "--ro-bind",
        "/",
        "/",
        "--dev",
        "/dev",
        "--unshare-pid",
        "--proc",
        "/proc",
        "/bin/sh",
        "-c",
        ":",
    ]
    try:
        return subprocess.run(trial, env=child_environment(), capture_output=True, timeout=10).returncode == 0
    except (OSError, subprocess.TimeoutExpired):
        return False
