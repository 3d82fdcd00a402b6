"""Finding tasks, reading diffs and completing ids, as a user at a terminal does."""

import json
import os
import shlex
import subprocess
import sys

import pytest

from nightshift_desktop.cli import nightshift
from nightshift_desktop.git.patch import file_stats
from tests.support.app import NIGHTSHIFT

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs bash and a pseudo-terminal")


def add(run, *arguments):
    return json.loads(run("add", "--json", *arguments))["id"]


def test_help_lists_every_command_once_under_a_heading(run):
    lines = run("--help").partition("In the evening:")[2].splitlines()
    listed = [line.split()[0] for line in lines if line.startswith("  ") and line[2] != " "]
    assert sorted(listed) == sorted(nightshift.list_commands(None))
    assert lines.index("In the morning:") < lines.index("Setting up:")
    assert not any(line.endswith("...") for line in lines)


def test_filters_combine(run, folder):
    (below := folder / "below").mkdir()
    (beside := folder.with_name(folder.name + "2")).mkdir()
    login = add(run, "Fix the LOGIN test")
    nested = add(run, "Test the login page", "--cwd", below)
    other = add(run, "Write docs", "--cwd", beside)
    run("cancel", nested)

    def listed(*filters):
        return [task["id"] for task in json.loads(run("list", "--json", *filters))]

    assert listed("--cwd", ".") == listed("--search", "test login") == [login, nested]
    assert listed("--status", "Queued") == [login, other]
    assert listed("--status", "done", "--status", "cancelled", "--cwd", "below") == [nested]
    assert listed("-n", "1") == [login]
    assert "No task matches" in run("list", "--attention")


@pytest.fixture
def changed(run, folder):
    (folder / "query.sql").write_text("-- old\nkept\n")
    (folder / "gone").write_text("one\n")
    run("preflight")
    (folder / "query.sql").write_text("++ new\n\x1b[2Jmore\nkept\n")
    (folder / "gone").unlink()
    (folder / "长 b.txt").write_text("line\n" * 100)
    (folder / "image").write_bytes(b"\0\1")
    (folder / "empty").touch()


def test_stat_counts_lines_and_does_not_call_unknown_zero(run, changed):
    stats = json.loads(run("diff", "--stat", "--json"))["stat"]
    assert {one["path"]: (one["added"], one["removed"]) for one in stats} == {
        "query.sql": (2, 1),
        "gone": (0, 1),
        "长 b.txt": (100, 0),
        "image": (None, None),
        "empty": (0, 0),
    }
    assert "Files: 5, lines added: 102, lines removed: 2" in run("diff", "--stat")
    assert "\x1b" not in run("diff")
    assert "\x1b[32m+line" in run("diff", "--color")
    assert "\x1b[2J" not in run("diff", "--color")


def test_a_file_that_the_patch_cuts_short_is_not_counted():
    patch = "diff --git a/big b/big\n@@ -0,0 +1,9 @@\n+one\n… the rest of this file's changes is not shown\n"
    changes = [{"path": "big", "kind": "added"}, {"path": "left out", "kind": "added"}]
    assert [one["added"] for one in file_stats({"changes": changes, "patch": patch})] == [None, None]


@posix_only
@pytest.mark.slow
def test_only_what_does_not_fit_the_terminal_goes_to_the_pager(changed, tmp_path, monkeypatch):
    paged = tmp_path / "paged"
    monkeypatch.setenv("PAGER", f"cp /dev/stdin {shlex.quote(str(paged))}")
    monkeypatch.setenv("LINES", "24")
    primary, terminal = os.openpty()
    with open(primary, "rb", buffering=0) as screen, open(terminal, "wb"):
        subprocess.run([*NIGHTSHIFT, "diff", "--stat"], stdin=terminal, stdout=terminal, check=True)
        assert b"\x1b[32m" in screen.read(4096)
        assert not paged.exists()
        subprocess.run([*NIGHTSHIFT, "diff"], stdin=terminal, stdout=terminal, check=True)
    assert paged.read_text(encoding="utf-8").count("+line") == 100


@posix_only
@pytest.mark.slow
def test_bash_completes_a_task_id(run):
    task_id = add(run, "two\nlines, $(exit 1)")
    pressing_tab = f"""
        COMP_WORDS=(nightshift retry {task_id[:2]}) COMP_CWORD=2
        _nightshift_completion {shlex.quote(os.path.join(os.path.dirname(sys.executable), "nightshift"))}
        echo "${{COMPREPLY[@]}}"
    """
    offered = subprocess.check_output(["bash", "-c", run("completion", "bash") + pressing_tab], text=True)
    assert offered.split() == [task_id]
