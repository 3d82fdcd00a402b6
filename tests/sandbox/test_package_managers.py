"""With no setting of Nightshift's, the real dsh adds a dependency and the check passes, for each manager.

The user's settings name a mirror, whose files come from another host. Both are served on loopback.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.platforms import needs_tool
from tests.support.repositories import new_repository, write

TOOLS = Path(__file__).parents[2] / ".tools"
FOLDERS = [TOOLS / name for name in ("node/bin", "pnpm/node_modules/.bin", "uv/bin", "rust/bin")]
PATH = os.pathsep.join([*map(str, FOLDERS), os.path.dirname(sys.executable), os.environ["PATH"]])
RUSTUP_HOME = os.environ.get("RUSTUP_HOME") or str(Path.home() / ".rustup")
INDEX, FILES = "http://mirror.test", "http://files.test"
NODE_PROJECT = {"package.json": '{"name": "app", "scripts": {"test": "node -p \\"require(\'ms\')\\""}}'}

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="about bubblewrap"),
    pytest.mark.slow,
    pytest.mark.real_dsh,
]


def needs(program):
    return needs_tool(program, shutil.which(program, path=PATH), ".ci/install-package-managers")


@pytest.fixture(autouse=True)
def user(web, private_home, monkeypatch):
    monkeypatch.setenv("PATH", PATH)
    monkeypatch.setenv("RUSTUP_HOME", RUSTUP_HOME)
    cargo = f'[source.crates-io]\nreplace-with = "mirror"\n[source.mirror]\nregistry = "sparse+{INDEX}/"\n'
    settings = {
        ".npmrc": f"registry={INDEX}/\naudit=false\nupdate-notifier=false\n",
        ".config/pip/pip.conf": f"[global]\nindex-url={INDEX}/simple\ntrusted-host=mirror.test files.test\n",
        ".config/uv/uv.toml": f'index-url = "{INDEX}/simple"\n',
        ".cargo/config.toml": cargo,
    }
    write(private_home, settings)
    for name in ("ms", "older"):
        web.add_npm_package(INDEX, FILES, name)
    web.add_wheel(f"{INDEX}/simple", FILES, "speller")
    web.add_crate(INDEX, FILES, "seven")


def as_the_user(folder, command):
    done = subprocess.run(command, shell=True, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def assert_it_works(app, command, check):
    task_id = app.add(f"@bash ({command}) > log 2>&1", "@say added", check=[f"cat log; {check}"])
    task = app.until(task_id, lambda task: task["endedAt"])
    assert (task["verdict"], task["denied"]) == ("passed", []), app.get("brief", id=task["id"])["acceptance"]


@needs("npm")
def test_npm(app, folder):
    write(folder, NODE_PROJECT)
    assert_it_works(app, "npm install ms", "npm test")


@needs("pnpm")
def test_pnpm_in_an_installed_project(app, folder, private_home):
    write(folder, NODE_PROJECT)
    as_the_user(folder, "pnpm add older")
    store = private_home / ".local/share/pnpm/store"
    before = set(store.rglob("*"))
    assert_it_works(app, "pnpm add ms", "pnpm test")
    assert before
    assert set(store.rglob("*")) == before


@needs("pnpm")
def test_pnpm_on_a_branch(app, folder):
    new_repository(folder, NODE_PROJECT | {".gitignore": "node_modules\n"})
    as_the_user(folder, "pnpm add older && git add . && git commit -m Install")
    assert_it_works(app, "pnpm add ms", "pnpm test")


def test_pip_with_a_venv(app, folder):
    as_the_user(folder, f"{sys.executable} -m venv .venv")
    assert_it_works(app, ".venv/bin/python -m pip install speller", ".venv/bin/speller")


@needs("uv")
def test_uv_and_uvx(app, folder):
    write(folder, {"pyproject.toml": '[project]\nname = "app"\nversion = "1"\n'})
    as_the_user(folder, "uv sync")
    assert_it_works(app, "uvx speller && uv add speller", "grep 'speller ran' log && uv run speller")


@needs("cargo")
def test_cargo(app, folder):
    manifest = '[package]\nname = "app"\nversion = "0.1.0"\nedition = "2021"\n[dependencies]\n'
    write(folder, {"Cargo.toml": manifest, "src/lib.rs": "#[test] fn n() { assert_eq!(seven::N, 7) }"})
    assert_it_works(app, "echo 'seven = \"1\"' >> Cargo.toml && cargo fetch", "cargo test --offline --lib")
