"""Dependencies follow the lock file. Every package here is a local file."""

import asyncio
import base64
import hashlib
import io
import json
import os
import shutil
import subprocess
import tarfile
import time
import venv
import zipfile
from pathlib import Path

import pytest

from nightshift_desktop.checker.cache import DependencyCache
from nightshift_desktop.checker.environment import plan_environment, reinstall_commands
from nightshift_desktop.checker.managers import manager_of_lock_file
from nightshift_desktop.checker.preparing import Preparation, Unprepared
from nightshift_desktop.contract.acceptance import Result
from nightshift_desktop.contract.terms import Contract
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.git.repository import Repository
from nightshift_desktop.tasks.outcomes import Outcome
from tests.support.platforms import needs_tool
from tests.support.repositories import commit, git, write

needs_npm = needs_tool("npm", shutil.which("npm"))
needs_cargo = needs_tool("cargo", shutil.which("cargo"))


def package(**dependencies):
    return json.dumps({"name": "shop", "version": "1.0.0", "dependencies": dependencies})


def tarball(name, version, files):
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w:gz") as packed:
        for path, text in {"package.json": json.dumps({"name": name, "version": version}), **files}.items():
            entry = tarfile.TarInfo(f"package/{path}")
            entry.size = len(text)
            packed.addfile(entry, io.BytesIO(text.encode()))
    return archive.getvalue()


def wheel(name, version):
    archive = io.BytesIO()
    record = f"{name}-{version}.dist-info"
    with zipfile.ZipFile(archive, "w") as packed:
        packed.writestr(f"{name}.py", f"VERSION = {version}")
        packed.writestr(f"{record}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n")
        packed.writestr(f"{record}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        packed.writestr(f"{record}/RECORD", "")
    return {f"wheels/{name}-{version}-py3-none-any.whl": archive.getvalue()}


def plan(project, changes=None, checks=("true",), subfolder="", **delivery):
    """The environment for a commit with these changes, which the user's checkout does not have."""
    tip = project.task("changes", changes).tip if changes else "main"
    contract = Contract(acceptance=[{"run": check} for check in checks], delivery=delivery)
    return plan_environment(project.repository, tip, subfolder, contract)


def commands(environment):
    return [(one.project.folder, *one.commands) for one in environment.installations]


def installed_long_ago(folder):
    for place in folder.rglob("*"):
        os.utime(place, (1, 1), follow_symlinks=False)


@pytest.mark.parametrize(
    ("manifest", "lock_file", "command"),
    [
        ("package.json", "package-lock.json", "npm ci"),
        ("package.json", "pnpm-lock.yaml", "pnpm install --frozen-lockfile"),
        ("package.json", "yarn.lock", "yarn install --frozen-lockfile"),
        ("package.json", "bun.lock", "bun install --frozen-lockfile"),
        ("pyproject.toml", "uv.lock", "uv sync --locked"),
        ("pyproject.toml", "poetry.lock", "poetry install"),
        ("Cargo.toml", "Cargo.lock", "cargo fetch --locked"),
        ("go.mod", "go.sum", "go mod download"),
    ],
)
def test_a_changed_lock_file_is_installed_by_its_own_manager(project, manifest, lock_file, command):
    commit(project.root, {manifest: package(ms="1") if manifest == "package.json" else "", lock_file: "# 1"})
    ((_, planned),) = commands(plan(project, {lock_file: "# 2"}))
    assert planned.startswith(command)
    assert manager_of_lock_file(lock_file).relock.split()[0] == command.split()[0]


@pytest.mark.parametrize(
    ("changes", "is_the_users"),
    [
        ({"package.json": package(ms="1")[:-1] + ', "scripts": {"test": "true"}}'}, True),
        ({"examples/demo/package.json": package(left="1")}, True),
        ({"package.json": package(ms="2")}, False),
        ({"package.json": package(ms="1", more="1")}, False),
    ],
)
def test_the_users_packages_are_used_while_the_dependencies_are_theirs(project, changes, is_the_users):
    commit(project.root, {"package.json": package(ms="1")})
    write(project.root, {"node_modules/ms/package.json": '{"version": "1.0.0"}'})
    environment = plan(project, changes)
    assert ("node_modules" in environment.brought, not environment.installations) == (is_the_users,) * 2


@pytest.mark.parametrize(("version", "is_behind"), [("1.0.0", True), ("2.1.0", False)])
def test_packages_that_the_user_has_not_reinstalled_are_not_used(project, version, is_behind):
    write(project.root, {"node_modules/ms/package.json": json.dumps({"version": version})})
    installed_long_ago(project.root / "node_modules")
    commit(project.root, {"package.json": package(ms="^2.0.0")})
    assert bool(plan(project).installations) == is_behind


def test_crates_are_fetched_before_the_first_build_so_that_an_outage_fails_no_check(project):
    commit(project.root, {"Cargo.toml": ""})
    assert commands(plan(project, checks=["cargo test"])) == [("", "cargo fetch")]
    assert commands(plan(project, checks=["pytest"])) == []
    (project.root / "target").mkdir()
    assert commands(plan(project, checks=["cargo test"])) == []


def test_a_workspace_is_one_project_and_only_needed_projects_are_installed(project):
    members = {"web/packages/ui/package.json": package(ms="1"), "web/pnpm-workspace.yaml": "packages: []"}
    files = {"web/package.json": package(), "web/pnpm-lock.yaml": "", "demo/package.json": package(ms="1")}
    commit(project.root, files | members)
    wanted = [("web", "pnpm install --frozen-lockfile")]
    assert commands(plan(project)) == []
    assert commands(plan(project, checks=["cd web && pnpm test"])) == wanted
    assert commands(plan(project, subfolder="web/packages/ui")) == wanted
    assert commands(plan(project, subfolder="web", setup="./install")) == []


@pytest.mark.parametrize("variable", ["VIRTUAL_ENV", "CONDA_PREFIX"])
def test_an_active_environment_is_used_until_the_requirements_differ(
    project, tmp_path, monkeypatch, variable
):
    commit(project.root, {"requirements.txt": "left==1\n"})
    active = tmp_path / "active"
    venv.create(active, symlinks=True)
    (site,) = active.glob("lib/*/site-packages")
    write(
        site, {f"{name}.dist-info/RECORD": "" for name in ("left-1", "pytest-8", "pytest_cov-5", "numpy-2")}
    )
    monkeypatch.delenv("VIRTUAL_ENV", raising=False)
    monkeypatch.setenv(variable, str(active))
    monkeypatch.setenv("PATH", f"{active / 'bin'}{os.pathsep}{os.environ['PATH']}")
    assert plan(project).installations == []
    ((_, _, install),) = commands(plan(project, {"requirements.txt": "left==2\n"}, checks=["pytest -q"]))
    assert install.endswith("-r requirements.txt pytest==8 pytest-cov==5")


def test_poetrys_default_environment_is_brought(project, tmp_path, monkeypatch):
    commit(project.root, {"pyproject.toml": "", "poetry.lock": ""})
    digest = base64.urlsafe_b64encode(hashlib.sha256(bytes(project.root)).digest()).decode()[:8]
    venv.create(tmp_path / f"poetry/virtualenvs/shop-{digest}-py3.11", symlinks=True)
    monkeypatch.delenv("VIRTUAL_ENV", raising=False)
    monkeypatch.setenv("POETRY_CACHE_DIR", str(tmp_path / "poetry"))
    environment = plan(project)
    assert (environment.brought[".venv"].name, environment.installations) == (f"shop-{digest}-py3.11", [])


@pytest.mark.parametrize(
    "text", ["[[[", "project = 1", "[project]\ndependencies = 1\n[dependency-groups]\ndev = 2", 'path = ":!"']
)
def test_a_broken_manifest_is_left_for_its_manager_to_explain(project, text):
    commit(project.root, {"pyproject.toml": text, "package.json": text})
    assert plan(project).installations == []


@pytest.mark.slow
def test_dependencies_that_cannot_be_installed_leave_the_work_unverified(project, bench):
    commit(project.root, {"environment.yml": "dependencies: [numpy]"})
    task_id = bench.run("Adds", {"environment.yml": "dependencies: [numpy, scipy]"}, check=["true"])
    assert bench.task(task_id)["verdict"] == "unverified"
    assert (
        "conda can only install them through a `setup`"
        in bench.ask("brief", task_id)["acceptance"][0]["detail"]
    )


def test_the_cache_drops_the_least_recently_used_past_its_limit(tmp_path):
    for name, hours in (("new", 1), ("old", 2), ("older", 3), ("unused", 24 * 15)):
        write(tmp_path / "cache", {f"{name}/entry.json": json.dumps({"size": 0 if name == "unused" else 4})})
        os.utime(tmp_path / "cache" / name, (time.time() - hours * 3600,) * 2)
    DependencyCache(tmp_path / "cache", limit_bytes=10).trim()
    assert sorted(os.listdir(tmp_path / "cache")) == ["new", "old"]


@pytest.fixture
def npm_project(project, bench, runs, tmp_path, monkeypatch):
    """It has uuid 3 installed. Gives the files for other dependencies, and counts each `npm ci` in `runs`."""
    write(tmp_path, {"bin/npm": f'#!/bin/sh\necho $1 >> {runs}\nexec {shutil.which("npm")} "$@" --offline\n'})
    (tmp_path / "bin/npm").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")

    def depending_on(**versions):
        places = {name: f"file:vendor/{name}-{version}.tgz" for name, version in versions.items()}
        packages = {"": json.loads(package(**places))}
        for name, version in versions.items():
            packages[f"node_modules/{name}"] = {"version": version, "resolved": places[name]}
        lock = json.dumps({"lockfileVersion": 3, "packages": packages})
        return {"package.json": package(**places), "package-lock.json": lock}

    vendored = {
        "vendor/uuid-3.0.0.tgz": tarball("uuid", "3.0.0", {"index.js": "", "v4.js": ""}),
        "vendor/uuid-9.0.0.tgz": tarball("uuid", "9.0.0", {"index.js": ""}),
        "vendor/ms-2.0.0.tgz": tarball("ms", "2.0.0", {"index.js": ""}),
    }
    commit(
        project.root, {**vendored, **depending_on(uuid="3.0.0"), "app.js": "", ".gitignore": "node_modules"}
    )
    subprocess.run(["npm", "ci", "--no-audit"], cwd=project.root, check=True, capture_output=True)
    runs.write_text("")
    return depending_on


@pytest.mark.slow
@needs_npm
def test_an_upgrade_and_a_use_of_the_old_version_fail_together(bench, npm_project, runs):
    upgrade = bench.run("Upgrade", npm_project(uuid="9.0.0"), check=["node app.js"])
    use = bench.run("Use", {"app.js": "require('uuid/v4')"}, check=["node app.js"])
    assert [bench.task(one)["verdict"] for one in (upgrade, use)] == ["passed", "passed"]
    assert bench.decide("together", wait=True)[0]["breaks"] == use
    assert runs.read_text() == "ci\n"


@pytest.mark.slow
@needs_npm
def test_a_new_dependency_lands_and_the_next_task_gets_it(project, bench, npm_project, runs):
    files = {**npm_project(uuid="3.0.0", ms="2.0.0"), "app.js": "require('ms')"}
    (accepted,) = bench.decide("accept", bench.run("Add ms", files, check=["node app.js"]))
    assert "`npm ci`" in accepted["warning"]
    following = bench.queue("Next", check=["node app.js"])
    bench.play(following, {"more.js": ""}, Outcome.INTERRUPTED)
    assert Path(bench.task(following)["delivery"]["workdir"], "node_modules/ms/index.js").exists()
    assert not (project.root / "node_modules/ms").exists()
    assert runs.read_text() == "ci\n"


@pytest.mark.slow
@needs_npm
def test_a_lock_file_that_was_left_behind_fails_with_the_remedy(bench, npm_project):
    manifest = npm_project(uuid="3.0.0", ms="2.0.0")["package.json"]
    (check,) = bench.ask("brief", bench.run("Add ms", {"package.json": manifest}, check=["true"]))[
        "acceptance"
    ]
    assert check["result"] == "failed"
    assert "npm install --package-lock-only" in check["detail"]


@pytest.mark.slow
def test_pip_makes_an_environment_once_and_it_moves_with_each_checkout(project, bench, home):
    finding = "--no-index\n--find-links wheels\n"
    commit(project.root, {**wheel("left", 1), **wheel("left", 2), "requirements.txt": f"{finding}left==1"})
    check = "pip --version | grep -F \"$PWD\" && python -c 'import left; assert left.VERSION == 2'"
    task_id = bench.run("Upgrade", {"requirements.txt": f"{finding}left==2"}, check=[check])
    (result,) = bench.ask("brief", task_id)["acceptance"]
    assert (result["before"], result["result"]) == ("failed", "passed")
    git(project.root, "switch", "-qc", "later", "nightshift/upgrade")
    later = commit(project.root, {"more.py": ""})
    git(project.root, "switch", "-q", "main")
    (again,) = asyncio.run(bench.parts.workspaces.checker.results(bench.store.get(task_id), later))
    assert again["result"] == "passed"
    assert len(os.listdir(home.environments)) == 2


@needs_cargo
@pytest.mark.slow
def test_cargo_keeps_compiled_downloads_and_never_the_projects_own_code(project, bench, monkeypatch):
    monkeypatch.setenv(
        "RUSTUP_HOME",
        os.environ.get("RUSTUP_HOME") or str(Path(shutil.which("cargo")).parents[2] / ".rustup"),
    )
    crate = '[package]\nname = "{}"\nversion = "1.0.0"\nedition = "2021"\n'
    ledger = {"Cargo.toml": crate.format("ledger"), "src/lib.rs": ""}
    write(project.root.parent / "ledger", ledger)
    dependencies = '[dependencies]\nfar = "1"\nledger = { path = "../ledger" }\n'
    files = {
        "Cargo.toml": crate.format("shop") + dependencies,
        "src/lib.rs": "#[test] fn holds() { assert!(false) }",
        "vendor/far/Cargo.toml": crate.format("far"),
        "vendor/far/src/lib.rs": "",
        "vendor/far/.cargo-checksum.json": '{"files": {}}',
    }
    write(project.root, files)
    shutil.move(project.root / "vendor", project.root.parent / "ledger/vendor")
    source = '[source.crates-io]\nreplace-with = "near"\n[source.near]\n'
    source += f'directory = "{project.root.parent}/ledger/vendor"\n'
    commit(
        project.root,
        {".cargo/config.toml": source, "Cargo.toml": files["Cargo.toml"], "src/lib.rs": files["src/lib.rs"]},
    )
    task_id = bench.run("Mend", {"src/lib.rs": "#[test] fn holds() {}"}, check=["cargo test --offline --lib"])
    (result,) = bench.ask("brief", task_id)["acceptance"]
    assert (result["before"], result["result"]) == ("failed", "passed")
    assert "Compiling shop" in result["output"]
    assert "Compiling far" not in result["output"]


def test_the_command_to_reinstall_includes_the_extra_that_changed(project):
    manifest = '[build-system]\n[project]\nname = "shop"\noptional-dependencies.tests = [{}]\n'
    old = commit(project.root, {"pyproject.toml": manifest.format('"pytest"')})
    new = commit(project.root, {"pyproject.toml": manifest.format('"pytest", "hypothesis"')})
    [(_, command)] = reinstall_commands(Repository.find(project.root), old, new)
    assert command.replace("'", "") == "pip install -e .[tests]"


def test_a_failed_install_is_named_when_it_leaves_a_check_without_its_program(project, bench, monkeypatch):
    async def fail(*_):
        raise Unprepared(Result.UNVERIFIED, "not_prepared", "uv: not found", command="uv sync", detail="")

    monkeypatch.setattr(Preparation, "install", fail)
    with pytest.raises(NightshiftError, match=r"installed: uv: not found\. A check needs nosuch"):
        bench.run("Any", {}, check=["nosuch"])
