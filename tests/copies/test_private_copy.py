import os
import shutil
import subprocess
from types import SimpleNamespace

import pytest

from nightshift_desktop.copies.private_copy import is_ready, remove_copy
from nightshift_desktop.errors import NightshiftError
from tests.support.repositories import (
    checkout_state,
    commit,
    editable_environment,
    files_changed,
    git,
    new_repository,
    write,
)


def run_in(copy, command, variables=os.environ):
    done = subprocess.run(
        command, shell=True, cwd=copy.root, env=copy.variables(variables), capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


def test_the_users_checkout_is_never_touched(project):
    write(project.root, {"other.txt": "stashed"})
    git(project.root, "stash")
    write(project.root, {"other.txt": "staged", "half.py": "def"})
    git(project.root, "add", "other.txt")
    before = checkout_state(project.root)
    copy = project.copy()
    assert (copy.root / "other.txt").read_text() == "other\n"
    write(copy.root, project.edited(n1="task"))
    git(copy.root, "commit", "-qam", "All of it")
    work = project.finish(copy)
    assert files_changed(project.root, "main", work.tip) == ["notes.txt"]
    assert checkout_state(project.root) == before


@pytest.mark.parametrize(
    "push", ["push", "push {to} HEAD:x", "push --no-verify {to} HEAD:x", "push set HEAD:x"]
)
def test_nothing_can_be_pushed(project, push):
    copy = project.copy()
    git(copy.root, "config", "remote.set.pushurl", project.root)
    git(copy.root, *(word.format(to=project.root) for word in push.split()), check=False)
    assert list(project.repository.branches()) == ["main"]


def test_checks_can_use_the_base_and_the_tags(project):
    git(project.root, "tag", "-am", "One", "v1.0")
    copy = project.copy()
    assert git(copy.root, "describe") == "v1.0"
    assert git(copy.root, "diff", "main") == ""


def test_the_base_survives_the_users_garbage_collection(project):
    commit(project.root, {"late.txt": "late"})
    copy = project.copy()
    git(project.root, "reset", "-q", "--hard", "HEAD~")
    git(project.root, "reflog", "expire", "--expire=now", "--all")
    git(project.root, "gc", "-q", "--prune=now")
    assert git(copy.root, "show", "HEAD:late.txt") == "late"


@pytest.mark.slow
def test_what_is_brought_or_excluded_is_never_committed(project):
    write(project.root, {".env": "SECRET=1", "conf/a [1].key": "k", "conf/b.txt": "", "big.log": ""})
    write(project.root, {".worktreeinclude": "\ufeff*.key\r\n", ".git/info/exclude": "scratch/\nconf/\n"})
    copy = project.copy(patterns=[".env"])
    assert sorted(copy.state.brought) == [".env", "conf/a [1].key"]
    write(copy.root, {".gitignore": "", "scratch/x": "", "__pycache__/a.pyc": "", "work.py": ""})
    git(copy.root, "add", "--force", ".env", "work.py")
    git(copy.root, "commit", "-qm", "With the secret")
    work = project.finish(copy)
    touched = git(project.root, "log", "--format=", "--name-only", f"main..{work.tip}").split()
    assert sorted(touched) == [".gitignore", "work.py"]


def test_what_setup_leaves_is_no_part_of_the_work(project):
    copy = project.copy()
    write(copy.root, {"vendor/lib.js": "", "other.txt": "by setup"})
    copy.keep_out_new_files()
    write(copy.root, {"before.xml": ""})
    copy.switch(copy.state.floor)
    write(copy.root, {"work.py": ""})
    assert (copy.root / "vendor/lib.js").exists()
    assert files_changed(project.root, "main", project.finish(copy).tip) == ["work.py"]


def test_node_modules_lead_to_the_copys_code(project):
    commit(project.root, {"packages/lib/index.js": "original", "packages/app/index.js": ""})
    write(project.root, {"node_modules/dep/index.js": "dep", "packages/app/node_modules/own/index.js": ""})
    write(
        project.root, {"node_modules/.bin/shim": f'NODE_PATH="{project.root}/node_modules:{project.root}2/x"'}
    )
    (project.root / "node_modules/relative").symlink_to("../packages/lib")
    (project.root / "node_modules/absolute").symlink_to(project.root / "packages/lib")
    before = checkout_state(project.root)
    copy = project.copy()
    for name in ("relative", "absolute", "dep"):
        assert (copy.root / "node_modules" / name).resolve().is_relative_to(copy.root)
        write(copy.root, {f"node_modules/{name}/index.js": "changed"})
    shim = (copy.root / "node_modules/.bin/shim").read_text()
    assert shim == f'NODE_PATH="{copy.root}/node_modules:{project.root}2/x"'
    assert (copy.root / "packages/app/node_modules/own/index.js").exists()
    assert files_changed(project.root, "main", project.finish(copy).tip) == ["packages/lib/index.js"]
    remove_copy(copy.holder)
    assert checkout_state(project.root) == before


@pytest.mark.parametrize("installed", ["plainly", "through a link", "outside, and linked", "by a finder"])
def test_an_editable_environment_imports_the_copys_code(project, tmp_path, installed):
    commit(project.root, {"src/shop/__init__.py": ""})
    spelled = project.root
    if installed == "through a link":
        spelled = tmp_path / "link"
        spelled.symlink_to(project.root)
    place = tmp_path / "outside" if installed == "outside, and linked" else spelled / ".venv"
    site = editable_environment(place, spelled / "src", "shop")
    if installed == "outside, and linked":
        (project.root / ".venv").symlink_to(place)
    if installed == "by a finder":
        finder = f"import os, sys\nsys.path.append(os.path.dirname({str(spelled / 'src/shop')!r}))"
        write(
            site,
            {"__editable__.shop-1.0.pth": "import __editable___finder", "__editable___finder.py": finder},
        )
    copy = project.copy()
    expected = [str(copy.root / ".venv"), str(copy.root / "src/shop/__init__.py")]
    assert run_in(copy, "where") == expected
    activated = {"PATH": f"{spelled}/.venv/bin:{os.defpath}", "VIRTUAL_ENV": f"{spelled}/.venv"}
    assert run_in(copy, "where", activated) == expected
    assert project.finish(copy).tip == copy.state.floor


@pytest.mark.parametrize("place", ["../python", ".direnv/python"])
def test_a_python_that_is_not_brought_imports_the_copys_code(project, place):
    commit(project.root, {"src/shop/__init__.py": "", "pyproject.toml": ""})
    environment = (project.root / place).resolve()
    editable_environment(environment, project.root / "src", "shop")
    copy = project.copy()
    found = run_in(copy, "where", {"PATH": f"{environment}/bin:{os.defpath}"})
    assert found == [str(environment), str(copy.root / "src/shop/__init__.py")]


def test_a_linked_file_is_brought_as_a_file(project, tmp_path):
    write(tmp_path, {"secrets": f"DATA={project.root}/data\n"})
    (project.root / ".env").symlink_to(tmp_path / "secrets")
    copy = project.copy(patterns=[".env"])
    assert (copy.root / ".env").read_text() == f"DATA={copy.root}/data\n"
    assert (tmp_path / "secrets").read_text() == f"DATA={project.root}/data\n"


@pytest.mark.parametrize("kind", ["linked worktree", "shallow", "sparse"])
def test_other_kinds_of_checkout(project, tmp_path, kind):
    commit(project.root, {"app/main.py": "", "far/away.py": ""})
    other = tmp_path / "other"
    if kind == "linked worktree":
        git(project.root, "switch", "-qc", "side")
        git(project.root, "worktree", "add", "-q", other, "main")
    else:
        git(tmp_path, "clone", "-q", "--depth=1", project.root.as_uri(), other)
    if kind == "sparse":
        git(other, "sparse-checkout", "set", "app")
    project.root = other
    assert project.repository.subfolder(other / "app") == "app"
    work = project.task("a", {"app/main.py": "new", "new/file.py": ""})
    assert files_changed(other, "main", work.tip) == ["app/main.py", "new/file.py"]


def test_a_partial_clone_fetches_the_files_of_a_base_that_it_never_checked_out(project, tmp_path):
    git(project.root, "config", "uploadpack.allowFilter", "true")
    git(project.root, "switch", "-qc", "side")
    commit(project.root, {"other.txt": "changed"})
    git(tmp_path, "clone", "-q", "--filter=blob:none", project.root.as_uri(), "partial")
    project.root = tmp_path / "partial"
    git(project.root, "branch", "main", "origin/main")
    assert (project.copy().root / "other.txt").read_text() == "other\n"


@pytest.mark.slow
def test_work_in_a_submodule_reaches_the_users_submodule(project, tmp_path):
    library = new_repository(tmp_path / "library", {"lib.py": "old"})
    git(project.root, "submodule", "add", "-q", library, "vendor/lib")
    git(project.root, "commit", "-qm", "Add the library")
    before = checkout_state(project.root)
    copy = project.copy()
    assert (copy.root / "vendor/lib/lib.py").read_text() == "old"
    write(copy.root, {"vendor/lib/lib.py": "new"})
    work = project.finish(copy)
    remove_copy(copy.holder)
    assert checkout_state(project.root) == before
    inner = git(project.root, "rev-parse", f"{work.tip}:vendor/lib")
    assert git(project.root / "vendor/lib", "rev-parse", "nightshift/a") == inner
    assert (project.copy(floor=work.tip).root / "vendor/lib/lib.py").read_text() == "new"


def test_large_files_come_and_go_through_lfs(project):
    git(project.root, "lfs", "install", "--local", "--skip-repo")
    commit(project.root, {".gitattributes": "*.bin filter=lfs -text\n", "old.bin": b"\0old"})
    copy = project.copy()
    assert (copy.root / "old.bin").read_bytes() == b"\0old"
    write(copy.root, {"new.bin": b"\0new"})
    work = project.finish(copy)
    remove_copy(copy.holder)
    assert files_changed(project.root, "main", work.tip) == ["new.bin"]
    assert git(project.root, "show", f"{work.tip}:new.bin").startswith("version https://git-lfs")
    git(project.root, "merge", "-q", work.tip)
    assert (project.root / "new.bin").read_bytes() == b"\0new"


def test_no_copy_is_begun_without_room_for_it(project, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=5 << 20))
    with pytest.raises(NightshiftError, match=r"has 5 MB free\. Free some space"):
        project.copy()
    assert list(project.copies.iterdir()) == []


def test_removal_follows_no_link(project):
    copy = project.copy()
    (copy.root / "back").symlink_to(project.root)
    write(copy.root, {"cache/locked/file": ""})
    (copy.root / "cache/locked").chmod(0o500)
    remove_copy(copy.holder)
    assert not is_ready(copy.holder)
    assert not copy.holder.exists()
    assert (project.root / "notes.txt").exists()
