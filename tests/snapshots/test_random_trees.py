import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nightshift_desktop.snapshots.history import History
from tests.snapshots.folders import attempt, contents, posix_only

pytestmark = posix_only

ODD_NAMES = ["新 *?\\\n", "\udcff"] if sys.platform == "linux" else ["新 *?"]
paths = st.lists(st.sampled_from(["a", "b", ".git", *ODD_NAMES]), min_size=1, max_size=3)
things = st.one_of(
    st.tuples(st.just("file"), st.binary(max_size=8), st.sampled_from([0o644, 0o755, 0o400])),
    st.tuples(st.just("folder"), st.none(), st.sampled_from([0o755, 0o700])),
    st.tuples(st.just("link"), st.sampled_from(["a", "./b/", "nowhere", "."]), st.none()),
    st.tuples(st.just("nothing"), st.none(), st.none()),
)
edits = st.lists(st.tuples(paths, things), min_size=1, max_size=7)


def is_folder(path):
    return not path.is_symlink() and path.is_dir()


def apply(folder, some_edits):
    for names, (kind, content, mode) in some_edits:
        path = folder
        for name in names:
            if not is_folder(path):
                path.unlink(missing_ok=True)
                path.mkdir()
            path = path / name
        if not is_folder(path):
            path.unlink(missing_ok=True)
        elif kind != "folder":
            shutil.rmtree(path)
        if kind == "file":
            path.write_bytes(content)
        elif kind == "folder":
            path.mkdir(exist_ok=True)
        elif kind == "link":
            path.symlink_to(content)
        if mode:
            path.chmod(mode)


def scene(scratch, initial):
    folder = Path(scratch, "work")
    folder.mkdir()
    apply(folder, initial)
    return folder, History(Path(scratch, "home", "snapshots"), folder, "run")


@settings(max_examples=60)
@given(edits, edits, edits, st.permutations(range(3)))
@pytest.mark.slow
def test_every_snapshot_is_restored_exactly_in_any_order(initial, first, second, order):
    with TemporaryDirectory() as scratch:
        folder, history = scene(scratch, initial)
        states = []
        for kind, some_edits in (("start", []), ("step", first), ("end", second)):
            apply(folder, some_edits)
            states.append((history.take(kind).id, contents(folder)))
        history.patch().encode()
        for index in order:
            snapshot, expected = states[index]
            assert history.rollback(snapshot).conflicts == []
            assert contents(folder) == expected
            assert index != 0 or history.changes() == []


@pytest.mark.slow
@settings(max_examples=60)
@given(edits, edits, edits)
def test_the_users_files_survive_and_any_rollback_can_be_undone(initial, by_task, by_user):
    with TemporaryDirectory() as scratch:
        folder, history = scene(scratch, initial)
        with attempt(history):
            apply(folder, by_task)
        left_by_task = contents(folder)
        apply(folder, by_user)
        morning = contents(folder)
        users = {path: one for path, one in morning.items() if left_by_task.get(path) != one}

        undo = history.rollback().undo
        assert users.items() <= contents(folder).items()
        history.rollback(overwrite_conflicts=True)
        history.rollback(undo)
        assert contents(folder) == morning
