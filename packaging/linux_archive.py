"""Packs the folder that PyInstaller built on Linux into an archive, which unpacks as nightshift/."""

import argparse
import platform
import sys
import tarfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

from nightshift_desktop import __version__  # noqa: E402


def without_owner(entry: tarfile.TarInfo) -> tarfile.TarInfo:
    """Unpacked by root, the files would otherwise belong to whoever has the builder's user id."""
    entry.uid = entry.gid = 0
    entry.uname = entry.gname = "root"
    return entry


def build(folder: Path, output: Path) -> Path:
    if not (folder / "nightshift").is_file():
        sys.exit(f"{folder} is not a Linux build. Run `pyinstaller packaging/pyinstaller.spec` on Linux.")
    output.mkdir(parents=True, exist_ok=True)
    archive = output.resolve() / f"nightshift-{__version__}-linux-{platform.machine()}.tar.gz"
    with tarfile.open(archive, "w:gz", compresslevel=6) as tar:
        tar.add(folder.resolve(), "nightshift", filter=without_owner)
        tar.add(ROOT / "LICENSE", "nightshift/LICENSE", filter=without_owner)
    return archive


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=Path("dist/nightshift"))
    parser.add_argument("--output", type=Path, default=Path("dist"), help="the folder for the archive")
    given = parser.parse_args()
    print(build(given.folder, given.output))


if __name__ == "__main__":
    main()
