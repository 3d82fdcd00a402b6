from pathlib import Path

from tests.support.platforms import POSIX_TESTS

ROOT = Path(__file__).parents[2]


def test_each_test_that_windows_leaves_out_still_exists():
    for entry in POSIX_TESTS:
        file, _, name = entry.partition("::")
        assert f"def {name}" in (ROOT / file).read_text(encoding="utf-8"), entry
