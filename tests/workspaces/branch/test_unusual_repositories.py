"""Repositories whose filters, hooks or history are out of the ordinary."""

import sys
import tracemalloc
from pathlib import Path

import pytest

from nightshift_desktop.git import changes
from tests.support.repositories import commit, git, write

# Like git-crypt, it fails without a key in the git folder of the repository in which it runs.
CIPHER = """
import subprocess, sys
folder = subprocess.check_output(["git", "rev-parse", "--git-dir"], text=True).strip()
key = open(folder + "/git-crypt/keys/default", "rb").read()[0]
sys.stdout.buffer.write(bytes(byte ^ key for byte in sys.stdin.buffer.read()))
"""


def test_a_filter_finds_its_key_in_the_copy(project, tmp_path):
    write(tmp_path, {"cipher.py": CIPHER})
    write(project.root, {".git/git-crypt/keys/default": b"\x01"})
    command = f'"{Path(sys.executable).as_posix()}" "{(tmp_path / "cipher.py").as_posix()}"'
    for name, value in {"clean": command, "smudge": command, "required": "true"}.items():
        git(project.root, "config", f"filter.git-crypt.{name}", value)
    commit(project.root, {".gitattributes": "*.key filter=git-crypt\n", "a.key": "bd"})

    copy = project.copy()
    assert (copy.root / "a.key").read_text() == "bd"
    write(copy.root, {"b.key": "fh"})
    assert git(project.root, "show", f"{project.finish(copy).tip}:b.key") == "gi"


@pytest.mark.slow
def test_hooks_in_gits_settings_do_not_run(project, bench, private_home, tmp_path):
    """Only git 2.54 and later has such hooks."""
    marker = tmp_path / "a hook ran"
    events = ("reference-transaction", "post-index-change", "post-merge", "post-commit")
    lines = ['[hook "a=b"]', f"command = touch '{marker.as_posix()}'", *(f"event = {one}" for one in events)]
    write(private_home, {".gitconfig": "\n".join(lines)})

    copy = project.copy()
    assert git(copy.root, "config", "hook.a=b.enabled") == "false"
    commit(copy.root, {"own": ""})
    bench.decide("accept", bench.run("Write", {"a": ""}))
    assert not marker.exists()


def test_the_agent_is_told_why_a_partial_clone_lacks_old_files(project, bench, tmp_path):
    git(project.root, "config", "uploadpack.allowFilter", "true")
    git(tmp_path, "clone", "-q", "--filter=blob:none", project.root.as_uri(), "partial")

    for folder, is_told in ((project.root, False), (tmp_path / "partial", True)):
        task_id = bench.add("Read the history", folder, delivery="branch")
        bench.workspace(task_id).prepare()
        assert ("partial clone" in bench.next_words(task_id)) == is_told


def test_a_patch_holds_in_memory_only_what_it_shows(project, monkeypatch):
    monkeypatch.setattr(changes, "MAX_FILE_CHARACTERS", 10_000)
    monkeypatch.setattr(changes, "MAX_PATCH_CHARACTERS", 40_000)
    old = git(project.root, "rev-parse", "HEAD")
    new = commit(project.root, {f"{number}.txt": ("x" * 999 + "\n") * 100 for number in range(50)})
    program = project.repository.git

    tracemalloc.start()
    try:
        text = changes.patch(program, old, new)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert text.endswith("changes not shown: 47\n")
    assert peak < 1_000_000
