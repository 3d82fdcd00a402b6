"""The package caches and the kept dependencies stay within their limits."""

import os
import time

from nightshift_desktop.checker.cache import LIMIT_BYTES
from nightshift_desktop.engine.cache_limit import CacheLimit
from tests.support.repositories import write
from tests.support.waiting import eventually

ENTRY = '{"size": 1}'


def test_within_the_limit_only_dependencies_that_were_long_unused_go(home):
    write(home.cache, {".npm/package": "x" * 1000})
    write(home.environments, {"used/entry.json": ENTRY, "unused/entry.json": ENTRY})
    os.utime(home.environments / "unused", (time.time() - 15 * 86_400,) * 2)
    CacheLimit(home, limit_bytes=10_000).enforce()
    assert os.listdir(home.environments) == ["used"]
    assert (home.cache / ".npm/package").exists()


def test_past_the_limit_they_are_emptied_once_nothing_uses_them(home):
    write(home.cache, {".npm/package": "x" * 10_001})
    write(home.environments, {"used/entry.json": ENTRY})
    limit = CacheLimit(home, limit_bytes=10_000)
    copies = (home.copies / name for name in ("scratch-1", "a-paused-task", "view-a-tried-task"))
    for in_use in (home.attempts / "sandbox-1", *copies):
        in_use.mkdir(parents=True)
        limit.enforce()
        assert (home.cache / ".npm/package").exists()
        in_use.rmdir()

    limit.enforce()

    assert sorted(os.listdir(home.root)) == ["agents", "copies"]


def test_the_app_empties_them_after_its_tasks(app, home):
    home.cache.mkdir(exist_ok=True)
    with (home.cache / "sparse").open("wb") as file:
        file.truncate(LIMIT_BYTES)
    app.run("true", agent="shell")
    eventually(lambda: not home.cache.exists())
