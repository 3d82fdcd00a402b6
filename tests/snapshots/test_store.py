import os
import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import closing
from multiprocessing import get_context
from types import SimpleNamespace

import pytest

from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.snapshots import capture, coverage, folder_listing, store
from nightshift_desktop.snapshots.coverage import Cover, Coverage, Reason
from nightshift_desktop.snapshots.history import History, forget, probe
from tests.snapshots.folders import attempt, changed, contents, posix_only, texts, write

MB = 1024**2


def stored_bytes(root):
    return sum(path.stat().st_size for path in root.iterdir())


@pytest.fixture
def trusting(monkeypatch):
    """Files are old enough for the stat cache as soon as they are written."""
    monkeypatch.setattr(capture, "RACY_NS", -(10**9))


def test_content_is_stored_once_and_pruning_frees_it(root, folder, trusting):
    shared = os.urandom(2 * MB)
    write(folder, {"a": shared, "copy": shared, "only/first": os.urandom(2 * MB)})
    History(root, folder, "first").take("start")
    shutil.rmtree(folder / "only")
    second, before = History(root, folder, "second"), contents(folder)
    with attempt(second):
        write(folder, {"a": "", "copy": ""})
    assert 4 * MB < stored_bytes(root) < 4.5 * MB

    forget(root, ["first", "never ran"])
    assert stored_bytes(root) < 2.5 * MB
    assert History(root, folder, "first").snapshots() == []
    second.rollback()
    assert contents(folder) == before
    forget(root, ["second"])
    assert stored_bytes(root) < 1024


def test_looking_stores_nothing(root, folder, history):
    history.take("start")
    size = stored_bytes(root)
    write(folder, {"a": os.urandom(MB)})
    history.changes(), history.patch(), history.plan_rollback(), probe(root, folder, ())
    assert stored_bytes(root) == size


def test_only_changed_files_are_read_again(history, folder, monkeypatch, trusting):
    write(folder, {"a": "1", "b": "1", "sub/c": "1"})
    history.take("start")
    read, read_entry = [], capture.read_entry
    monkeypatch.setattr(
        capture, "read_entry", lambda path, *rest: read.append(path) or read_entry(path, *rest)
    )
    write(folder, {"b": "22"})
    history.take("end")
    assert ([path[-1] for path in read], changed(history)) == (["b"], {"b": "modified"})


def test_an_edit_within_one_tick_of_the_clock_is_seen(history, folder, monkeypatch):
    write(folder, {"a": "1", "gone": "1"})
    listing, first = Coverage.listing, {}

    def with_a_coarse_clock(self, directory):
        return [first.setdefault(entry[0], entry) for entry in listing(self, directory)]

    monkeypatch.setattr(Coverage, "listing", with_a_coarse_clock)
    history.take("start")
    write(folder, {"a": "2"})
    assert changed(history) == {"a": "modified"}
    for path in folder.iterdir():
        path.unlink()
    assert changed(history) == {"a": "deleted", "gone": "deleted"}


@posix_only
def test_what_is_left_out_is_listed_and_the_guard_agrees(folder, monkeypatch):
    monkeypatch.setattr(coverage, "MAX_FILE_BYTES", 10)
    write(folder, {"src/a": "123", "src/__pycache__/a": "", "logs/a.log": "", "big": "x" * 11})
    os.mkfifo(folder / "pipe")
    root = folder / "home" / "snapshots"
    history = History(root, folder, "run", ["*.log"])
    snapshot = history.take("start")
    assert dict(snapshot.left_out) == {
        "big": Reason.TOO_LARGE,
        "home": Reason.NIGHTSHIFT,
        "logs/a.log": Reason.EXCLUDED,
        "pipe": Reason.SPECIAL,
        "src/__pycache__": Reason.REBUILDABLE,
    }
    assert snapshot.to_json()["leftOut"][0] == {"path": "big", "reason": "too_large"}
    found = probe(root, folder, ["*.log"])
    assert (found.files, found.bytes, found.left_out) == (1, 3, snapshot.left_out)
    for name, cover in {
        "src": Cover.CAPTURED,
        "not/yet": Cover.CAPTURED,
        "src/__pycache__/a": Cover.REBUILDABLE,
        "logs": Cover.LEFT_OUT,
        "big": Cover.LEFT_OUT,
    }.items():
        assert history.coverage.of(folder / name) is cover
    assert history.coverage.of(folder.parent) is Cover.OUTSIDE


@pytest.mark.parametrize("problem", ["too many", "no room", "not a folder"])
def test_probe_and_take_refuse_alike(history, root, folder, monkeypatch, problem):
    write(folder, {f"{n % 2}/{n}": "x" for n in range(6)})
    if problem == "too many":
        monkeypatch.setattr(folder_listing, "MAX_FILES", 5)
    elif problem == "no room":
        monkeypatch.setattr(store, "RESERVE_BYTES", 8)
        monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=0))
    else:
        shutil.rmtree(folder)
    for action in (lambda: history.take("start"), lambda: probe(root, folder, ())):
        with pytest.raises(NightshiftError, match=problem) as raised:
            action()
        assert raised.value.remedy
    assert history.snapshots() == []


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("PRAGMA user_version = 2", "newer Nightshift"),
        (f"UPDATE objects SET data = x'00' WHERE digest = '{store.digest_of(b'old')}'", "damaged"),
    ],
)
def test_a_newer_or_damaged_store_is_refused_and_kept(history, root, folder, statement, message):
    write(folder, {"a": "old"})
    with attempt(history):
        write(folder, {"a": "task"})
    (path,) = root.glob("*.snapshots")
    with closing(sqlite3.connect(path)) as database, database:
        database.execute(statement)
    with pytest.raises(NightshiftError, match=message):
        history.rollback()
    forget(root, ["another"])
    assert path.exists()
    assert texts(folder) == {"a": "task"}


def test_threads_and_processes_take_turns(history, folder):
    write(folder, {"a": "1"})
    with ThreadPoolExecutor(3) as threads, ProcessPoolExecutor(2, get_context("spawn")) as processes:
        taken = [pool.submit(history.take, "step") for pool in (processes, threads) * 6]
        ids = {future.result().id for future in taken}
    assert {snapshot.id for snapshot in history.snapshots()} == ids


@posix_only
@pytest.mark.slow
def test_what_cannot_be_read_is_left_out(history, folder, request):
    write(folder, {"closed/a": "", "secret": ""})
    for name in ("closed", "secret"):
        (folder / name).chmod(0)
    if os.access(folder / "secret", os.R_OK):
        # Root reads anything, so the test runs again in a process without that right.
        without = [
            "setpriv",
            *(f"--{kind}=-dac_override,-dac_read_search" for kind in ("bounding-set", "inh-caps")),
        ]
        again = [sys.executable, "-m", "pytest", request.node.nodeid, f"--basetemp={folder.parent / 'again'}"]
        assert subprocess.run([*without, *again], cwd=request.config.rootpath).returncode == 0
        return
    assert dict(history.take("start").left_out) == dict.fromkeys(["closed", "secret"], Reason.UNREADABLE)
    folder.chmod(0o300)
    with pytest.raises(NightshiftError, match="cannot be read"):
        history.take("step")
    for path in (folder, folder / "closed"):
        path.chmod(0o700)
