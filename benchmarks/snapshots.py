"""Snapshots beside `git add -A` and `git write-tree` into a separate store."""

import os
import random
import subprocess
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.scratch import seconds
from benchmarks.table import Row, show
from nightshift_desktop.snapshots.capture import RACY_NS
from nightshift_desktop.snapshots.history import History

USUAL_FILES = 10_000
FILES_PER_FOLDER = 12


def rows() -> Iterator[Row]:
    with TemporaryDirectory() as scratch:
        yield from _beside_git(source_tree(Path(scratch, "work"), USUAL_FILES))


def _beside_git(folder: Path) -> Iterator[Row]:
    first: list[list[float]] = []
    unchanged: list[list[float]] = []
    for number in range(3):
        history = History(folder.parent / f"home{number}" / "snapshots", folder, "run")
        repository = folder.parent / f"git{number}"
        _git(repository, "init", "--bare")
        contenders = partial(history.take, "step"), partial(_git_snapshot, repository, folder)
        first.append([seconds(one) for one in contenders])
        unchanged += ([seconds(one) for one in contenders] for _ in range(5))
    for what, times, target in (("First snapshot", first, 1), ("Unchanged snapshot", unchanged, 2)):
        ours, gits = map(median, zip(*times, strict=True))
        yield Row(f"{what} of 10,000 files", ours, gits, target=target)


def source_tree(folder: Path, files: int) -> Path:
    """Distinct files of real source text, mostly small and about 7 KB on average."""
    text = b"".join(path.read_bytes() for path in sorted(Path(os.__file__).parent.glob("*.py")))
    chance = random.Random(0)
    for number in range(files):
        package, position = divmod(number, FILES_PER_FOLDER)
        directory = folder / f"part{package // 30}" / f"package{package}"
        if not position:
            directory.mkdir(parents=True)
        start, size = chance.randrange(len(text)), int(chance.lognormvariate(8, 1.3))
        (directory / f"module{number}.py").write_bytes(b"# %d\n" % number + text[start : start + size])
    # Neither git nor Nightshift trusts the times of a file that was only just written.
    time.sleep(RACY_NS / 1e9)
    return folder


def _git_snapshot(repository: Path, folder: Path) -> None:
    _git(repository, "-C", str(folder), "--work-tree=.", "add", "-A")
    _git(repository, "write-tree")


def _git(repository: Path, *arguments: str) -> None:
    subprocess.run(["git", f"--git-dir={repository}", *arguments], check=True, capture_output=True)


if __name__ == "__main__":
    raise SystemExit(not show(rows()))
