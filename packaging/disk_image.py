"""Packs the app that PyInstaller built on macOS into a disk image, beside a link to Applications."""

import argparse
import platform
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

from nightshift_desktop import __version__  # noqa: E402


def run(*command: str | Path) -> None:
    if subprocess.run(command, stdout=sys.stderr).returncode != 0:
        sys.exit(f"{command[0]} could not make the disk image. The reason is above.")


def build(app: Path, output: Path) -> Path:
    if not (app / "Contents" / "Info.plist").is_file():
        sys.exit(f"{app} is not a macOS build. Run `pyinstaller packaging/pyinstaller.spec` on macOS.")
    output.mkdir(parents=True, exist_ok=True)
    image = output.resolve() / f"nightshift-{__version__}-macos-{platform.machine()}.dmg"
    with tempfile.TemporaryDirectory() as volume:
        # ditto keeps the links and the extended attributes that the app's signature depends on.
        run("ditto", app, Path(volume, "Nightshift.app"))
        Path(volume, "Applications").symlink_to("/Applications")
        Path(volume).chmod(0o755)
        run(
            "hdiutil",
            "create",
            "-volname",
            "Nightshift",
            "-srcfolder",
            volume,
            "-format",
            "ULFO",
            "-ov",
            image,
        )
    return image


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("app", nargs="?", type=Path, default=Path("dist/Nightshift.app"))
    parser.add_argument("--output", type=Path, default=Path("dist"), help="the folder for the image")
    given = parser.parse_args()
    print(build(given.app, given.output))


if __name__ == "__main__":
    main()
