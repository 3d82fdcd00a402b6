"""Packs the folder that PyInstaller built on Windows into an installer. It needs NSIS, on any system."""

import argparse
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

from nightshift_desktop import __version__  # noqa: E402


def find_makensis() -> str:
    usual = Path(os.environ.get("PROGRAMFILES(X86)", "/"), "NSIS")
    program = shutil.which("makensis") or shutil.which("makensis", path=usual)
    if program is None:
        sys.exit("makensis was not found. Install NSIS: `apt install nsis`, or `winget install NSIS.NSIS`.")
    return program


def build(folder: Path, output: Path, compressed: bool) -> Path:
    if not (folder / "nightshiftw.exe").is_file():
        sys.exit(f"{folder} is not a Windows build. Run `pyinstaller packaging/pyinstaller.spec` on Windows.")
    output.mkdir(parents=True, exist_ok=True)
    installer = output.resolve() / f"nightshift-{__version__}-windows-x64.exe"
    values = {
        "FILES": folder.resolve() / "*",
        "OUTPUT": installer,
        "ICON": ROOT / "resources" / "icons" / "nightshift.ico",
        "VERSION": __version__,
    }
    makensis = find_makensis()
    command = [makensis, "-V2", "-WX", "-INPUTCHARSET", "UTF8"]
    command += [f"-D{name}={value}" for name, value in values.items()]
    # The NSIS that is made for Windows has only 32-bit parts. They run everywhere but under a 64-bit Wine.
    if sys.platform != "win32":
        command.append("-DAMD64")
    if not compressed:
        command.append("-DUNCOMPRESSED")
    if subprocess.run([*command, ROOT / "packaging" / "installer.nsi"]).returncode != 0:
        sys.exit("NSIS could not build the installer. The reason is above.")
    return installer


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=Path("dist/nightshift"))
    parser.add_argument("--output", type=Path, default=Path("dist"), help="the folder for the installer")
    parser.add_argument("--uncompressed", action="store_true", help="for a test: larger, but made in seconds")
    given = parser.parse_args()
    print(build(given.folder, given.output, compressed=not given.uncompressed))


if __name__ == "__main__":
    main()
