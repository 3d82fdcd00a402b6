"""Snapshots beside `git add -A` and `git write-tree` into a separate store, and their growth."""

import os
import random
import subprocess
import time
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.table import Row, show
from nightshift_desktop.snapshots.activity import last_edit
from nightshift_desktop.snapshots.capture import RACY_NS
from nightshift_desktop.snapshots.history import History

USUAL_FILES = 10_000
FILES_PER_FOLDER = 12
# Ten times the files may cost this much more: linear, with room for noise.
GROWTH = 13


def rows() -> Iterator[Row]:
    usual: dict[tuple[str, str], float] = {}
    large: dict[tuple[str, str], float] = {}
    for files, figures in ((USUAL_FILES, usual), (10 * USUAL_FILES, large)):
        with TemporaryDirectory() as scratch:
            folder = _source_tree(Path(scratch, "work"), files)
            if figures is usual:
                yield from _beside_git(folder)
            figures.update(_costs(folder))
    for (what, unit), cost in large.items():
        yield Row(f"{what}, 100,000 files against 10,000", cost, usual[what, unit], unit, target=GROWTH)


def _beside_git(folder: Path) -> Iterator[Row]:
    first: list[list[float]] = []
    unchanged: list[list[float]] = []
    for number in range(3):
        history = History(folder.parent / f"home{number}" / "snapshots", folder, "run")
        repository = folder.parent / f"git{number}"
        _git(repository, "init", "--bare")
        contenders = partial(history.take, "step"), partial(_git_snapshot, repository, folder)
        first.append([_seconds(one) for one in contenders])
        unchanged += ([_seconds(one) for one in contenders] for _ in range(5))
    for what, times, target in (("First snapshot", first, 1), ("Unchanged snapshot", unchanged, 2)):
        ours, gits = map(median, zip(*times, strict=True))
        yield Row(f"{what} of 10,000 files", ours, gits, target=target)


def _costs(folder: Path) -> dict[tuple[str, str], float]:
    take = partial(History(folder.parent / "home" / "snapshots", folder, "run").take, "step")
    costs = {
        ("First snapshot", "s"): _seconds(take),
        ("Unchanged snapshot", "s"): median(_seconds(take) for _ in range(5)),
        ("Finding the last edit", "s"): median(_seconds(partial(last_edit, folder)) for _ in range(5)),
    }
    tracemalloc.start()
    take()
    costs["Python memory of an unchanged snapshot", "MiB"] = tracemalloc.get_traced_memory()[1] / 1024**2
    tracemalloc.stop()
    return costs


def _source_tree(folder: Path, files: int) -> Path:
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


def _seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


if __name__ == "__main__":
    raise SystemExit(not show(rows()))
