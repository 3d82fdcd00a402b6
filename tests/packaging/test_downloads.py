"""The scripts that pack a frozen build, on a small stand-in for one."""

import os
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

from nightshift_desktop import __version__

PACKAGING = Path(__file__).parents[2] / "packaging"
pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="They pack links, for Linux and macOS")


def pack(script, build, output):
    command = [sys.executable, PACKAGING / script, build, "--output", output]
    return subprocess.run(command, capture_output=True, text=True)


def program(path, script):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)


def test_the_linux_archive_keeps_links_and_the_right_to_execute(tmp_path, folder):
    program(folder / "nightshift", "echo unpacked")
    (folder / "library.so").symlink_to("nightshift")

    archive = Path(pack("linux_archive.py", folder, tmp_path / "dist").stdout.strip())
    assert archive.name.startswith(f"nightshift-{__version__}-linux-")
    subprocess.run(["tar", "-xzf", archive, "-C", tmp_path], check=True)
    assert subprocess.check_output([tmp_path / "nightshift/nightshift"]) == b"unpacked\n"
    assert (tmp_path / "nightshift/library.so").is_symlink()
    with tarfile.open(archive) as tar:
        assert "nightshift/LICENSE" in tar.getnames()


def test_the_disk_image_is_made_of_the_app_and_a_link_to_applications(tmp_path, folder, monkeypatch):
    (folder / "Contents").mkdir()
    (folder / "Contents/Info.plist").touch()
    program(tmp_path / "bin/ditto", 'cp -R "$1" "$2"')
    program(tmp_path / "bin/hdiutil", 'for image; do :; done; cd "$5" && ls -F > "$image"')
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=os.pathsep)

    image = Path(pack("disk_image.py", folder, tmp_path / "dist").stdout.strip())
    assert image.name.startswith(f"nightshift-{__version__}-macos-")
    assert image.read_text().split() == ["Applications@", "Nightshift.app/"]


@pytest.mark.parametrize("script", ["linux_archive.py", "disk_image.py"])
def test_a_folder_that_is_no_build_is_refused(tmp_path, folder, script):
    result = pack(script, folder, tmp_path / "dist")
    assert result.returncode == 1
    assert "pyinstaller packaging/pyinstaller.spec" in result.stderr
