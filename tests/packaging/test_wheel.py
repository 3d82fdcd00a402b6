import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.proven_fix import run_proven_fix

pytestmark = [pytest.mark.slow, pytest.mark.real_dsh]

ROOT = Path(__file__).parents[2]


def files_in(folder):
    found = (file for file in folder.rglob("*") if file.is_file() and "__pycache__" not in file.parts)
    return {file.relative_to(folder) for file in found}


def test_the_wheel_works_outside_the_checkout(tmp_path, folder, stopped_app, private_home):
    site = tmp_path / "site"
    offline = ["--no-deps", "--no-index", "--no-build-isolation", "--no-compile", "--quiet"]
    subprocess.run([sys.executable, "-m", "pip", "install", *offline, "--target", site, ROOT], check=True)

    options = {"cwd": folder, "env": os.environ | {"PYTHONPATH": str(site)}, "encoding": "utf-8"}

    def python(*arguments):
        return subprocess.check_output([sys.executable, *arguments], **options).strip()

    resources = Path(python("-c", "from nightshift_desktop.bundled import resource; print(resource())"))
    assert resources.is_relative_to(site)
    assert files_in(resources) == files_in(ROOT / "resources")
    run_proven_fix(stopped_app.start(**options), folder.with_name("repository"), private_home / "secret")
